#include "heap/gather.h"

#include "base/bounds.h"
#include "base/sort.h"
#include "heap/call-set.h"
#include "profile/scale.h"
#include "stream/name.h"

#define UNORDERED UINT64_MAX

struct known_step {
	struct span text;
	struct heap_frame *frame;
};

/* One entry of the file to be. */
struct pending {
	const struct record *record;
	uint64_t times;
};

struct gathering {
	struct heap *heap;
	struct error *error;
	ARRAY(struct keyed) entries;	     /* by their order field */
	ARRAY(struct heap_stack *) implying; /* the stacks whose calls are to be derived */
	struct map steps;
	const struct known_step *last[LIMIT_NESTING];
	struct call_set calls; /* those listed */
	struct recurring overflows;
};

static struct known_step *
step_of(struct gathering *g, struct span text)
{
	struct known_step *known = map_get_text(&g->steps, text);
	struct step step = {0};

	if (known)
		return known;
	known = arena_alloc(&g->heap->arena, sizeof *known);
	known->text = text;
	path_next(&text, &step);
	known->frame = heap_frame(g->heap, heap_function_by_name(g->heap, step.name), step.place,
				  step.mark == '~');
	map_put_text(&g->steps, known);
	return known;
}

/* One stack is much like the one before, so that one's step at this depth is tried first. */
static struct heap_frame *
take_frame(struct gathering *g, struct span *key, size_t depth)
{
	const struct known_step *known = g->last[depth];

	if (known && span_starts(*key, known->text) &&
	    (key->len == known->text.len || key->ptr[known->text.len] == ','))
		*key = span_after(*key, MIN(key->len, known->text.len + 1));
	else
		known = g->last[depth] = step_of(g, span_cut(key, ','));
	return known->frame;
}

/* The key "." is no stack for a call, and for a context the function alone. */
static struct heap_stack *
stack_of(struct gathering *g, const struct record *record)
{
	struct heap_frame *frames[LIMIT_NESTING];
	size_t depth = 0;

	for (struct span rest = record->key; rest.len > 1 && depth < LIMIT_NESTING; depth++)
		frames[depth] = take_frame(g, &rest, depth);
	if (!depth && record->type.kind == KIND_HEAP)
		frames[depth++] =
		    heap_frame(g->heap, heap_function_by_name(g->heap, record->name), 0, false);
	return depth ? heap_stack(g->heap, frames, depth) : NULL;
}

/* Sets first to the first field with the tag, and returns how many there are. */
static uint32_t
fields_with(const struct record *record, enum tag tag, const struct field **first)
{
	uint32_t count = 0;

	*first = record_field(record, tag);
	for (const struct field *f = *first; f && f < record->fields + record->nfields; f++)
		count += f->tag == tag;
	return count;
}

static void
add_entry(struct gathering *g, uint64_t order, struct pending entry)
{
	*ARRAY_PUSH(g->entries) =
	    (struct keyed){order, arena_copy(&g->heap->arena, &entry, sizeof entry)};
}

static void
add_context(struct gathering *g, const struct record *record)
{
	const struct field *orders;
	const uint32_t count = fields_with(record, TAG_ORDER, &orders);
	struct pending entry = {record, 1};
	uint64_t left = record_value(record, TAG_TIMES);

	for (uint32_t i = 0; i + 1 < count && left > 1; i++, left--)
		add_entry(g, (orders++)->place, entry);
	if (left > HEAP_MOST_COPIES)
		entry.times = left;
	for (; left; left -= entry.times)
		add_entry(g, count ? orders->place : UNORDERED, entry);
}

/* Call sites are a set, but one file may repeat them: as the first input that has this one did. */
static void
add_call(struct gathering *g, const struct record *record)
{
	const struct field *orders;
	const uint32_t count = fields_with(record, TAG_ORDER, &orders);
	const struct pending entry = {record, 1};

	add_entry(g, count ? orders[0].place : UNORDERED, entry);
	for (uint32_t i = 1; i < count; i++)
		if (place_major(orders[i].place) == place_major(orders[0].place))
			add_entry(g, orders[i].place, entry);
}

static void
add_record(struct gathering *g, const struct record *record)
{
	const struct field *order = record_field(record, TAG_ORDER);

	if (record->type.kind == KIND_HEAP)
		add_context(g, record);
	else if (record->type.kind == KIND_HEAP_CALL)
		add_call(g, record);
	else if (record->type.kind == KIND_HEAP_DATA || record->type.kind == KIND_HEAP_COLD)
		add_entry(g, order ? order->place : UNORDERED, (struct pending){record, 1});
}

/* Lists the function that the owner field names, or gives NULL. */
static struct heap_function *
stated_owner(struct gathering *g, const struct record *record)
{
	const struct field *owner = record_field(record, TAG_OWNER);

	return owner ? heap_list(g->heap, heap_function_by_name(g->heap, owner->text)) : NULL;
}

