#include "heap/scatter.h"

#include "heap/call-set.h"

static void
add_field(struct scatter *s, struct field field)
{
	*ARRAY_PUSH(s->fields) = field;
}

static void
send(struct scatter *s, struct record record)
{
	if (s->ordered && schema_of(record.type)->tags >> TAG_ORDER & 1)
		add_field(s, (struct field){.tag = TAG_ORDER,
					    .place = place_of(s->input, ++s->position)});
	record.fields = s->fields.items;
	record.nfields = (uint32_t)s->fields.len;
	sink_emit(s->sink, &record);
	s->fields.len = 0;
}

void
scatter_context(struct scatter *s, struct span key, const uint64_t *numbers, uint32_t count,
		struct listing listing)
{
	struct span rest = key;
	struct step first = {0};

	/* The sink may scale them. */
	ARRAY_RESERVE(s->numbers, count);
	memcpy(s->numbers.items, numbers, count * sizeof *numbers);
	path_next(&rest, &first);
	if (listing.owner.len)
		add_field(s, (struct field){.tag = TAG_OWNER, .text = listing.owner});
	if (listing.no_calls)
		add_field(s, (struct field){.tag = TAG_NO_CALLS, .value = 1});
	add_field(s, (struct field){.tag = TAG_TIMES, .value = listing.times});
	send(s, (struct record){.name = first.name,
				.type.kind = KIND_HEAP,
				.key = key,
				.heat = saturating_mul(numbers[BLOCK_BYTES], listing.times),
				.counts = s->numbers.items,
				.ncounts = count});
}

void
scatter_call(struct scatter *s, struct span key, struct span owner,
	     struct heap_function *const *callees, size_t callee_count)
{
	add_field(s, (struct field){.tag = TAG_OWNER, .text = owner});
	for (size_t i = 0; i < callee_count; i++)
		add_field(s, (struct field){.tag = TAG_CALLEE,
					    .place = place_of((uint32_t)i, 0),
					    .text = callees[i]->name});
	send(s, fact_record(KIND_HEAP_CALL, key));
}

static void
scatter_data(struct scatter *s, const struct heap *heap)
{
	for (size_t i = 0; i < heap->data.len; i++) {
		const struct heap_datum *datum = &heap->data.items[i];

		add_field(s, (struct field){.tag = TAG_ACCESSES, .value = datum->accesses});
		for (uint32_t j = 0; j < datum->location_count; j++)
			add_field(s, (struct field){.tag = TAG_AT,
						    .place = place_of(j, datum->locations[j].line),
						    .text = datum->locations[j].file});
		send(s, fact_record(KIND_HEAP_DATA, datum->name));
	}
	for (size_t i = 0; i < heap->cold.len; i++)
		send(s, fact_record(KIND_HEAP_COLD, heap->cold.items[i]));
}

/* How often a function lists one context, less the times that records already account for. */
struct tally {
	const struct heap_function *owner;
	const struct heap_context *context;
	size_t left;
};

struct walk {
	struct scatter *scatter;
	struct heap *heap;
	struct tally **first_tallies; /* by the index of the stack; few stacks have more */
	struct map other_tallies;
	struct call_set listed, implied; /* by a function, and by some context's record */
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
	struct probe probe = map_probe(&w->other_tallies, hash);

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

/* Accounts for one listing by each of the context's natural owners, if all have one left. */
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
put_context(struct walk *w, const struct heap_context *context, struct listing listing)
{
	if (listing.times)
		scatter_context(w->scatter, key_of(w, context->stack), context->numbers,
				context->count, listing);
}

static void
put_folded(struct walk *w, const struct heap_function *owner, const struct heap_context *context)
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
	put_context(w, context, listing);
	put_context(w, context, (struct listing){owner->name, listing.no_calls, own->left});
	own->left = 0;
}

static void
put_calls(struct walk *w, const struct heap_function *function)
{
	for (size_t i = 0; i < function->calls.len; i++) {
		const struct heap_call *call = &function->calls.items[i];

		if (call->callee_count || !call_set_has(&w->implied, function, call->stack))
			scatter_call(w->scatter, key_of(w, call->stack), function->name,
				     call->callees, call->callee_count);
	}
	if (!function->contexts.len && !function->calls.len)
		scatter_call(w->scatter, SPAN("."), function->name, NULL, 0);
}

static void
put_in_order(struct walk *w)
{
	for (size_t i = 0; i < w->heap->listed.len; i++) {
		const struct heap_function *function = w->heap->listed.items[i];

		for (size_t j = 0; j < function->contexts.len; j++)
			put_context(w, &function->contexts.items[j],
				    (struct listing){function->name, true, 1});
		put_calls(w, function);
	}
}

/* Only after all the contexts is it known which calls they imply. */
static void
put_without_repeats(struct walk *w)
{
	struct heap_function *const *functions = w->heap->listed.items;
	const size_t count = w->heap->listed.len;

	w->first_tallies = xcalloc(w->heap->stack_count, sizeof(struct tally *));
	for (size_t i = 0; i < count; i++)
		count_entries(w, functions[i]);
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < functions[i]->contexts.len; j++)
			put_folded(w, functions[i], &functions[i]->contexts.items[j]);
	for (size_t i = 0; i < count; i++)
		put_calls(w, functions[i]);
	free(w->first_tallies);
	map_free(&w->other_tallies);
	call_set_free(&w->listed);
	call_set_free(&w->implied);
}

void
scatter_heap(struct scatter *scatter, struct heap *heap)
{
	struct walk w = {.scatter = scatter, .heap = heap};

	if (scatter->ordered)
		put_in_order(&w);
	else
		put_without_repeats(&w);
	scatter_data(scatter, heap);
	buf_free(&w.key);
}

void
scatter_free(struct scatter *scatter)
{
	free(scatter->fields.items);
	free(scatter->numbers.items);
}
