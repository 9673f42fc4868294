/* Turns "llvm-profdata merge" into a pipeline: prof-parse, prof-merge, other filters, prof-fmt. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/cpu.h"
#include "heap.h"
#include "io/output.h"
#include "old-output.h"
#include "program/failure-mode.h"
#include "program/guard.h"
#include "sample.h"
#include "supplement.h"

struct merge_options {
	struct common_options common;
	struct sample_options sample;
	struct heap_options heap;
	struct supplement_options supplement;
	string_list weighted;
	const char *list, *remapping, *function, *no_function;
	int encoding, failure_mode;
	uint64_t threads, max_traces, max_trace_length;
	bool dump_list, sparse, keep_vtables, previous_version;
	bool lies_among_inputs, is_growing_total, is_no_input; /* of the output */
};

/* Lists, weighted inputs and pipes could bring the old output in unseen. */
static bool
names_all_inputs(const struct merge_options *o, struct operands files)
{
	struct stat status;

	for (size_t i = 0; i < files.count; i++)
		if (strcmp(files.words[i], "-") == 0 || stat(files.words[i], &status) != 0 ||
		    !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
			return false;
	return !o->list && !o->weighted.len;
}

static void
add_parse(struct pipeline *pipeline, const struct merge_options *o, struct operands files)
{
	struct stage *parse = pipeline_add(pipeline, "prof-parse");

	add_common_parse_options(parse, &o->common);
	stage_string(parse, "--failure-mode",
		     o->failure_mode ? failure_mode_words[o->failure_mode] : NULL);
	stage_number(parse, "-j", o->threads ? o->threads : OPTION_UNSET);
	stage_flag(parse, "--list", o->dump_list);
	sample_add_parse_options(parse, &o->sample);
	heap_add_parse_options(parse, &o->heap);
	for (size_t i = 0; i < o->weighted.len; i++) {
		if (!strchr(o->weighted.items[i], ','))
			misuse("input weight must be a positive integer, as in 3,%s",
			       o->weighted.items[i]);
		stage_string(parse, "-w", o->weighted.items[i]);
	}
	stage_string(parse, "-f", o->list);
	for (size_t i = 0; i < files.count; i++)
		stage_file(parse, files.words[i]);
}

/* Adds a prof-grep stage for --function, or for --no-function if invert is set. */
static void
add_selection(struct pipeline *pipeline, const char *pattern, bool invert)
{
	if (!pattern || !*pattern)
		return;

	struct stage *grep = pipeline_add(pipeline, "prof-grep");

	stage_word(grep, "--first");
	stage_flag(grep, "-v", invert);
	stage_string(grep, "-e", pattern);
}

static const char *
output_type(const struct merge_options *o)
{
	switch ((enum llvm_encoding)o->encoding) {
	case LLVM_TEXT:
		return "text";
	case LLVM_GCC:
		return "gcc";
	case LLVM_BINARY:
		return "binary";
	case LLVM_DEFAULT_ENCODING:
	case LLVM_EXTBINARY:
		break;
	}
	return o->common.kind == LLVM_SAMPLE ? "extbinary" : "auto";
}

static void
add_fmt(struct pipeline *pipeline, const struct merge_options *o, bool sparse)
{
	struct stage *fmt = pipeline_add(pipeline, "prof-fmt");

	stage_word(fmt, "--first");
	stage_string(fmt, "-t", output_type(o));
	stage_flag(fmt, "--sparse", sparse);
	/* In the mode warn, callers count on an output even if every input is bad. */
	stage_flag(fmt, "--force",
		   o->is_growing_total || (o->failure_mode == FAIL_NEVER && !o->lies_among_inputs));
	stage_flag(fmt, "--no-sync", o->is_no_input);
	stage_string(fmt, "--kind", o->common.kind == LLVM_SAMPLE ? "sample" : NULL);
	stage_string(fmt, "--llvm", pipeline->release);
	stage_number(fmt, "--indexed-version", o->previous_version ? 11 : OPTION_UNSET);
	stage_number(fmt, "--max-traces", o->max_traces);
	stage_number(fmt, "--max-trace-length", o->max_trace_length);
	stage_flag(fmt, "--no-vtable-names", !o->keep_vtables);
	sample_add_write_options(fmt, &o->sample);
	heap_add_write_options(fmt, &o->heap);
	stage_string(fmt, "-o", o->common.output);
}

static void
add_merge(struct pipeline *pipeline, const struct merge_options *o, bool sparse)
{
	struct stage *merge = pipeline_add(pipeline, "prof-merge");

	merge->failure = llvm_phrases[PROBLEM_NOTHING_MERGED].text;
	stage_word(merge, "--first");
	stage_flag(merge, "--sparse", sparse);
	stage_flag(merge, "--abbreviate", o->common.kind == LLVM_SAMPLE);
}

/*
 * Whether the next stage sums the records itself, so that prof-merge would only cost a second copy.
 * That matters for samples and call stacks, whose lines are long. prof-layout sums too, but keeps
 * every version of a function where LLVM keeps the first.
 */
static bool
is_large_and_summed_later(const struct merge_options *o)
{
	return (o->common.kind == LLVM_SAMPLE && !o->function && !o->no_function &&
		o->sample.layout < 0) ||
	       o->sample.merge_cold || o->sample.trim_cold || o->heap.profiled_binaries.len;
}

static void
add_stages(struct pipeline *pipeline, const struct merge_options *o)
{
	if (o->remapping) {
		struct stage *remap = pipeline_add(pipeline, "prof-remap");

		stage_word(remap, "--first");
		stage_string(remap, "--map", o->remapping);
	}

	/*
	 * Merge without --sparse first: the samples may show that a function with no counts is hot.
	 */
	if (o->supplement.samples && *o->supplement.samples) {
		add_merge(pipeline, o, false);
		sample_add_parse_options(add_supplement(pipeline, &o->common, &o->supplement),
					 &o->sample);
	}

	/* prof-fmt sums counters as prof-merge does, so it can do that job if it comes next. */
	const bool fmt_merges = o->common.kind != LLVM_SAMPLE && !o->function && !o->no_function &&
				!o->sample.merge_cold && !o->sample.trim_cold &&
				o->sample.layout < 0;

	if (!fmt_merges && (o->sparse || !is_large_and_summed_later(o)))
		add_merge(pipeline, o, o->sparse);
	sample_add_reshaping_stages(pipeline, &o->common, &o->sample);

	add_selection(pipeline, o->function, false);
	add_selection(pipeline, o->no_function, true);
	sample_add_size_limit(pipeline, output_type(o), &o->sample);
	add_fmt(pipeline, o, fmt_merges && o->sparse);
}

/* Whether merging the listed inputs gives the old output again, which so holds nothing else. */
static bool
is_sum_of(const struct pipeline *real, struct merge_options o, const char *list)
{
	struct pipeline trial = {.directory = real->directory, .release = real->release};
	const char *old_output = o.common.output;
	struct tempfile sum = {0};
	const int fd = tempfile_create(&sum, span_of(temp_directory()));

	if (fd < 0)
		return false;
	close(fd);
	o.list = list;
	o.common.output = sum.path;
	add_parse(&trial, &o, (struct operands){0});
	add_stages(&trial, &o);

	const bool is_sum =
	    pipeline_run(&trial) == EXIT_SUCCESS && have_same_bytes(sum.path, old_output);

	pipeline_free(&trial);
	tempfile_remove(&sum);
	return is_sum;
}

/*
 * An old output among the inputs is added if all the others came after it, and is left out if it is
 * just the sum of those that came before. In any other case prof-fmt refuses to replace it.
 */
static void
judge_old_output(const struct pipeline *pipeline, struct merge_options *o, struct operands *files,
		 struct other_inputs *others)
{
	if (o->dump_list || pipeline->explain ||
	    !other_inputs_list(others, o->common.output, *files))
		return;
	if (others->may_have_older && !o->list && is_sum_of(pipeline, *o, others->older.path)) {
		o->list = others->all.path;
		files->count = 0;
	} else {
		o->is_growing_total = !others->has_older;
	}
}

int
run_merge(struct pipeline *pipeline, int argc, char *argv[])
{
	struct merge_options o = {COMMON_DEFAULTS,
				  SAMPLE_DEFAULTS,
				  HEAP_DEFAULTS,
				  SUPPLEMENT_DEFAULTS,
				  .max_traces = OPTION_UNSET,
				  .max_trace_length = OPTION_UNSET};
	struct other_inputs others = {0};
	const struct option options[] = {
	    COMMON_OPTIONS(&o.common, pipeline),
	    OPT_SELECT(0, "binary", &o.encoding, LLVM_BINARY,
		       "write an indexed profile, or with --sample the binary format"),
	    OPT_SELECT(0, "extbinary", &o.encoding, LLVM_EXTBINARY,
		       "write an indexed profile, or with --sample the extbinary format"),
	    OPT_SELECT(0, "text", &o.encoding, LLVM_TEXT, "write the text format"),
	    OPT_SELECT(0, "gcc", &o.encoding, LLVM_GCC, "write GCC's AutoFDO format"),
	    OPT_LIST(0, "weighted-input", "WEIGHT,FILE", &o.weighted,
		     "read FILE, and multiply its counts by WEIGHT"),
	    OPT_STRING('f', "input-files", "LIST", &o.list,
		       "read the inputs named in LIST, one [WEIGHT,]FILE to a line"),
	    OPT_FLAG(0, "dump-input-file-list", &o.dump_list, "only list the inputs and weights"),
	    OPT_CHOICE(0, "failure-mode", "MODE", &o.failure_mode, failure_mode_words,
		       "what to do when an input cannot be read"),
	    OPT_NUMBER('j', "num-threads", "N", &o.threads, 0, MOST_THREADS, "read on N threads"),
	    OPT_STRING('r', "remapping-file", "FILE", &o.remapping,
		       "rename functions by the \"OLD NEW\" lines of FILE"),
	    OPT_STRING(0, "function", "REGEX", &o.function, "keep only the functions that match"),
	    OPT_STRING(0, "no-function", "REGEX", &o.no_function,
		       "leave out the functions that match"),
	    OPT_FLAG(0, "sparse", &o.sparse, "leave out functions that never ran"),
	    OPT_FLAG(0, "keep-vtable-symbols", &o.keep_vtables, "keep the names of vtables"),
	    OPT_FLAG(0, "write-prev-version", &o.previous_version, "write indexed version 11"),
	    LLVM_NUMBER("temporal-profile-trace-reservoir-size", &o.max_traces,
			"keep at most N temporal traces"),
	    LLVM_NUMBER("temporal-profile-max-trace-length", &o.max_trace_length,
			"keep at most N functions in each temporal trace"),
	    SAMPLE_MERGE_OPTIONS(&o.sample),
	    HEAP_MERGE_OPTIONS(&o.heap),
	    SUPPLEMENT_MERGE_OPTIONS(&o.supplement),
	    OPT_END,
	};
	struct operands files = command_parse(
	    "merge", "[options] file ...", "Merge profiles into one, as llvm-profdata merge does.",
	    options, argc, argv);

	if (files.count == 0 && o.weighted.len == 0 && !o.list)
		misuse_as(PROBLEM_NO_INPUTS, "", NULL);
	if (o.common.kind == LLVM_SAMPLE)
		sample_drop_extbinary_options(&o.sample, (enum llvm_encoding)o.encoding);
	limit_all_threads(o.threads);
	o.lies_among_inputs = o.common.output && lies_among_inputs(o.common.output, files);
	o.is_growing_total = !o.lies_among_inputs && o.common.output && files.count &&
			     is_among_inputs(o.common.output, files);
	o.is_no_input = !output_is_standard(o.common.output) && !o.lies_among_inputs &&
			!o.is_growing_total && names_all_inputs(&o, files);
	if (o.lies_among_inputs)
		judge_old_output(pipeline, &o, &files, &others);
	add_parse(pipeline, &o, files);
	if (!o.dump_list)
		add_stages(pipeline, &o);
	free(o.weighted.items);
	heap_options_free(&o.heap);

	const int status = pipeline_run(pipeline);

	other_inputs_free(&others);
	if (o.lies_among_inputs)
		wait_for_file_clock();
	return status;
}
