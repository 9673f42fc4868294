/* Turns "llvm-profdata overlap" into prof-overlap, with a prof-parse for each of its two inputs. */
#include "commands.h"
#include "sample.h"

struct overlap_options {
	struct common_options common;
	struct sample_options sample;
	const char *function;
	uint64_t value_cutoff, similarity_cutoff;
	bool cs;
};

static void
add_overlap(struct pipeline *pipeline, const struct overlap_options *o, struct operands files)
{
	struct stage *overlap = pipeline_add(pipeline, "prof-overlap");

	stage_word(overlap, "--strict");
	stage_word(overlap, "--first");
	stage_string(overlap, "--kind", o->common.kind == LLVM_SAMPLE ? "sample" : "instr");
	stage_flag(overlap, "--cs", o->cs);
	stage_string(overlap, "--function", o->function);
	stage_number(overlap, "--value-cutoff", o->value_cutoff);
	stage_number(overlap, "--similarity-cutoff", o->similarity_cutoff);
	stage_number(overlap, "--hot-cutoff", o->common.hot_cutoff);
	stage_number(overlap, "--hot-count", o->common.hot_count);
	stage_flag(overlap, "--context-summary", !o->sample.contextless);
	stage_string(overlap, "--base-label", files.words[0]);
	stage_string(overlap, "--test-label", files.words[1]);
	stage_string(overlap, "-o", o->common.output);
	for (size_t i = 0; i < files.count; i++) {
		struct stage *parse = stage_add_producer(overlap, "prof-parse");

		stage_word(parse, "--each");
		add_common_parse_options(parse, &o->common);
		sample_add_parse_options(parse, &o->sample);
		stage_file(parse, files.words[i]);
	}
}

int
run_overlap(struct pipeline *pipeline, int argc, char *argv[])
{
	struct overlap_options o = {COMMON_DEFAULTS, SAMPLE_DEFAULTS, .value_cutoff = OPTION_UNSET,
				    .similarity_cutoff = OPTION_UNSET};
	const struct option options[] = {
	    COMMON_OPTIONS(&o.common, pipeline),
	    OPT_FLAG(0, "cs", &o.cs, "compare the context-sensitive IR records"),
	    OPT_STRING(0, "function", "TEXT", &o.function,
		       "report on each function with TEXT in its name"),
	    LLVM_NUMBER("value-cutoff", &o.value_cutoff,
			"report on each function with a count of N or more"),
	    OPT_MILLIONTHS(
		"similarity-cutoff", &o.similarity_cutoff, UINT64_MAX,
		"report on each sampled function whose similarity is under SHARE (99% or 990000)"),
	    SAMPLE_READING_OPTIONS(&o.sample),
	    OPT_END,
	};
	struct operands files = command_parse(
	    "overlap", "[options] base test",
	    "Say how alike two profiles are, as llvm-profdata overlap does.", options, argc, argv);

	expect_profiles("overlap", files, 2);
	if (o.common.kind == LLVM_ANY_KIND)
		o.common.kind = LLVM_INSTR;
	add_overlap(pipeline, &o, files);
	return pipeline_run(pipeline);
}
