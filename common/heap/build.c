/* Builds a struct heap from records. emit.c does the reverse. */
#include "heap/build.h"

#include "base/bounds.h"
#include "base/sort.h"
#include "heap/call-set.h"
#include "profile/scale.h"
#include "stream/name.h"

#define UNORDERED UINT64_MAX

/* The text of one frame in a record's key, and the frame that it was parsed into. */
struct known_step {
	struct span text;
	struct heap_frame *frame;
};

/* A record that will become an entry of the file, and how many copies that entry stands for. */
struct pending {
	const struct record *record;
	uint64_t times;
};

struct heap_builder {
	struct heap *heap;
	struct error *error;
	ARRAY(struct keyed) entries;	     /* struct pending, keyed by the record's order field */
	ARRAY(struct heap_stack *) implying; /* the stacks whose call sites must be derived */
	struct map steps;
	const struct known_step *last[LIMIT_NESTING];
	struct call_set calls; /* the call sites listed so far */
	struct recurring overflows;
};

static struct known_step *
step_of(struct heap_builder *b, struct span text)
{
	struct known_step *known = map_get_text(&b->steps, text);
	struct step step = {0};

	if (known)
		return known;
	known = arena_alloc(&b->heap->arena, sizeof *known);
	known->text = text;
	path_next(&text, &step);
	known->frame = heap_frame(b->heap, heap_function_by_name(b->heap, step.name), step.place,
				  step.mark == '~');
	map_put_text(&b->steps, known);
	return known;
}

/*
 * Cuts the next frame from a key. Neighbouring stacks are much alike, so the frame that the last
 * stack had at this depth is tried before the hash table.
 */
static struct heap_frame *
take_frame(struct heap_builder *b, struct span *key, size_t depth)
{
	const struct known_step *known = b->last[depth];

	if (known && span_starts(*key, known->text) &&
	    (key->len == known->text.len || key->ptr[known->text.len] == ','))
		*key = span_after(*key, MIN(key->len, known->text.len + 1));
	else
		known = b->last[depth] = step_of(b, span_cut(key, ','));
	return known->frame;
}

/*
 * Returns the stack in a record's key. The key "." gives NULL for a call site, and for a context a
 * stack of just the record's function.
 */
