/* Chooses the event, and gives each module its address records, with addresses as linked. */
#include "job.h"
#include "stream/address.h"
#include "stream/name.h"

/* What the input holds of one event, or of several together. */
struct event {
	struct span name;
	uint64_t samples, ranges; /* in the binaries that were given */
	bool has_ips;		  /* in any module */
	bool has_branched_tags;	  /* the ip records say how many samples had a branch stack */
};

typedef ARRAY(struct event) event_list;

struct recorded_module *
job_find_module(struct job *job, struct span name, struct span build_id)
{
	struct buf scratch = {0};
	struct recorded_module *recorded =
	    catalog_find(&job->catalog, name_raw(&scratch, name), build_id);

	buf_free(&scratch);
	return recorded;
}

static struct recorded_module *
module_of(struct job *job, const struct record *record)
{
	return job_find_module(job, record->name, record_text(record, TAG_BUILD_ID));
}

static struct event *
find_event(event_list *events, struct span name)
{
	for (size_t i = 0; i < events->len; i++)
		if (span_equal(events->items[i].name, name))
			return &events->items[i];
	*ARRAY_PUSH(*events) = (struct event){.name = name};
	return &events->items[events->len - 1];
}

static void
list_events(struct job *job, event_list *events)
{
	for (size_t i = 0; i < job->input.records.len; i++) {
		const struct record *record = job->input.records.items[i];

		if (record->type.kind != KIND_IP && record->type.kind != KIND_RANGE)
			continue;

		struct event *event = find_event(events, record_text(record, TAG_EVENT));
		uint64_t *sum = record->type.kind == KIND_IP ? &event->samples : &event->ranges;

		event->has_ips |= record->type.kind == KIND_IP;
		event->has_branched_tags |= record_value(record, TAG_BRANCHED) != 0;
		if (module_of(job, record)->module)
			*sum = saturating_add(*sum, record->heat);
	}
}

/* perf adds modifiers such as ":u" to the name that the user typed. */
bool
is_event(struct span name, const char *typed)
{
	return span_skip(&name, span_of(typed)) && (!name.len || name.ptr[0] == ':');
}

static void
choose_event(struct job *job, const struct event *event, struct event *chosen)
{
	*ARRAY_PUSH(job->chosen_events) = event->name;
	chosen->ranges = saturating_add(chosen->ranges, event->ranges);
	chosen->has_ips |= event->has_ips;
	chosen->has_branched_tags |= event->has_branched_tags;
}

static void
choose_typed_event(struct job *job, const event_list *events, const char *typed,
		   struct event *chosen)
{
	const size_t before = job->chosen_events.len;
	struct buf names = {0};

	for (size_t i = 0; i < events->len; i++) {
		const struct event *event = &events->items[i];

		buf_printf(&names, "%s%.*s", i ? ", " : "", SPAN_BRIEF(event->name));
		if (is_event(event->name, typed))
			choose_event(job, event, chosen);
	}
	if (job->chosen_events.len == before)
		error_set(&job->filter.error, "--event: the recording has no %s, but %s", typed,
			  names.len ? buf_string(&names) : "names no event");
	buf_free(&names);
}

/* Branch stacks make the best profile. Among the other events, the one with most samples wins. */
static bool
choose_events(struct job *job, struct event *chosen)
{
	const bool wants_ranges = job->account.result == RESULT_PROFILE && !job->ignores_branches;
	const struct event *best = NULL;
	event_list events = {0};

	list_events(job, &events);
	for (size_t i = 0; i < events.len; i++) {
		const struct event *event = &events.items[i];

		if (!best || (wants_ranges && event->ranges != best->ranges
				  ? event->ranges > best->ranges
				  : event->samples > best->samples))
			best = event;
	}
	if (best && !job->events.len)
		choose_event(job, best, chosen);
	for (size_t i = 0; i < job->events.len; i++)
		choose_typed_event(job, &events, job->events.items[i], chosen);
	free(events.items);
	return !failed(&job->filter.error);
}

bool
job_uses(const struct job *job, const struct record *record, enum kind kind)
{
	for (size_t i = 0; record->type.kind == kind && i < job->chosen_events.len; i++)
		if (span_equal(record_text(record, TAG_EVENT), job->chosen_events.items[i]))
			return true;
	return false;
}

