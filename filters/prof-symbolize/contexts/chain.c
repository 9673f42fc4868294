/* Keeps each chain of calls once, and takes recursion out of it. */
#include "chain.h"

static uint64_t
hash_call(const struct chain *outer, const void *caller, uint64_t place)
{
	return hash_pair((uintptr_t)outer + (place << 24 | place >> 40), (uintptr_t)caller);
}

struct chain *
chain_find(const struct chains *chains, const struct chain *outer, const void *caller,
	   uint64_t place)
{
	struct map_probe probe = map_probe(&chains->index, hash_call(outer, caller, place));
	struct chain *chain;

	while ((chain = map_next(&chains->index, &probe)))
		if (chain->outer == outer && chain->caller == caller && chain->place == place)
			break;
	return chain;
}

static bool
same_call(const struct chain *a, const struct chain *b)
{
	return a->caller == b->caller && a->place == b->place;
}

/* Whether the innermost calls repeat those just outside them. */
static bool
ends_in_repeat(const struct chain *chain)
{
	for (const struct chain *end = chain->outer; 2 * end->depth >= chain->depth;
	     end = end->outer) {
		const struct chain *inner = chain, *outer = end;

		for (; inner != end && same_call(inner, outer); inner = inner->outer)
			outer = outer->outer;
		if (inner == end)
			return true;
	}
	return false;
}

struct chain *
chain_push(struct chains *chains, struct chain *outer, void *caller, uint64_t place)
{
	struct chain *chain = chain_find(chains, outer, caller, place);

	if (chain)
		return chain;
	chain = arena_alloc(&chains->arena, sizeof *chain);
	*chain = (struct chain){
	    .outer = outer, .caller = caller, .place = place, .depth = outer->depth + 1};
	chain->is_recursive = outer->is_recursive || ends_in_repeat(chain);
	map_insert(&chains->index, hash_call(outer, caller, place), chain);
	return chain;
}

/*
 * Drops each run of length calls that repeats the run before it. Returns how many calls are left.
 */
static size_t
drop_repeats(struct chain **calls, size_t count, size_t length)
{
	size_t kept = length, matching = 0;

	for (size_t i = length; i < count; i++) {
		matching = same_call(calls[i], calls[kept - length]) ? matching + 1 : 0;
		calls[kept++] = calls[i];
		if (matching == length) {
			kept -= length;
			matching = 0;
		}
	}
	return kept;
}

struct chain *
chain_shorten(struct chains *chains, struct chain *chain)
{
	if (!chain->is_recursive && chain->depth <= chains->max_depth)
		return chain;
	if (chain->shortened)
		return chain->shortened;

	size_t count = chain->is_recursive ? chain->depth : chains->max_depth;
	struct chain *result = &chains->empty, *at = chain;

	ARRAY_RESERVE(chains->listed, count);

	struct chain **calls = chains->listed.items;

	for (size_t i = count; i--; at = at->outer)
		calls[i] = at;
	for (size_t length = 1; 2 * length <= count; length++)
		count = drop_repeats(calls, count, length);
	for (size_t i = count - MIN(count, chains->max_depth); i < count; i++)
		result = calls[i]->outer == result
			     ? calls[i]
			     : chain_push(chains, result, calls[i]->caller, calls[i]->place);
	return chain->shortened = result;
}

void *
chain_note(struct chains *chains, struct chain *chain, note_maker *make, void *context)
{
	chains->listed.len = 0;
	for (struct chain *at = chain; !at->note; at = at->outer)
		*ARRAY_PUSH(chains->listed) = at;
	for (size_t i = chains->listed.len; i--;)
		chains->listed.items[i]->note = make(context, chains->listed.items[i]);
	return chain->note;
}

void
chains_free(struct chains *chains)
{
	map_free(&chains->index);
	free(chains->listed.items);
	arena_free(&chains->arena);
}