static struct heap_stack *
stack_of(struct heap_builder *b, const struct record *record)
{
	struct heap_frame *frames[LIMIT_NESTING];
	size_t depth = 0;

	for (struct span rest = record->key; rest.len > 1 && depth < LIMIT_NESTING; depth++)
		frames[depth] = take_frame(b, &rest, depth);
	if (!depth && record->type.kind == KIND_HEAP)
		frames[depth++] =
		    heap_frame(b->heap, heap_function_by_name(b->heap, record->name), 0, false);
	return depth ? heap_stack(b->heap, frames, depth) : NULL;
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
add_entry(struct heap_builder *b, uint64_t order, struct pending entry)
{
	*ARRAY_PUSH(b->entries) =
	    (struct keyed){order, arena_copy(&b->heap->arena, &entry, sizeof entry)};
}

/* Queues a context once for each time it occurs, or once in all if that is very often. */
static void
add_context(struct heap_builder *b, const struct record *record)
{
	const struct field *orders;
	const uint32_t count = fields_with(record, TAG_ORDER, &orders);
	struct pending entry = {record, 1};
	uint64_t left = record_value(record, TAG_TIMES);

	for (uint32_t i = 0; i + 1 < count && left > 1; i++, left--)
		add_entry(b, (orders++)->place, entry);
	if (left > HEAP_MOST_COPIES)
		entry.times = left;
	for (; left; left -= entry.times)
		add_entry(b, count ? orders->place : UNORDERED, entry);
}

/*
 * Queues a call site. Merging keeps one of each, but a file may list one several times, so it is
 * repeated as often as in the first input that had it.
 */
static void
add_call(struct heap_builder *b, const struct record *record)
{
	const struct field *orders;
	const uint32_t count = fields_with(record, TAG_ORDER, &orders);
	const struct pending entry = {record, 1};

	add_entry(b, count ? orders[0].place : UNORDERED, entry);
	for (uint32_t i = 1; i < count; i++)
		if (place_major(orders[i].place) == place_major(orders[0].place))
			add_entry(b, orders[i].place, entry);
}

static void
add_record(struct heap_builder *b, const struct record *record)
{
	const struct field *order = record_field(record, TAG_ORDER);

	if (record->type.kind == KIND_HEAP)
		add_context(b, record);
	else if (record->type.kind == KIND_HEAP_CALL)
		add_call(b, record);
	else if (record->type.kind == KIND_HEAP_DATA || record->type.kind == KIND_HEAP_COLD)
		add_entry(b, order ? order->place : UNORDERED, (struct pending){record, 1});
}

/* Lists and returns the function that the record's owner field names, or returns NULL. */
static struct heap_function *
stated_owner(struct heap_builder *b, const struct record *record)
{
	const struct field *owner = record_field(record, TAG_OWNER);

	return owner ? heap_list(b->heap, heap_function_by_name(b->heap, owner->text)) : NULL;
}

static void
list_context(struct heap_builder *b, const struct pending *entry)
{
	const struct record *record = entry->record;
	struct heap_context context = {stack_of(b, record), record->counts, record->ncounts};
	struct heap_function *owner = stated_owner(b, record);

	if (entry->times > 1) {
		uint64_t *numbers =
		    arena_copy(&b->heap->arena, record->counts, record->ncounts * sizeof *numbers);

		if (!block_scale(numbers, record->ncounts, (struct ratio){entry->times, 1}))
			warn_recurring(&b->overflows, "%.*s: counter overflow",
				       SPAN_BRIEF(record->name));
		context.numbers = numbers;
	}
	if (!record_field(record, TAG_NO_CALLS))
		*ARRAY_PUSH(b->implying) = context.stack;
	if (owner)
		*ARRAY_PUSH(owner->contexts) = context;
	for (const struct heap_stack *s = context.stack; s && !owner; s = heap_inliner(s)) {
		struct heap_function *function = heap_list(b->heap, s->frame->function);

		*ARRAY_PUSH(function->contexts) = context;
	}
}

/*
 * Makes the call site of a record. Inputs may have listed a callee at different positions, so
 * repeated callees are dropped.
 */
static struct heap_call
call_of(struct heap_builder *b, const struct record *record)
{
	const struct field *fields;
	const uint32_t count = fields_with(record, TAG_CALLEE, &fields);
	struct heap_call call = {
	    stack_of(b, record),
	    arena_array(&b->heap->arena, count, sizeof(struct heap_function *)), 0};
	struct map seen = {0};

	for (uint32_t i = 0; i < count; i++) {
		struct heap_function *callee = heap_function_by_name(b->heap, fields[i].text);

		if (!map_get_id(&seen, callee->id)) {
			map_put_id(&seen, callee->id, callee);
			call.callees[call.callee_count++] = callee;
		}
	}
	map_free(&seen);
	return call;
}

static void
list_call_under(struct heap_builder *b, struct heap_function *owner, struct heap_call call)
{
	heap_list(b->heap, owner);
	*ARRAY_PUSH(owner->calls) = call;
	call_set_add(&b->calls, owner, call.stack);
}

static void
list_call(struct heap_builder *b, const struct record *record)
{
	struct heap_function *owner = stated_owner(b, record);
	const struct heap_call call = call_of(b, record);

	if (owner && call.stack)
		list_call_under(b, owner, call);
	for (const struct heap_stack *s = call.stack; s && !owner; s = s->caller)
		list_call_under(b, s->frame->function, call);
}

static bool
list_implied_call(void *context, struct heap_function *owner, struct heap_stack *call)
{
	struct heap_builder *b = context;

	if (!call_set_has(&b->calls, owner, call))
		list_call_under(b, owner, (struct heap_call){.stack = call});
	return true;
}

/*
 * Checks a name and returns its canonical spelling. The stream's reader has not done so, because it
 * takes the names of variables and files for plain words.
 */
static struct span
checked_name(struct heap_builder *b, struct span word)
{
	struct span name = SPAN("%");

	name_canonical(&b->heap->arena, word, &name, b->error);
	return name;
}

static void
list_datum(struct heap_builder *b, const struct record *record)
{
	const struct field *fields;
	const uint32_t count = fields_with(record, TAG_AT, &fields);
	struct heap_location *locations = arena_array(&b->heap->arena, count, sizeof *locations);

	for (uint32_t i = 0; i < count; i++)
		locations[i] = (struct heap_location){checked_name(b, fields[i].text),
						      place_minor(fields[i].place)};
	*ARRAY_PUSH(b->heap->data) = (struct heap_datum){
	    checked_name(b, record->key), record_value(record, TAG_ACCESSES), locations, count};
}

static void
list_entry(struct heap_builder *b, const struct pending *entry)
{
	if (entry->record->type.kind == KIND_HEAP)
		list_context(b, entry);
	else if (entry->record->type.kind == KIND_HEAP_CALL)
		list_call(b, entry->record);
	else if (entry->record->type.kind == KIND_HEAP_DATA)
		list_datum(b, entry->record);
	else
		*ARRAY_PUSH(b->heap->cold) = checked_name(b, entry->record->key);
}

bool
heap_build(struct heap *heap, const struct profile *profile, struct error *error)
{
	struct heap_builder b = {.heap = heap, .error = error, .overflows.what = "overflows"};

	for (size_t i = 0; i < profile->records.len; i++)
		add_record(&b, profile->records.items[i]);
	sort_keyed(b.entries.items, b.entries.len);
	for (size_t i = 0; i < b.entries.len; i++)
		list_entry(&b, b.entries.items[i].item);
	for (size_t i = 0; i < b.implying.len; i++)
		heap_implied_calls(heap, b.implying.items[i], list_implied_call, &b);
	free(b.implying.items);
	recurring_finish(&b.overflows);
	free(b.entries.items);
	map_free(&b.steps);
	call_set_free(&b.calls);
	return !failed(error);
}
