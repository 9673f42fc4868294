#include "outcome.h"

#include <inttypes.h>

/* In the form that -f reads, so that the files can be tried again. */
static void
write_skipped(struct job *job, const char *path)
{
	struct output out = {0};

	if (output_open(&out, path, &job->filter.error)) {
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
	return job->failure_mode != FAIL_NEVER && job->skipped.len == job->inputs.files.len;
}

/* Callers of llvm-profdata merge expect a warning for each file, and then these words. */
static bool
is_llvm_merge(void)
{
	const char *command = getenv(DIAG_LLVM_STYLE);

	return command && strcmp(command, "merge") == 0;
}

static void
report_skipped(const struct job *job, bool verbose)
{
	struct recurring bad = {.what = "bad inputs"};

	for (size_t i = 0; i < job->skipped.len; i++) {
		const struct skipped *s = &job->skipped.items[i];

		if (verbose || is_llvm_merge())
			warn("%s: %s", input_name(s->path), s->reason);
		else
			warn_recurring(&bad, "%s: %s", input_name(s->path), s->reason);
	}
	recurring_finish(&bad);
}

void
report_outcome(struct job *job, const char *skipped_list, bool verbose)
{
	const size_t files = job->inputs.files.len, skipped = job->skipped.len;
	struct error *error = &job->filter.error;

	recurring_finish(&job->salvaged);
	recurring_finish(&job->outlet.overflows);
	if (skipped_list)
		write_skipped(job, skipped_list);
	if (has_failed(job) && skipped == 1 && !is_llvm_merge())
		error_set(error, "%s: %s", input_name(job->skipped.items->path),
			  job->skipped.items->reason);
	else
		report_skipped(job, verbose);
	if (has_failed(job) && is_llvm_merge())
		error_set(error, "no profile can be merged");
	else if (has_failed(job))
		error_set(error, "%zu of %zu inputs are bad; see --failure-mode", skipped, files);
	else if (skipped && !is_llvm_merge())
		warn("%zu of %zu inputs are left out", skipped, files);
	if (verbose)
		inform("%zu files read, %zu skipped, %" PRIu64 " records written", files - skipped,
		       skipped, job->outlet.records);
}