/*
 * A sum may hold hosts with and without branch stacks. If the profile is made from ranges, the
 * samples without one add nothing to it.
 */
static void
take_samples(struct job *job, const struct record *record, const struct event *chosen)
{
	struct recorded_module *recorded = module_of(job, record);
	const bool needs_branches =
	    job->uses_ranges && chosen->has_branched_tags && job->account.result == RESULT_PROFILE;
	const uint64_t unused =
	    needs_branches ? saturating_sub(record->heat, record_value(record, TAG_BRANCHED)) : 0;
	const uint64_t address = account_add(&job->account, recorded, address_offsets(record).from,
					     record->heat - unused);
	uint64_t *unbranched = &job->account.samples[FATE_NO_BRANCHES];

	*unbranched = saturating_add(*unbranched, unused);
	if (address != ELSEWHERE && record->type.kind == KIND_IP)
		*ARRAY_PUSH(recorded->module->samples) =
		    (struct sampled_address){address, record->heat};
}

static void
take_pair(struct job *job, const struct record *record)
{
	const struct recorded_module *recorded = module_of(job, record);
	const struct offset_pair offsets = address_offsets(record);

	if (!recorded->module)
		return;

	const bool is_branch = record->type.kind == KIND_BRANCH;
	const struct address_pair pair = {
	    is_branch && !offsets.from ? ELSEWHERE : link_address(recorded, offsets.from),
	    link_address(recorded, offsets.to), record->heat};

	if (is_branch)
		*ARRAY_PUSH(recorded->module->branches) = pair;
	else
		*ARRAY_PUSH(recorded->module->ranges) = pair;
}

/* Each module on a stack gets all of it, with the frames of the other modules as ELSEWHERE. */
static void
take_stack(struct job *job, const struct record *record)
{
	ARRAY(struct {
		struct module *module;
		uint64_t address;
	}) frames = {0};

	for (struct stack_frame frame = stack_start(record); stack_next(&frame);) {
		const struct recorded_module *recorded =
		    job_find_module(job, frame.module, frame.build_id);

		ARRAY_PUSH(frames)->module = recorded->module;
		if (recorded->module)
			frames.items[frames.len - 1].address = link_address(recorded, frame.offset);
	}
	for (size_t first = 0; first < frames.len; first++) {
		struct module *module = frames.items[first].module;

		if (!module)
			continue;

		uint64_t *addresses = arena_array(&module->arena, frames.len, sizeof *addresses);

		for (size_t i = first; i < frames.len; i++) {
			if (frames.items[i].module == module) {
				addresses[i] = frames.items[i].address;
				frames.items[i].module = NULL;
			}
		}
		*ARRAY_PUSH(module->stacks) =
		    (struct call_stack){addresses, frames.len, record->heat};
	}
	free(frames.items);
}

static void
take_record(struct job *job, const struct record *record, const struct event *chosen)
{
	const enum kind kind = record->type.kind;
	const enum kind counted = job->account.counts_ranges ? KIND_RANGE : KIND_IP;
	uint64_t *samples = job->account.samples;

	if (kind == KIND_LOST && span_is(record->key, LOST_SAMPLES))
		samples[FATE_LOST] = record_value(record, TAG_TIMES);
	else if (job_uses(job, record, counted))
		take_samples(job, record, chosen);
	else if (kind == counted)
		samples[FATE_OTHER_EVENT] = saturating_add(samples[FATE_OTHER_EVENT], record->heat);

	/* Only an estimate has a use for call stacks. */
	if (job_uses(job, record, KIND_STACK) && job->account.result == RESULT_PROFILE &&
	    !job->uses_ranges)
		take_stack(job, record);
	else if ((kind == KIND_RANGE || kind == KIND_BRANCH) && job->uses_ranges &&
		 job_uses(job, record, kind))
		take_pair(job, record);
}

bool
job_take_addresses(struct job *job)
{
	struct event chosen = {0};

	if (!choose_events(job, &chosen))
		return false;

	/* Branches of only some kinds, as from perf record -j any_call, give no ranges. */
	job->uses_ranges = chosen.ranges && !job->ignores_branches;
	job->account.counts_ranges = !chosen.has_ips && !job->ignores_branches;
	for (size_t i = 0; i < job->input.records.len; i++)
		take_record(job, job->input.records.items[i], &chosen);
	return check_modules(&job->catalog) && account_check(&job->account, &job->catalog);
}
