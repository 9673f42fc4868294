/* Reads a recording for its calling contexts, and accounts for its samples. */
#include "../job.h"
#include "base/policy.h"
#include "by-probe.h"

void
check_context_usage(const struct job *job, bool has_inputs)
{
	const struct contexts *c = &job->contexts;
	const bool shapes_contexts =
	    c->preinlines || c->ignores_tail_calls || c->max_depth != DEEPEST_CONTEXT;

	for (size_t i = 0; i < c->recordings.len; i++)
		if (span_starts(span_of(c->recordings.items[i]), SPAN("--")))
			misuse("--contexts: expected a recording, found %s",
			       c->recordings.items[i]);
	if (!c->recordings.len && (shapes_contexts || c->ignores_stacks))
		misuse("--preinline, --max-depth, --no-tail-calls and --ignore-stacks need "
		       "--contexts RECORDING");
	if (!c->recordings.len && c->failure_mode != FAIL_IF_ANY)
		misuse(
		    "--failure-mode needs --contexts RECORDING; otherwise give it to prof-parse");
	if (c->stays_unnested && !c->preinlines)
		misuse("--no-nest goes only with --preinline");
	if (c->ignores_stacks && shapes_contexts)
		misuse("--ignore-stacks leaves no contexts for the other options to change");
	if (c->recordings.len && (has_inputs || job->account.result != RESULT_PROFILE ||
				  job->ignores_branches || (job->fills_zero && !c->ignores_stacks)))
		misuse("--contexts does not go with -i, --lines, --stacks, --ignore-branches or "
		       "--fill-zero");
}

struct reading {
	struct job *job;
	const char *path;
	struct recording recording;
	struct error error; /* of this recording; the job's is for faults in the binaries */
	struct recurring *damage;
	const struct perf_event *event; /* the first that had branches */
	bool has_other_events;
	bool has_samples, has_branches, has_stacks, skips_branches; /* of the wanted events */
};

/* Branches of only some kinds, as from perf record -j any_call, cannot be replayed. */
static bool
has_all_branches(const struct perf_sample *sample)
{
	return sample->nbranches && !sample->event->skips_branches;
}

static bool
is_wanted(struct reading *r, const struct perf_sample *sample)
{
	const string_list *typed = &r->job->events;

	for (size_t i = 0; i < typed->len; i++)
		if (is_event(sample->event->name, typed->items[i]))
			return true;
	if (!typed->len && !r->event && has_all_branches(sample))
		r->event = sample->event;
	return !typed->len && (!r->event || r->event == sample->event);
}

static void
take_sample(void *reading, const struct perf_sample *sample)
{
	struct reading *r = reading;
	struct account *account = &r->job->account;
	struct unwinder *unwinder = &r->job->contexts.unwinder;
	enum fate fate = FATE_OTHER_EVENT;

	if (is_wanted(r, sample)) {
		r->has_samples = true;
		r->has_branches |= has_all_branches(sample);
		r->skips_branches |= sample->nbranches && sample->event->skips_branches;
		r->has_stacks |= sample->depth > 0;
		fate =
		    has_all_branches(sample) ? unwind_sample(unwinder, sample) : FATE_NO_BRANCHES;
	} else {
		r->has_other_events = true;
	}
	if (fate == FATE_USED)
		account_add(account, unwinder_module(unwinder, sample->ip.module),
			    sample->ip.offset, sample->repeats);
	else
		account->samples[fate] = saturating_add(account->samples[fate], sample->repeats);
	r->recording.is_done = failed(&r->job->filter.error);
}

/* With --failure-mode salvage, this turns an error about damage into a warning. */
static bool
salvage(struct reading *r, const char *loss)
{
	if (r->job->contexts.failure_mode != FAIL_SALVAGE || r->error.is_elsewhere)
		return false;
	warn_recurring(r->damage, "%s: %s; %s", input_name(r->path), r->error.text, loss);
	error_clear(&r->error);
	return true;
}

static bool
salvage_record(void *reading)
{
	return salvage(reading, "left out");
}

#define ADVICE \
	"record with perf record -g -b, or make a flat profile with -i in place of --contexts"

static bool
check_stacks(struct reading *r)
{
	if (r->has_other_events && !r->has_samples)
		return fail(&r->error, "none of its samples is of an event that --event names");
	if (r->skips_branches && !r->has_branches)
		return fail(&r->error,
			    "contexts need every branch, and it has only some kinds: " ADVICE);
	if (r->has_samples && !r->has_branches)
		return fail(&r->error, "contexts need branch stacks, and it has none: " ADVICE);
	if (r->has_branches && !r->has_stacks)
		return fail(&r->error, "contexts need call stacks, and it has none: " ADVICE);
	return true;
}

/* *event is the name of the event that the earlier recordings gave, if that is known. */
static void
check_event(const struct reading *r, struct span *event)
{
	if (!r->event || !r->event->name.len)
		return;
	if (event->len && !span_equal(*event, r->event->name))
		error_set(
		    &r->job->filter.error,
		    "%s: expected the event %.*s, as before it, found %.*s; to add both, name "
		    "each with --event",
		    r->path, SPAN_BRIEF(*event), SPAN_BRIEF(r->event->name));
	*event = arena_span(&r->job->input.arena, r->event->name);
}

