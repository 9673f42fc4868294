/* What becomes of a function that comes in several shapes, as after a change to its source. */
#ifndef PROFILE_SHAPES_H
#define PROFILE_SHAPES_H

#include "base/diag.h"
#include "profile/table.h"

enum shape_policy {
	SHAPES_ALL,	/* keep each shape as a record of its own */
	SHAPES_HOTTEST, /* keep the hottest, for a file that has room for one */
	SHAPES_FIRST,	/* keep the first, as LLVM does */
};

/* Returns the way that a filter prefers, unless it is to do as LLVM does. */
static inline enum shape_policy
shapes_or_first(enum shape_policy preferred)
{
	return like_llvm.keeps_first_shape ? SHAPES_FIRST : preferred;
}

struct shapes {
	enum shape_policy policy;
	struct recurring mismatches;
	struct recurring *overflows; /* shared with the merge */

	/* The checksums kept for the frames of the current function, by key. */
	struct buf function;
	struct map chosen;
	struct arena arena;
};

void shapes_init(struct shapes *shapes, enum shape_policy policy, struct recurring *overflows);

/*
 * Takes the entries of one identity in order of arrival, and identities in canonical order. Warns
 * of a mismatch. Moves those to keep to the front, as they are to be written, and says how many.
 * The arena is that of their table.
 */
size_t shapes_resolve(struct shapes *shapes, struct entry **group, size_t count,
		      struct arena *arena);

/* Also prints the total of the warnings. */
void shapes_free(struct shapes *shapes);

#endif