static void
list_context(struct gathering *g, const struct pending *entry)
{
	const struct record *record = entry->record;
	struct heap_context context = {stack_of(g, record), record->counts, record->ncounts};
	struct heap_function *owner = stated_owner(g, record);

	if (entry->times > 1) {
		uint64_t *numbers =
		    arena_copy(&g->heap->arena, record->counts, record->ncounts * sizeof *numbers);

		if (!block_scale(numbers, record->ncounts, (struct ratio){entry->times, 1}))
			warn_recurring(&g->overflows, "%.*s: counter overflow",
				       SPAN_BRIEF(record->name));
		context.numbers = numbers;
	}
	if (!record_field(record, TAG_NO_CALLS))
		*ARRAY_PUSH(g->implying) = context.stack;
	if (owner)
		*ARRAY_PUSH(owner->contexts) = context;
	for (const struct heap_stack *s = context.stack; s && !owner; s = heap_inliner(s)) {
		struct heap_function *function = heap_list(g->heap, s->frame->function);

		*ARRAY_PUSH(function->contexts) = context;
	}
}

/* Inputs that agree on a callee may disagree on its place. */
static struct heap_call
call_of(struct gathering *g, const struct record *record)
{
	const struct field *fields;
	const uint32_t count = fields_with(record, TAG_CALLEE, &fields);
	struct heap_call call = {
	    stack_of(g, record),
	    arena_array(&g->heap->arena, count, sizeof(struct heap_function *)), 0};
	struct map seen = {0};

	for (uint32_t i = 0; i < count; i++) {
		struct heap_function *callee = heap_function_by_name(g->heap, fields[i].text);

		if (!map_get_id(&seen, callee->id)) {
			map_put_id(&seen, callee->id, callee);
			call.callees[call.callee_count++] = callee;
		}
	}
	map_free(&seen);
	return call;
}

static void
list_call_under(struct gathering *g, struct heap_function *owner, struct heap_call call)
{
	heap_list(g->heap, owner);
	*ARRAY_PUSH(owner->calls) = call;
	call_set_add(&g->calls, owner, call.stack);
}

static void
list_call(struct gathering *g, const struct record *record)
{
	struct heap_function *owner = stated_owner(g, record);
	const struct heap_call call = call_of(g, record);

	if (owner && call.stack)
		list_call_under(g, owner, call);
	for (const struct heap_stack *s = call.stack; s && !owner; s = s->caller)
		list_call_under(g, s->frame->function, call);
}

static bool
list_implied_call(void *context, struct heap_function *owner, struct heap_stack *call)
{
	struct gathering *g = context;

	if (!call_set_has(&g->calls, owner, call))
		list_call_under(g, owner, (struct heap_call){.stack = call});
	return true;
}

/* The stream's reader takes these for words, and leaves their spelling unchecked. */
static struct span
checked_name(struct gathering *g, struct span word)
{
	struct span name = SPAN("%");

	name_canonical(&g->heap->arena, word, &name, g->error);
	return name;
}

static void
list_datum(struct gathering *g, const struct record *record)
{
	const struct field *fields;
	const uint32_t count = fields_with(record, TAG_AT, &fields);
	struct heap_location *locations = arena_array(&g->heap->arena, count, sizeof *locations);

	for (uint32_t i = 0; i < count; i++)
		locations[i] = (struct heap_location){checked_name(g, fields[i].text),
						      place_minor(fields[i].place)};
	*ARRAY_PUSH(g->heap->data) = (struct heap_datum){
	    checked_name(g, record->key), record_value(record, TAG_ACCESSES), locations, count};
}

static void
list_entry(struct gathering *g, const struct pending *entry)
{
	if (entry->record->type.kind == KIND_HEAP)
		list_context(g, entry);
	else if (entry->record->type.kind == KIND_HEAP_CALL)
		list_call(g, entry->record);
	else if (entry->record->type.kind == KIND_HEAP_DATA)
		list_datum(g, entry->record);
	else
		*ARRAY_PUSH(g->heap->cold) = checked_name(g, entry->record->key);
}

/* The order of the file is not that of memory; and each address is found through the one before. */
static ALWAYS_INLINE void
prefetch_pending(const struct gathering *g, size_t current)
{
	if (current + 3 >= g->entries.len)
		return;

	const struct keyed *entry = &g->entries.items[current];
	const struct span key = ((const struct pending *)entry[1].item)->record->key;

	PREFETCH(entry[3].item);
	prefetch_record(((const struct pending *)entry[2].item)->record);
	for (size_t at = 0; at < key.len; at += 64)
		PREFETCH(key.ptr + at);
	PREFETCH(((const struct pending *)entry[1].item)->record->fields);
}

bool
heap_gather(struct heap *heap, const struct profile *profile, struct error *error)
{
	struct gathering g = {.heap = heap, .error = error, .overflows.what = "overflows"};

	for (size_t i = 0; i < profile->records.len; i++) {
		if (i + LOOK_AHEAD < profile->records.len) {
			PREFETCH(profile->records.items[i + LOOK_AHEAD]);
			PREFETCH(profile->records.items[i + LOOK_AHEAD / 2]->fields);
		}
		add_record(&g, profile->records.items[i]);
	}
	sort_keyed(g.entries.items, g.entries.len);
	for (size_t i = 0; i < g.entries.len; i++) {
		prefetch_pending(&g, i);
		list_entry(&g, g.entries.items[i].item);
	}
	for (size_t i = 0; i < g.implying.len; i++)
		heap_implied_calls(heap, g.implying.items[i], list_implied_call, &g);
	free(g.implying.items);
	recurring_finish(&g.overflows);
	free(g.entries.items);
	map_free(&g.steps);
	call_set_free(&g.calls);
	return !failed(error);
}
