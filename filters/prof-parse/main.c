/* prof-parse - turn profiles of any format into the stream */
#include <inttypes.h>

#include "base/cpu.h"
#include "outcome.h"

static void
check_weights(const string_list *weights)
{
	for (size_t i = 0; i < weights->len; i++) {
		struct span text = span_of(weights->items[i]);
		struct error error = {0};
		uint64_t weight;

		if (!parse_weight(span_cut(&text, ','), &weight, &error))
			misuse("%s", error.text);
	}
}

static bool
list_inputs(struct job *job, struct operands operands)
{
	if (!inputs_gather(&job->inputs, operands, &job->filter.error))
		return false;
	for (size_t i = 0; i < job->inputs.files.len; i++) {
		const struct input *input = &job->inputs.files.items[i];

		buf_printf(&job->filter.out.buf, "%" PRIu64 ",%s\n", input->weight, input->path);
		output_drain(&job->filter.out);
	}
	return true;
}

int
main(int argc, char *argv[])
{
	struct job job = {.kind = -1, .salvaged.what = "damaged parts"};
	uint64_t threads = 0;
	const char *skipped_list = NULL;
	bool list = false, verbose = false;
	const struct option options[] = {
	    OPTION_LISTS(&job.inputs),
	    OPTION_INCLUDE(&job.inputs),
	    OPT_LIST('w', "weight", "N[,PATH]", &job.inputs.weights,
		     "multiply the operands by N, or read PATH multiplied by N"),
	    OPT_NUMBER('j', "jobs", "N", &threads, 1, MOST_THREADS, "use at most N threads"),
	    OPT_CHOICE(0, "failure-mode", "MODE", &job.failure_mode, failure_mode_words,
		       "what to do about bad inputs"),
	    OPT_FLAG(0, "allow-empty", &job.allow_empty, "take a zero-length file as sound"),
	    OPT_STRING(0, "skipped", "FILE", &skipped_list, "list the bad inputs in FILE"),
	    OPT_CHOICE(0, "kind", "KIND", &job.kind, family_words, "refuse other kinds of profile"),
	    OPT_FLAG(0, "each", &job.reading.each, "keep each file's own order, and do not sum"),
	    OPT_FLAG(0, "by-input", &job.batch.is_by_input,
		     "keep the inputs apart, for prof-cov --by-input"),
	    OPT_FLAG(0, "by-program", &job.batch.is_by_program,
		     "never add the coverage counters of one program to another's"),
	    OPT_AS_LLVM("as-llvm", "read raw files as llvm-profdata does"),
	    OPT_FLAG(0, "info", &job.info,
		     "only list each input's format, version, type, size and build ids"),
	    OPT_FLAG(0, "list", &list, "only list the inputs and their weights"),
	    OPT_FLAG('v', "verbose", &verbose, "say what was read, skipped and written"),
	    OPT_STRING(0, "gcno", "DIR", &job.reading.gcno_directory,
		       "take the names of GCC's functions from the .gcno files in DIR"),
	    SAMPLE_READ_OPTIONS(&job.reading.sample),
	    BINARY_OPTIONS(job.reading.binaries),
	    HEAP_READ_OPTIONS(&job.reading.heap),
	    OPTION_OUTPUT(&job.filter),
	    OPTION_ABBREVIATE(&job.filter),
	    OPTION_BARE(&job.filter),
	    OPT_END,
	};
	const struct program program = {"prof-parse", "[options] [file | directory ...]",
					"Turn profiles of any format into the stream.", options,
					DIALECT_POSIX};
	struct operands operands = filter_parse(&job.filter, &program, argc, argv);

	check_weights(&job.inputs.weights);
	if (threads)
		thread_limit_set((unsigned)threads);
	job.reading.salvage = job.failure_mode == FAIL_SALVAGE;
	job.filter.abbreviates = job.filter.abbreviates && !job.info && !list;
	job.filter.product = job.info || list ? PRODUCT_REPORT : PRODUCT_STREAM;
	/* If the job can succeed without an input, a bad one must leave nothing in the output. */
	job.batch.holds_back = job.failure_mode == FAIL_IF_ALL || job.failure_mode == FAIL_NEVER;
	job.reading.salvages_counters = like_llvm.skips_unusable_functions && job.batch.holds_back;
	if (filter_start(&job.filter, operands) &&
	    (list ? list_inputs : job_read_all)(&job, operands))
		report_outcome(&job, skipped_list, verbose);
	free(job.skipped.items);
	source_free(&job.source);
	inputs_free(&job.inputs);
	binaries_free(job.reading.binaries);
	return filter_finish(&job.filter);
}
