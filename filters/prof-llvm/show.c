/* Turns "llvm-profdata show" into the pipeline prof-parse | prof-fmt -t show. */
#include "heap.h"
#include "sample.h"

/* The switches of show that are passed on to prof-fmt, with the name that each has there. */
static const struct {
	const char *llvm, *ours, *help;
} switches[] = {
    {"all-functions", "--all-functions", "show every function"},
    {"counts", "--counts", "show each function's counters"},
    {"ic-targets", "--call-targets", "show the targets of indirect calls"},
    {"memop-sizes", "--memop-sizes", "show the sizes of memory operations"},
    {"show-vtables", "--vtables", "show the vtables seen at virtual calls"},
    {"showcs", "--cs", "show the context-sensitive records"},
    {"covered", "--covered", "list the functions that ran"},
    {"text", "--as-text", "show functions in the text format"},
    {"list-below-cutoff", "--below-cutoff", "list the functions below --value-cutoff"},
    {"detailed-summary", "--detailed-summary", "show how counts are spread"},
    {"hot-func-list", "--hot-functions", "list the hot functions"},
    {"temporal-profile-traces", "--traces", "show the temporal traces"},
    {"binary-ids", "--binary-ids", "show the build ids"},
    {"profile-version", "--file-version", "show the version of the format"},
};

struct show_options {
	struct common_options common;
	struct sample_options sample;
	struct heap_options heap;
	bool switched[COUNT_OF(switches)];
	const char *function;
	string_list cutoffs;
	uint64_t top, value_cutoff;
	int format;
};

static const char *const show_formats[] = {"text", "json", "yaml", NULL};

static void
add_fmt(struct pipeline *pipeline, const struct show_options *o)
{
	static const char *const kinds[] = {"pgo", "instr", "sample", "memory"};
	struct stage *fmt = pipeline_add(pipeline, "prof-fmt");
	int kind = o->common.kind;

	if (o->heap.profiled_binaries.len && kind == LLVM_ANY_KIND)
		kind = LLVM_HEAP;
	if (o->format == LLVM_SHOW_JSON && kind == LLVM_ANY_KIND)
		kind = LLVM_SAMPLE;
	if (o->format == LLVM_SHOW_JSON && kind != LLVM_SAMPLE)
		misuse_as(PROBLEM_REPORT_FORMAT,
			  kind == LLVM_HEAP ? "JSON MemProf" : "JSON instr profiles", NULL);
	if (o->format == LLVM_SHOW_YAML && kind != LLVM_HEAP)
		misuse_as(PROBLEM_REPORT_FORMAT,
			  kind == LLVM_SAMPLE ? "YAML sample profiles" : "YAML instr profiles",
			  NULL);
	stage_word(fmt, "--first");
	stage_string(fmt, "-t", o->format == LLVM_SHOW_TEXT ? "show" : show_formats[o->format]);
	stage_string(fmt, "--kind", kinds[kind]);
	for (size_t i = 0; i < COUNT_OF(switches); i++)
		stage_flag(fmt, switches[i].ours, o->switched[i]);
	stage_string(fmt, "--function", o->function && *o->function ? o->function : NULL);
	stage_number(fmt, "--top", o->top);
	stage_number(fmt, "--value-cutoff", o->value_cutoff);
	stage_number(fmt, "--hot-cutoff", o->common.hot_cutoff);
	stage_number(fmt, "--hot-count", o->common.hot_count);
	for (size_t i = 0; i < o->cutoffs.len; i++)
		stage_string(fmt, "--cutoffs", o->cutoffs.items[i]);
	sample_add_show_options(fmt, &o->sample);
	stage_string(fmt, "-o", o->common.output);
}

static bool
is_switched(const struct show_options *o, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(switches); i++)
		if (strcmp(switches[i].llvm, name) == 0)
			return o->switched[i];
	return false;
}

/*
 * With --debug-info, show describes the counters in a program's debug info, and reads no profile.
 */
