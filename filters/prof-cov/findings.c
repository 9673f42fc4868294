/* The messages about objects and functions that could not be used as they were. */
#include <inttypes.h>

#include "job.h"

void
job_warn(const struct job *job, struct recurring *kind, const char *format, ...)
{
	struct error message = {0};
	va_list args;

	va_start(args, format);
	error_vset(&message, format, args);
	va_end(args);
	if (job->verbose)
		warn("%s", message.text);
	else
		warn_recurring(kind, "%s", message.text);
}

void
job_reject(struct job *job, const char *object, const char *reason)
{
	if (job->failure_mode != FAIL_IF_ANY) {
		job_warn(job, &job->bad_inputs, "%s: %s; left out", object, reason);
	} else if (like_llvm.takes_only_maps) {
		error_set(&job->filter.error, "failed to load coverage: '%s': %s", object, reason);
	} else {
		error_set(&job->filter.error, "%s: %s", object, reason);
	}
}

/* Rejects the maps that have a finding. The advice follows each one's damage, if it has any. */
static void
reject_maps(struct job *job, const struct covmap_plan *plan, enum covmap_finding finding,
	    const char *advice)
{
	for (const struct planned_map *p = plan->maps; p < plan->maps + plan->nmaps; p++) {
		if (p->finding != finding)
			continue;

		const struct span name = p->map->name->name;
		struct error reason = {0};

		error_set(&reason, "%s%s", p->damage ? p->damage : "", advice);
		if (name.len)
			error_prefix(&reason, "%.*s", SPAN_BRIEF(name));
		else
			error_prefix(&reason, "the function at offset %" PRIu64, p->map->offset);
		job_reject(job, p->map->object, reason.text);
	}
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

static const char *
profile_name(const struct job *job)
{
	return input_name(job->profile ? job->profile : "-");
}

static struct span
name_of_origin(const struct job *job, const struct origin *origin)
{
	return origin->path.len ? origin->path : span_of(profile_name(job));
}

static void
name_misfits(const struct job *job, struct recurring *kind, const struct origin *origin,
	     struct misfits misfits, const char *problem)
{
	if (misfits.count)
		job_warn(job, kind, "%.*s: %.*s: %s (%" PRIu64 " such %s)",
			 SPAN_BRIEF(name_of_origin(job, origin)), SPAN_BRIEF(misfits.first),
			 problem, misfits.count, misfits.count == 1 ? "function" : "functions");
}

/* Names a file that holds the counters of another build, and fails if no right report is left. */
static void
report_other_build(struct job *job, struct recurring *kind, const struct origin *origin,
		   bool has_others)
{
	const bool is_mixed = origin->verdict == ORIGIN_MIXED;
	char *text = xformat("%.*s: it %s another build: none of the objects has the build id %.*s",
			     SPAN_BRIEF(name_of_origin(job, origin)),
			     is_mixed ? "was added to, or holds, a run of" : "is of",
			     SPAN_BRIEF(origin->stranger->id));

	if ((is_mixed || !has_others) && job->failure_mode != FAIL_NEVER)
		error_set(&job->filter.error, "%s; %s", text, kind->advice);
	else
		job_warn(job, kind, "%s%s", text, is_mixed ? "" : "; left out");
	free(text);
}

/* Names the files whose counters fit no map, or that none of the objects made. */
static void
report_origins(struct job *job, const struct covmap_counters *counters)
{
	struct recurring stale = {
	    .what = "profiles of other builds (-v names them all)",
	    .advice = "if the objects were rebuilt after that run, delete the old profiles and run "
		      "them again; if another program made it, give that program too"};
	struct recurring absent = {
	    .what = "profiles with functions of no object (-v names them all)",
	    .advice = "to have their source in the report, give their program or library too"};
	struct recurring other_builds = {
	    .what = "profiles of other builds (-v names them all)",
	    .advice = "delete the old profiles and run the objects again, or give the program that "
		      "ran too; if it was only relinked, use --any-build"};
	struct map named = {0};
	bool has_usable = false;

	for (size_t i = 0; i < counters->origins.len; i++) {
		struct origin *origin = counters->origins.items[i];

		if (origin->verdict == ORIGIN_OTHER_BUILD)
			continue;
		has_usable |= origin->nrecords != 0;
		name_misfits(job, &stale, origin, origin->stale,
			     "mismatch: it ran in another version than the objects have, and that "
			     "run is not counted");
		name_misfits(job, &absent, origin, origin->absent, "it ran, but no object has it");
		if (origin->stale.count || origin->absent.count)
			map_put_text(&named, origin);
	}
	for (size_t i = 0; i < counters->origins.len; i++) {
		const struct origin *origin = counters->origins.items[i];

		if (origin->verdict == ORIGIN_OTHER_BUILD || origin->verdict == ORIGIN_MIXED)
			report_other_build(job, &other_builds, origin, has_usable);
		else if (origin->verdict == ORIGIN_OTHER_PROGRAM &&
			 !map_get_text(&named, origin->path))
			job_warn(job, &stale, "%.*s: none of the objects has its build id, %.*s",
				 SPAN_BRIEF(name_of_origin(job, origin)),
				 SPAN_BRIEF(origin->stranger->id));
	}
	recurring_finish(&other_builds);
	recurring_finish(&stale);
	recurring_finish(&absent);
	map_free(&named);
}

void
job_report_no_match(struct job *job, bool has_counters)
{
	const char *profile = profile_name(job);

	if (!has_counters)
		warn("%s: nothing matched: the profile has no counters, so nothing counts as run",
		     profile);
	else if (job->failure_mode == FAIL_NEVER || like_llvm.chooses_first_map)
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
	if (like_llvm.chooses_first_map)
		count_mismatches_as_llvm(plan);
	else
		report_origins(job, plan->counters);
	if (plan->nmatched == 0 && plan->nmaps && !job->has_empty_profile &&
	    !(job->gcov.nsound && job->gcov.files.len))
		job_report_no_match(job, plan->counters->nrecords || job->gcov.files.len);
	reject_maps(
	    job, plan, FINDING_AMBIGUOUS,
	    "the profile does not say which of the functions of this name made its counters; "
	    "link with -Wl,--build-id and give only fresh raw profiles to -p, or run prof-cov "
	    "on each program with its own profiles and prof-merge the results");
	return !failed(&job->filter.error);
}

void
job_report_decoding(struct job *job, const struct covmap_plan *plan)
{
	const bool advises = job->failure_mode == FAIL_IF_ANY && !like_llvm.takes_only_maps;
	struct recurring mismatches = {.what = "mismatched functions (-v names them all)"};
	const struct function_map *first_negative = NULL;
	size_t negative = 0;

	reject_maps(job, plan, FINDING_DAMAGED,
		    advises ? "; --failure-mode warn leaves out only this function" : "");
	for (const struct planned_map *p = plan->maps; p < plan->maps + plan->nmaps; p++) {
		if (p->finding == FINDING_NEGATIVE_COUNT && negative++ == 0)
			first_negative = p->map;
		if (p->finding == FINDING_FEW_COUNTERS && !like_llvm.chooses_first_map)
			job_warn(job, &mismatches,
				 "%s: %.*s: mismatch: the profile has too few counters for it, so "
				 "they are of another version, and are not counted",
				 p->map->object, SPAN_BRIEF(p->map->name->name));
	}
	recurring_finish(&mismatches);
	if (first_negative)
		warn(
		    "%s: %.*s: a negative count is taken as 0 (in %zu %s in all); " ADVICE_ON_RACES,
		    first_negative->object, SPAN_BRIEF(first_negative->name->name), negative,
		    negative == 1 ? "function" : "functions");
}
