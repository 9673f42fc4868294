/*
 * Chains of calls. Equal chains from one set are one object, so they compare and hash by address,
 * and what is worked out for a chain is worked out once.
 */
#ifndef PROF_SYMBOLIZE_CHAIN_H
#define PROF_SYMBOLIZE_CHAIN_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/map.h"

/* The innermost call of a chain. The empty chain has depth 0, and no outer chain. */
struct chain {
	struct chain *outer;
	/* What makes the call: a pooled name and a place in it, or an instruction and 0. */
	void *caller;
	uint64_t place;
	uint32_t depth;
	bool is_recursive;	 /* some sequence of calls comes twice in a row */
	struct chain *shortened; /* the result of chain_shorten, once it is known */
	void *note;		 /* for the owner of the set; it starts as NULL */
};

/* Set max_depth, and zero the rest. */
struct chains {
	struct chain empty;
	uint32_t max_depth; /* of a shortened chain */
	struct map index;
	ARRAY(struct chain *) listed;
	struct arena arena;
};

/* Returns the chain that has one more call, or NULL if chain_push has never made it. */
struct chain *chain_find(const struct chains *chains, const struct chain *outer, const void *caller,
			 uint64_t place);
struct chain *chain_push(struct chains *chains, struct chain *outer, void *caller, uint64_t place);

/*
 * Keeps one of each sequence of calls that is repeated in a row, taking short sequences first, so
 * that the depth of a recursion does not matter. Of the rest, it keeps the innermost max_depth.
 */
struct chain *chain_shorten(struct chains *chains, struct chain *chain);

/*
 * Returns the note of a chain. If there is none, make is called for each outer chain that lacks
 * one, from the outermost in, and then for this one. The empty chain must have a note.
 */
typedef void *note_maker(void *context, const struct chain *chain);
void *chain_note(struct chains *chains, struct chain *chain, note_maker *make, void *context);

void chains_free(struct chains *chains);

#endif
