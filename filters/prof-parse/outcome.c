#include "outcome.h"

#include <inttypes.h>

/* Writes the paths of the bad inputs to a file, one on each line. */
static void
write_skipped(struct job *job, const char *path)
{
	struct output out = {0};

	if (report_open(&job->filter, &out, path)) {
		for (size_t i = 0; i < job->skipped.len; i++)
			write_line(&out, span_of(job->skipped.items[i].path));
		output_commit(&out, &job->filter.error);
	}
	output_discard(&out);
}

static bool
has_failed(const struct job *job)
{
	if (job->failure_mode == FAIL_IF_ANY)
		return job->skipped.len > 0;
	return job->failure_mode != FAIL_NEVER && job->skipped.len &&
	       job->skipped.len == job->inputs.files.len;
}

/*
 * Callers of llvm-profdata merge expect a warning for each bad file, and then one error. With
 * --sample, the first bad file is itself the error.
 */
static bool
warns_as_llvm_merge(const struct job *job)
{
	return span_is(like_llvm.command, "merge") &&
	       !(families_of_word(job->kind) == FAMILY_BIT(FAMILY_SAMPLE) &&
		 job->failure_mode == FAIL_IF_ANY);
}

static void
describe_skipped(const struct skipped *s, struct error *error)
{
	if (failed(error))
		return;
	error_expect_details(error, s->problem, "%s", s->details);
	error_set(error, "%s", s->reason);
	error_in_file(error, input_name(s->path));
}

static void
report_skipped(const struct job *job, bool verbose)
{
	struct recurring bad = {.what = "bad inputs"};

	for (size_t i = 0; i < job->skipped.len; i++) {
		struct error error = {0};

		describe_skipped(&job->skipped.items[i], &error);
		if (verbose || like_llvm.messages)
			warn_of(&error);
		else
			warn_recurring(&bad, "%s", error.text);
	}
	recurring_finish(&bad);
}

void
report_outcome(struct job *job, const char *skipped_list, bool verbose)
{
	const size_t files = job->inputs.files.len, skipped = job->skipped.len;
	struct error *error = &job->filter.error;

	recurring_finish(&job->salvaged);
	recurring_finish(&job->batch.output.overflows);
	if (skipped_list)
		write_skipped(job, skipped_list);
	if (has_failed(job) && skipped && (skipped == 1 || span_is(like_llvm.command, "merge")) &&
	    !warns_as_llvm_merge(job))
		describe_skipped(job->skipped.items, error);
	else
		report_skipped(job, verbose);
	if (has_failed(job) && warns_as_llvm_merge(job))
		error_set(error, "%s", llvm_phrases[PROBLEM_NOTHING_MERGED].text);
	else if (has_failed(job))
		error_set(error, "%zu of %zu inputs are bad; see --failure-mode", skipped, files);
	else if (skipped && !like_llvm.messages)
		warn("%zu of %zu inputs are left out", skipped, files);
	if (verbose)
		inform("%zu files read, %zu skipped, %" PRIu64 " records written", files - skipped,
		       skipped, job->batch.output.records);
}
