/* Emits the records of a struct heap. build.c does the reverse. */
#include "heap/emit.h"

#include "heap/call-set.h"

static void
add_field(struct heap_emitter *e, struct field field)
{
	*ARRAY_PUSH(e->fields) = field;
}

static void
emit(struct heap_emitter *e, struct record record)
{
	if (e->ordered && type_allows_tag(record.type, TAG_ORDER))
		add_field(e, (struct field){.tag = TAG_ORDER,
					    .place = place_of(e->input, ++e->position)});
	record.fields = e->fields.items;
	record.nfields = (uint32_t)e->fields.len;
	sink_emit(e->sink, &record);
	e->fields.len = 0;
}

void
heap_emit_context(struct heap_emitter *e, struct span key, const uint64_t *numbers, uint32_t count,
		  struct listing listing)
{
	struct span rest = key;
	struct step first = {0};

	/* Copy the numbers, because the sink may scale them in place. */
	ARRAY_RESERVE(e->numbers, count);
	memcpy(e->numbers.items, numbers, count * sizeof *numbers);
	path_next(&rest, &first);
	if (listing.times > 1 && numbers[BLOCK_BYTES] > UINT64_MAX / listing.times)
		warn_recurring(&e->overflows, "%.*s: counter overflow", SPAN_BRIEF(first.name));
	if (listing.owner.len)
		add_field(e, (struct field){.tag = TAG_OWNER, .text = listing.owner});
	if (listing.no_calls)
		add_field(e, (struct field){.tag = TAG_NO_CALLS, .value = 1});
	add_field(e, (struct field){.tag = TAG_TIMES, .value = listing.times});
	emit(e, (struct record){.name = first.name,
				.type.kind = KIND_HEAP,
				.key = key,
				.heat = saturating_mul(numbers[BLOCK_BYTES], listing.times),
				.counts = e->numbers.items,
				.ncounts = count});
}

void
heap_emit_call(struct heap_emitter *e, struct span key, struct span owner,
	       struct heap_function *const *callees, size_t callee_count)
{
	add_field(e, (struct field){.tag = TAG_OWNER, .text = owner});
	for (size_t i = 0; i < callee_count; i++)
		add_field(e, (struct field){.tag = TAG_CALLEE,
					    .place = place_of((uint32_t)i, 0),
					    .text = callees[i]->name});
	emit(e, fact_record(KIND_HEAP_CALL, key));
}

static void
emit_data(struct heap_emitter *e, const struct heap *heap)
{
	for (size_t i = 0; i < heap->data.len; i++) {
		const struct heap_datum *datum = &heap->data.items[i];

		add_field(e, (struct field){.tag = TAG_ACCESSES, .value = datum->accesses});
		for (uint32_t j = 0; j < datum->location_count; j++)
			add_field(e, (struct field){.tag = TAG_AT,
						    .place = place_of(j, datum->locations[j].line),
						    .text = datum->locations[j].file});
		emit(e, fact_record(KIND_HEAP_DATA, datum->name));
	}
	for (size_t i = 0; i < heap->cold.len; i++)
		emit(e, fact_record(KIND_HEAP_COLD, heap->cold.items[i]));
}

/* How many of a function's listings of one context have not yet been emitted. */
struct tally {
	const struct heap_function *owner;
	const struct heap_context *context;
	size_t left;
};

struct walk {
	struct heap_emitter *emitter;
	struct heap *heap;
	struct tally **first_tallies; /* by the index of the stack; few stacks have more than one */
	struct map other_tallies;
	/* Call sites that the file lists, and those that an emitted context implies. */
	struct call_set listed, implied;
	struct buf key;
};

static struct span
key_of(struct walk *w, const struct heap_stack *stack)
{
	for (w->key.len = 0; stack; stack = stack->caller)
		path_push(&w->key,
			  (struct step){stack->frame->inlined ? '~' : '^', stack->frame->place,
					stack->frame->function->name});
	return path_key(&w->key);
}

static struct span
number_bytes(const struct heap_context *context)
{
	return (struct span){(const char *)context->numbers, context->count * sizeof(uint64_t)};
}

static bool
is_tally_of(const struct tally *tally, const struct heap_function *owner,
	    const struct heap_context *context)
{
	return tally->owner == owner && tally->context->stack == context->stack &&
	       span_equal(number_bytes(tally->context), number_bytes(context));
}

static struct tally *
new_tally(struct walk *w, const struct heap_function *owner, const struct heap_context *context)
{
	const struct tally tally = {owner, context, 0};

	return arena_copy(&w->heap->arena, &tally, sizeof tally);
}

