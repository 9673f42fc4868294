/* The messages about objects and functions that could not be used as they were. */
#include <inttypes.h>

#include "job.h"

/* With -v every case is shown, and without it only the first few of a kind. */
static void
warn_about(const struct job *job, struct recurring *kind, const char *object, const char *text)
{
	if (job->verbose)
		warn("%s: %s", object, text);
	else
		warn_recurring(kind, "%s: %s", object, text);
}

void
job_reject(struct job *job, const char *object, const char *reason)
{
	if (job->failure_mode != FAIL_IF_ANY) {
		char *text = xformat("%s; left out", reason);

		warn_about(job, &job->bad_inputs, object, text);
		free(text);
	} else if (job->as_llvm) {
		error_set(&job->filter.error, "failed to load coverage: '%s': %s", object, reason);
	} else {
		error_set(&job->filter.error, "%s: %s", object, reason);
	}
}

/* Names the function, and then says what is wrong with it. The caller frees the text. */
static char *
describe(const struct function_map *map, const char *problem)
{
	if (map->name->name.len)
		return xformat("%.*s: %s", SPAN_BRIEF(map->name->name), problem);
	return xformat("the function at offset %" PRIu64 ": %s", map->offset, problem);
}

/* llvm-cov counts a function once for each object that has it. */
static void
count_mismatches_as_llvm(const struct covmap_plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < plan->nmaps; i++)
		if (plan->maps[i].finding == FINDING_OTHER_HASH)
			count += plan->maps[i].map->nobjects;
	if (count)
		warn("%zu functions have mismatched data", count);
}

static void
name_mismatches(const struct job *job, const struct covmap_plan *plan, enum covmap_finding finding)
{
	struct recurring mismatches = {.what = "mismatched functions (-v names them all)"};
	bool has_any = false;

	for (const struct planned_map *p = plan->maps; p < plan->maps + plan->nmaps; p++) {
		if (p->finding != finding)
			continue;

		char *text = describe(
		    p->map,
		    finding == FINDING_OTHER_HASH
			? "mismatch: the profile has this function with another hash; left out"
			: "mismatch: the profile has too few counters for this function; left out");

		warn_about(job, &mismatches, p->map->object, text);
		free(text);
		has_any = true;
	}
	recurring_finish(&mismatches);
	if (has_any)
		inform(
		    "the likely cause is a stale profile: the object was rebuilt after the run, "
		    "from changed source or with other flags; delete the old profiles and run it "
		    "again");
}

void
job_report_no_match(struct job *job, bool has_counters)
{
	const char *profile = input_name(job->profile ? job->profile : "-");

	if (!has_counters)
		warn("%s: nothing matched: the profile has no counters, so nothing counts as run",
		     profile);
	else if (job->failure_mode == FAIL_NEVER || job->as_llvm)
		warn("%s: nothing matched: no function of the profile is in the objects", profile);
	else
		error_set(
		    &job->filter.error,
		    "%s: nothing matched: no function of the profile is in the objects; are they "
		    "the programs that ran?",
		    profile);
}

bool
job_report_mismatches(struct job *job, const struct covmap_plan *plan)
{
	if (job->as_llvm)
		count_mismatches_as_llvm(plan);
	else
		name_mismatches(job, plan, FINDING_OTHER_HASH);
	if (plan->nmatched == 0 && plan->nmaps && !job->has_empty_profile &&
	    !(job->gcc.list.len && job->gcc.counters.files.len))
		job_report_no_match(job, plan->counters->nrecords || job->gcc.counters.files.len);
	return !failed(&job->filter.error);
}

static void
report_damage(struct job *job, const struct covmap_plan *plan)
{
	const bool advises = job->failure_mode == FAIL_IF_ANY && !job->as_llvm;

	for (const struct planned_map *p = plan->maps; p < plan->maps + plan->nmaps; p++) {
		if (p->finding != FINDING_DAMAGED)
			continue;

		char *text = describe(p->map, p->damage);
		char *reason =
		    xformat("%s%s", text,
			    advises ? "; --failure-mode warn leaves out only this function" : "");

		job_reject(job, p->map->object, reason);
		free(reason);
		free(text);
	}
}

static void
report_negative_counts(const struct covmap_plan *plan)
{
	const struct function_map *first = NULL;
	size_t count = 0;

	for (size_t i = 0; i < plan->nmaps; i++)
		if (plan->maps[i].finding == FINDING_NEGATIVE_COUNT && count++ == 0)
			first = plan->maps[i].map;
	if (first)
		warn("%s: %.*s: a negative count is taken as 0 (in %zu %s in all); threads that "
		     "race on counters cause that, and -fprofile-update=atomic prevents it",
		     first->object, SPAN_BRIEF(first->name->name), count,
		     count == 1 ? "function" : "functions");
}

/* The copy of a function that is in the report, or NULL if none of them could be decoded. */
static const struct planned_map *
find_counted_copy(const struct planned_map *copy)
{
	while (copy && copy->finding != FINDING_NONE && copy->finding != FINDING_NEGATIVE_COUNT)
		copy = copy->spare;
	return copy;
}

/* Whether the function also ran with another hash, or with another number of counters. */
static bool
has_uncounted_runs(const struct planned_map *counted)
{
	const struct profiled *own = counted->profiled;

	for (const struct planned_map *copy = counted->spare; copy; copy = copy->spare)
		if (copy->profiled != own && copy->profiled && copy->profiled->counts)
			return true;
	for (const struct profiled *other = own ? own->next : NULL; other; other = other->next)
		if (other->hash == own->hash && other->counts)
			return true;
	return false;
}

/* A report has one version of each function, so lines that only another version ran read as 0. */
static void
report_uncounted_versions(const struct job *job, const struct covmap_plan *plan)
{
	struct recurring versions = {.what = "functions with several versions (-v names them all)"};
	bool has_any = false;

	for (size_t i = 0; i < plan->chosen.len; i++) {
		const struct planned_map *counted = find_counted_copy(plan->chosen.items[i]);

		if (!counted || !has_uncounted_runs(counted))
			continue;

		char *text = describe(counted->map,
				      "several versions of this function ran; only one is counted");

		warn_about(job, &versions, counted->map->object, text);
		free(text);
		has_any = true;
	}
	recurring_finish(&versions);
	if (has_any)
		inform("the likely cause is builds with different flags; to count them all, run "
		       "prof-cov on each build with its own profiles, and prof-merge the results");
}

void
job_report_decoding(struct job *job, const struct covmap_plan *plan)
{
	report_damage(job, plan);
	if (job->as_llvm)
		return;
	name_mismatches(job, plan, FINDING_FEW_COUNTERS);
	report_uncounted_versions(job, plan);
	report_negative_counts(plan);
}
