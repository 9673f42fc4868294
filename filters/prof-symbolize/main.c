/* prof-symbolize - join the addresses that perf sampled to the binaries that ran */
#include <unistd.h>

#include "job.h"
#include "samples/merge.h"

static void
write_result(struct job *job)
{
	if (job->account.result == RESULT_LINES)
		job_write_lines(job);
	else if (job->account.result == RESULT_STACKS)
		job_write_stacks(job);
	else
		job_write_profile(job);
	if (!job->is_quiet && !failed(&job->filter.error))
		account_report(&job->account, &job->catalog, job->is_verbose);
}

static void
symbolize_input(struct job *job, const struct trees *trees)
{
	const unsigned families = job->input.merge.mix.families;

	if (job->account.result == RESULT_LINES && families & FAMILY_BIT(FAMILY_SAMPLE)) {
		job_write_lines_of_trees(job, trees);
		return;
	}
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (family != FAMILY_ADDRESS && families & FAMILY_BIT(family))
			error_set(&job->filter.error,
				  "expected the address records of a recording, found %s records",
				  family_name(family));
	if (!failed(&job->filter.error) && job_take_addresses(job))
		write_result(job);
}

static void
symbolize_stream(struct job *job)
{
	struct trees trees;

	if (profile_read_trees(&job->input, &trees, SHAPES_ALL, &job->filter.in))
		symbolize_input(job, &trees);
	trees_free(&trees);
}

/* The binaries are opened first, so that a typing error shows before a long recording is read. */
static void
run(struct job *job, struct operands binaries)
{
	job->catalog.error = &job->filter.error;
	if (binaries_claim(job->catalog.binaries, &job->filter.error) &&
	    catalog_open(&job->catalog, binaries)) {
		if (!job->contexts.recordings.len)
			symbolize_stream(job);
		else if (job_take_recordings(job))
			write_result(job);
		unwinder_free(&job->contexts.unwinder);
		profile_free(&job->input);
	}
	binaries_release(job->catalog.binaries, &job->filter.error);
}

int
main(int argc, char *argv[])
{
	struct job job = {.catalog.binaries = binaries_new(),
			  .contexts.max_depth = DEEPEST_CONTEXT};
	string_list inputs = {0};
	int result = RESULT_PROFILE;
	const struct option options[] = {
	    OPT_LIST('i', "input", "FILE", &inputs,
		     "read a recording or stream from FILE; may be repeated"),
	    OPT_SELECT(0, "lines", &result, RESULT_LINES,
		       "write the samples of each line of source, for reports"),
	    OPT_SELECT(0, "stacks", &result, RESULT_STACKS,
		       "write the samples of each call stack, for a flame graph"),
	    OPT_LIST('e', "event", "NAME", &job.events,
		     "use the samples of this event; may be repeated"),
	    OPT_FLAG(0, "ignore-branches", &job.ignores_branches,
		     "estimate the counts from the samples, even if there are branch stacks"),
	    OPT_FLAG(0, "fill-zero", &job.fills_zero,
		     "list the functions without samples, as cold"),
	    OPT_FLAG(0, "symbol-list", &job.lists_symbols, "add the name of every function"),
	    OPT_FLAG(0, "no-probes", &job.ignores_probes,
		     "count lines, even if the binary has pseudo-probes"),
	    CONTEXT_OPTIONS(&job.contexts),
	    OPTION_DEBUG_DIRECTORY(job.catalog.binaries),
	    OPTION_DEBUG_FILE(job.catalog.binaries),
	    OPT_FLAG('q', "quiet", &job.is_quiet, "do not say what became of the samples"),
	    OPT_FLAG('v', "verbose", &job.is_verbose, "say it for each module"),
	    OPTION_ABBREVIATE(&job.filter),
	    FILTER_OPTIONS(&job.filter),
	    OPT_END,
	};
	const struct program program = {"prof-symbolize", "[options] binary | directory ...",
					"Join the addresses that perf sampled to the binaries.",
					options, DIALECT_POSIX};
	const struct operands binaries = filter_parse(&job.filter, &program, argc, argv);

	job.account.result = (enum result)result;
	if (binaries.count == 0)
		misuse("expected the programs that were recorded, or a directory that holds them");
	check_context_usage(&job, inputs.len > 0);
	for (size_t i = 0; i < job.contexts.recordings.len; i++)
		*ARRAY_PUSH(inputs) = job.contexts.recordings.items[i];
	if (inputs.len == 0 && isatty(STDIN_FILENO))
		misuse("expected address records on standard input, or -i RECORDING");

	char **paths = xcalloc(inputs.len + 1, sizeof *paths);

	for (size_t i = 0; i < inputs.len; i++)
		paths[i] = arena_string(&job.catalog.arena, span_of(inputs.items[i]));
	if (filter_start(&job.filter, (struct operands){paths, inputs.len}))
		run(&job, binaries);
	binaries_free(job.catalog.binaries);
	deferred_end(&job.deferred, &job.filter.out, &job.filter.error);

	const int status = filter_finish(&job.filter);

	catalog_free(&job.catalog);
	free(job.chosen_events.items);
	free(job.events.items);
	free(job.contexts.recordings.items);
	free(inputs.items);
	free(paths);
	return status;
}