/* Returns whether the recording is of use. If not, its samples so far have been counted. */
static bool
read_recording(struct reading *r, struct span *event)
{
	uint64_t *lost = &r->job->account.samples[FATE_LOST];

	r->recording =
	    (struct recording){.visit = take_sample, .salvage = salvage_record, .context = r};
	if (!recording_read(&r->recording, r->path, &r->error) && r->has_samples)
		salvage(r, "the rest is left out");
	if (!failed(&r->error) && check_stacks(r))
		check_event(r, event);
	*lost = saturating_add(*lost, r->recording.lost_samples);
	unwinder_end_recording(&r->job->contexts.unwinder);
	recording_free(&r->recording);
	return !failed(&r->error);
}

/* A count that samples add to, and what it was before the recording that is being read. */
struct saved_count {
	uint64_t *count, before;
};

typedef ARRAY(struct saved_count) saved_counts;

static void
save_count(saved_counts *saved, uint64_t *count)
{
	struct saved_count *added = ARRAY_PUSH(*saved);

	added->count = count;
	added->before = *count;
}

static void
save_counts(struct job *job, saved_counts *saved)
{
	const struct unwinder *unwinder = &job->contexts.unwinder;
	const struct catalog *catalog = &job->catalog;

	for (size_t i = 0; i < unwinder->stretches.len; i++)
		save_count(saved, &unwinder->stretches.items[i]->count);
	for (size_t i = 0; i < catalog->recorded.len; i++)
		save_count(saved, &catalog->recorded.items[i]->samples);
	for (size_t i = 0; i < catalog->modules.len; i++)
		for (size_t j = 0; j < catalog->modules.items[i]->functions.len; j++)
			save_count(saved, &catalog->modules.items[i]->functions.items[j]->samples);
}

/* The counts that are newer than the saved ones go back to 0. */
static void
restore_counts(struct job *job, const saved_counts *saved)
{
	saved_counts all = {0};

	save_counts(job, &all);
	for (size_t i = 0; i < all.len; i++)
		*all.items[i].count = 0;
	for (size_t i = 0; i < saved->len; i++)
		*saved->items[i].count = saved->items[i].before;
	free(all.items);
}

/* Damage may show only at the end of a pipe, so a bad recording is counted and then taken back. */
static bool
read_recordings(struct job *job)
{
	const struct contexts *contexts = &job->contexts;
	struct error *error = &job->filter.error;
	struct recurring damage = {.what = "faults in the recordings"};
	struct span event = {0};
	saved_counts saved = {0};
	size_t used = 0;

	for (size_t i = 0; i < contexts->recordings.len && !failed(error); i++) {
		struct reading r = {job, contexts->recordings.items[i], .damage = &damage};
		const struct account before = job->account;

		saved.len = 0;
		if (contexts->failure_mode != FAIL_IF_ANY)
			save_counts(job, &saved);
		if (read_recording(&r, &event)) {
			used++;
			continue;
		}
		error_in_file(&r.error, input_name(r.path));
		if (contexts->failure_mode != FAIL_IF_ANY) {
			warn_recurring(&damage, "%s; the recording is left out", r.error.text);
			restore_counts(job, &saved);
			job->account = before;
		} else if (!failed(error)) {
			*error = r.error;
		}
	}
	recurring_finish(&damage);
	free(saved.items);
	if (!used)
		error_set(error, "the profile would be empty: every recording is bad");
	return !failed(error);
}

/* Gives each module the ranges and branches that address records would have given it. */
static void
forget_stacks(const struct unwinder *unwinder)
{
	for (size_t i = 0; i < unwinder->stretches.len; i++) {
		const struct stretch *stretch = unwinder->stretches.items[i];
		const struct point *from = stretch->branch->from, *to = stretch->branch->to;

		if (stretch->is_straight)
			*ARRAY_PUSH(from->module->ranges) = (struct address_pair){
			    stretch->first->address, from->address, stretch->count};
		if (to->module)
			*ARRAY_PUSH(to->module->branches) = (struct address_pair){
			    from->module == to->module ? from->address : ELSEWHERE, to->address,
			    stretch->count};
	}
}

static bool
counts_probes(const struct job *job)
{
	for (size_t i = 0; i < job->catalog.modules.len; i++)
		if (module_has_probes(job->catalog.modules.items[i]))
			return !job->ignores_probes;
	return false;
}

/* Marks the functions that can have a context, so that their probes and sizes are looked up. */
static void
mark_as_run(const struct job *job)
{
	const struct unwinder *unwinder = &job->contexts.unwinder;
	const bool marks_callers = !like_llvm.guesses_caller_sizes || counts_probes(job);

	for (size_t i = 0; i < unwinder->stretches.len; i++) {
		const struct stretch *stretch = unwinder->stretches.items[i];
		const struct point *ends[] = {stretch->branch->from, stretch->branch->to};

		for (size_t end = 0; end < COUNT_OF(ends); end++)
			if (ends[end]->module)
				ends[end]->site.function->has_run = true;
		for (const struct chain *call = stretch->stack; marks_callers && call->depth;
		     call = call->outer)
			((const struct point *)call->caller)->site.function->has_run = true;
	}
}

bool
job_take_recordings(struct job *job)
{
	struct contexts *contexts = &job->contexts;

	contexts->unwinder = (struct unwinder){.catalog = &job->catalog,
					       .account = &job->account,
					       .stacks.max_depth = (uint32_t)contexts->max_depth};
	job->uses_ranges = true;
	if (!read_recordings(job))
		return false;
	unwinder_finish(&contexts->unwinder);
	if (!check_modules(&job->catalog))
		return false;
	if (contexts->ignores_stacks) {
		forget_stacks(&contexts->unwinder);
		job->account.ranges = 0; /* They are about to be counted again. */
	} else {
		mark_as_run(job);
	}
	return account_check(&job->account, &job->catalog);
}
