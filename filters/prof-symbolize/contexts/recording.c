/* Reads a recording for its calling contexts, and accounts for its samples. */
#include "../job.h"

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
	if (c->stays_unnested && !c->preinlines)
		misuse("--no-nest goes only with --preinline");
	if (c->ignores_stacks && shapes_contexts)
		misuse("--ignore-stacks leaves no contexts for the other options to change");
	if (c->recordings.len && (has_inputs || job->result != RESULT_PROFILE ||
				  job->ignores_branches || (job->fills_zero && !c->ignores_stacks)))
		misuse("--contexts does not go with -i, --lines, --stacks, --ignore-branches or "
		       "--fill-zero");
}

struct reading {
	struct job *job;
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
}

static bool
check_stacks(const struct reading *r, const char *path, struct error *error)
{
	if (r->has_other_events && !r->has_samples)
		return fail(error, "%s: none of its samples is of an event that --event names",
			    path);
	if (r->skips_branches && !r->has_branches)
		return fail(
		    error,
		    "%s: contexts need every branch, and it has only some kinds: record with "
		    "perf record -g -b, or make a flat profile with -i in place of --contexts",
		    path);
	if (r->has_samples && !r->has_branches)
		return fail(error,
			    "%s: contexts need branch stacks, and it has none: record with perf "
			    "record -g -b, or make a flat profile with -i in place of --contexts",
			    path);
	if (r->has_branches && !r->has_stacks)
		return fail(error,
			    "%s: contexts need call stacks, and it has none: record with perf "
			    "record -g -b, or make a flat profile with -i in place of --contexts",
			    path);
	return true;
}

/* *event is the name of the event that the earlier recordings gave, if that is known. */
static bool
read_recording(struct job *job, const char *path, struct span *event)
{
	struct reading reading = {.job = job};
	struct recording recording = {.visit = take_sample, .context = &reading};
	uint64_t *lost = &job->account.samples[FATE_LOST];
	struct error *error = &job->filter.error;

	if (recording_read(&recording, path, error) && check_stacks(&reading, path, error) &&
	    reading.event && reading.event->name.len) {
		if (event->len && !span_equal(*event, reading.event->name))
			error_set(error,
				  "%s: expected the event %.*s, as before it, found %.*s; to add "
				  "both, name each with --event",
				  path, SPAN_BRIEF(*event), SPAN_BRIEF(reading.event->name));
		*event = arena_span(&job->input.arena, reading.event->name);
	}
	*lost = saturating_add(*lost, recording.lost_samples);
	unwinder_end_recording(&job->contexts.unwinder);
	recording_free(&recording);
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

/* Marks the functions that can have a context. */
static void
mark_as_run(const struct unwinder *unwinder)
{
	for (size_t i = 0; i < unwinder->stretches.len; i++) {
		const struct stretch *stretch = unwinder->stretches.items[i];
		const struct point *ends[] = {stretch->branch->from, stretch->branch->to};

		for (size_t end = 0; end < COUNT_OF(ends); end++)
			if (ends[end]->module)
				ends[end]->site.function->has_run = true;
		for (const struct chain *call = stretch->stack; call->depth; call = call->outer)
			((const struct point *)call->caller)->site.function->has_run = true;
	}
}

bool
job_take_recording(struct job *job)
{
	struct contexts *contexts = &job->contexts;
	struct span event = {0};

	contexts->unwinder = (struct unwinder){.catalog = &job->catalog,
					       .account = &job->account,
					       .stacks.max_depth = (uint32_t)contexts->max_depth};
	job->has_ranges = true;
	for (size_t i = 0; i < contexts->recordings.len; i++)
		if (!read_recording(job, contexts->recordings.items[i], &event))
			return false;
	unwinder_finish(&contexts->unwinder);
	for (size_t i = 0; i < job->catalog.modules.len; i++)
		if (!module_check(job->catalog.modules.items[i]) ||
		    !check_addresses_fit(job->catalog.modules.items[i]))
			return false;
	if (contexts->ignores_stacks) {
		forget_stacks(&contexts->unwinder);
		job->account.ranges = 0; /* They are about to be counted again. */
	} else {
		mark_as_run(&contexts->unwinder);
	}
	return account_check(&job->account, &job->catalog);
}