static void
show_probes(struct pipeline *pipeline, const struct show_options *o)
{
	struct stage *parse = pipeline_add(pipeline, "prof-parse");
	struct stage *fmt = pipeline_add(pipeline, "prof-fmt");

	if (o->format == LLVM_SHOW_JSON)
		misuse_as(PROBLEM_REPORT_FORMAT, "JSON debug info correlation", NULL);
	stage_word(parse, "--probes");
	for (size_t i = 0; i < o->heap.debug_infos.len; i++)
		stage_file(parse, o->heap.debug_infos.items[i]);
	stage_string(fmt, "-t", o->format == LLVM_SHOW_YAML ? "probes-yaml" : "probes");
	stage_flag(fmt, "--all-functions", o->sample.show_symbols);
	stage_flag(fmt, "--detailed-summary", is_switched(o, "detailed-summary"));
	stage_string(fmt, "-o", o->common.output);
}

static void
show_profile(struct pipeline *pipeline, const struct show_options *o, const char *path)
{
	struct stage *parse = pipeline_add(pipeline, "prof-parse");

	stage_word(parse, "--each");
	add_common_parse_options(parse, &o->common);
	sample_add_parse_options(parse, &o->sample);
	stage_binaries(parse, &o->heap.profiled_binaries);
	stage_file(parse, path);
	add_fmt(pipeline, o);
}

static struct operands
parse_options(struct show_options *o, struct pipeline *pipeline, int argc, char *argv[])
{
	const struct option others[] = {
	    COMMON_OPTIONS(&o->common, pipeline),
	    OPT_SELECT(0, "memory", &o->common.kind, LLVM_HEAP, "read heap profiles"),
	    OPT_CHOICE(0, "show-format", "FORMAT", &o->format, show_formats,
		       "the form of the report"),
	    OPT_SELECT(0, "json", &o->format, LLVM_SHOW_JSON, "the same as --show-format=json"),
	    OPT_STRING(0, "function", "TEXT", &o->function, "show the functions that match"),
	    LLVM_NUMBER("topn", &o->top, "list the N hottest functions"),
	    LLVM_NUMBER("value-cutoff", &o->value_cutoff,
			"leave out functions whose largest count is under N"),
	    OPT_LIST(0, "detailed-summary-cutoffs", "SHARE,...", &o->cutoffs,
		     "the cutoffs that --detailed-summary lists, each like 99% or 990000"),
	    SAMPLE_SHOW_OPTIONS(&o->sample),
	    HEAP_SHOW_OPTIONS(&o->heap),
	    OPT_END,
	};
	struct option options[COUNT_OF(switches) + COUNT_OF(others)];

	for (size_t i = 0; i < COUNT_OF(switches); i++)
		options[i] =
		    (struct option)OPT_FLAG(0, switches[i].llvm, &o->switched[i], switches[i].help);
	memcpy(options + COUNT_OF(switches), others, sizeof others);
	return command_parse("show", "[options] file",
			     "Describe a profile, as llvm-profdata show does.", options, argc,
			     argv);
}

int
run_show(struct pipeline *pipeline, int argc, char *argv[])
{
	struct show_options o = {COMMON_DEFAULTS, SAMPLE_DEFAULTS, HEAP_DEFAULTS,
				 .top = OPTION_UNSET, .value_cutoff = OPTION_UNSET};
	struct operands files = parse_options(&o, pipeline, argc, argv);

	if (files.count == 0 && !o.heap.debug_infos.len)
		misuse_as(PROBLEM_NOTHING_TO_SHOW, "", NULL);
	if (files.count)
		expect_profiles("show", files, 1);
	if (files.count && o.common.output && strcmp(files.words[0], o.common.output) == 0 &&
	    strcmp(o.common.output, "-") != 0)
		misuse_as(PROBLEM_OUTPUT_IS_INPUT, "", NULL);
	if (o.function && *o.function && is_switched(&o, "all-functions"))
		warn_as(PROBLEM_FUNCTION_IGNORED, "", NULL);
	if (o.heap.debug_infos.len)
		show_probes(pipeline, &o);
	else
		show_profile(pipeline, &o, files.words[0]);
	free(o.cutoffs.items);
	heap_options_free(&o.heap);
	return pipeline_run(pipeline);
}