static struct tally *
tally_of(struct walk *w, const struct heap_function *owner, const struct heap_context *context)
{
	struct tally **first = &w->first_tallies[context->stack->index], *tally;

	if (!*first)
		*first = new_tally(w, owner, context);
	if (is_tally_of(*first, owner, context))
		return *first;

	const uint64_t hash =
	    hash_span(hash_id(heap_listing_id(owner, context->stack)), number_bytes(context));
	struct map_probe probe = map_probe(&w->other_tallies, hash);

	while ((tally = map_next(&w->other_tallies, &probe)))
		if (is_tally_of(tally, owner, context))
			return tally;
	tally = new_tally(w, owner, context);
	map_insert(&w->other_tallies, hash, tally);
	return tally;
}

static void
count_entries(struct walk *w, const struct heap_function *function)
{
	for (size_t i = 0; i < function->contexts.len; i++)
		tally_of(w, function, &function->contexts.items[i])->left++;
	for (size_t i = 0; i < function->calls.len; i++)
		call_set_add(&w->listed, function, function->calls.items[i].stack);
}

/*
 * A context is normally listed by the function of its innermost frame and by each function that
 * this is inlined into. If all of these have a listing left, takes one from each and returns true.
 * Otherwise it changes nothing.
 */
static bool
take_from_all_owners(struct walk *w, const struct heap_context *context)
{
	const struct heap_stack *stack = context->stack;

	for (; stack; stack = heap_inliner(stack)) {
		struct tally *tally = tally_of(w, stack->frame->function, context);

		if (!tally->left)
			break;
		tally->left--;
	}
	for (const struct heap_stack *s = context->stack; stack && s != stack; s = s->caller)
		tally_of(w, s->frame->function, context)->left++;
	return !stack;
}

static bool
is_in_set(void *set, struct heap_function *owner, struct heap_stack *call)
{
	return call_set_has(set, owner, call);
}

static bool
add_to_set(void *set, struct heap_function *owner, struct heap_stack *call)
{
	call_set_add(set, owner, call);
	return true;
}

static void
emit_listing(struct walk *w, const struct heap_context *context, struct listing listing)
{
	if (listing.times)
		heap_emit_context(w->emitter, key_of(w, context->stack), context->numbers,
				  context->count, listing);
}

/* Emits one record for the normal listings of a context, and one for any more by this owner. */
static void
emit_combined(struct walk *w, const struct heap_function *owner, const struct heap_context *context)
{
	struct tally *own = tally_of(w, owner, context);
	struct listing listing = {0};

	if (!own->left)
		return;
	listing.no_calls = !heap_implied_calls(w->heap, context->stack, is_in_set, &w->listed);
	if (!listing.no_calls)
		heap_implied_calls(w->heap, context->stack, add_to_set, &w->implied);
	while (take_from_all_owners(w, context))
		listing.times++;
	emit_listing(w, context, listing);
	emit_listing(w, context, (struct listing){owner->name, listing.no_calls, own->left});
	own->left = 0;
}

static void
emit_calls(struct walk *w, const struct heap_function *function)
{
	for (size_t i = 0; i < function->calls.len; i++) {
		const struct heap_call *call = &function->calls.items[i];

		if (call->callee_count || !call_set_has(&w->implied, function, call->stack))
			heap_emit_call(w->emitter, key_of(w, call->stack), function->name,
				       call->callees, call->callee_count);
	}
	if (!function->contexts.len && !function->calls.len)
		heap_emit_call(w->emitter, SPAN("."), function->name, NULL, 0);
}

static void
emit_in_order(struct walk *w)
{
	for (size_t i = 0; i < w->heap->listed.len; i++) {
		const struct heap_function *function = w->heap->listed.items[i];

		for (size_t j = 0; j < function->contexts.len; j++)
			emit_listing(w, &function->contexts.items[j],
				     (struct listing){function->name, true, 1});
		emit_calls(w, function);
	}
}

/* Emits the contexts first, because a call site that they imply needs no record of its own. */
static void
emit_without_repeats(struct walk *w)
{
	struct heap_function *const *functions = w->heap->listed.items;
	const size_t count = w->heap->listed.len;

	w->first_tallies = xcalloc(w->heap->stack_count, sizeof(struct tally *));
	for (size_t i = 0; i < count; i++)
		count_entries(w, functions[i]);
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < functions[i]->contexts.len; j++)
			emit_combined(w, functions[i], &functions[i]->contexts.items[j]);
	for (size_t i = 0; i < count; i++)
		emit_calls(w, functions[i]);
	free(w->first_tallies);
	map_free(&w->other_tallies);
	call_set_free(&w->listed);
	call_set_free(&w->implied);
}

void
heap_emit_all(struct heap_emitter *emitter, struct heap *heap)
{
	struct walk w = {.emitter = emitter, .heap = heap};

	if (emitter->ordered)
		emit_in_order(&w);
	else
		emit_without_repeats(&w);
	emit_data(emitter, heap);
	buf_free(&w.key);
}

void
heap_emitter_finish(struct heap_emitter *emitter)
{
	recurring_finish(&emitter->overflows);
	free(emitter->fields.items);
	free(emitter->numbers.items);
}
