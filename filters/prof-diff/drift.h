/*
 * Finds the lines and call sites of a line-based sample profile that have drifted.
 *
 * Such a profile has no hashes. It gives each count a line offset from the start of its function,
 * so after an edit the compiler silently applies the count to whatever line now has that offset.
 * The only evidence of an edit is that a newer profile has the same counts or calls at other
 * offsets.
 */
#ifndef PROF_DIFF_DRIFT_H
#define PROF_DIFF_DRIFT_H

#include "changes.h"

/* A line of a function, or one callee on that line, summed over all copies of the function. */
struct spot {
	size_t function; /* the index of its label */
	size_t callee;	 /* the index of its label, or NO_CALLEE for the line itself */
	uint32_t offset;
	bool has_drifted;
	uint64_t count;
};

#define NO_CALLEE SIZE_MAX

/* Start with a zeroed struct. */
struct drift {
	ARRAY(struct spot) spots[SIDES]; /* sorted by function, callee and offset */
};

/* Compares the two profiles of changes, and marks the spots of A that have drifted. */
void drift_find(struct drift *drift, struct changes *changes);

/* Whether the line of a function in A, or the call of callee on it, has drifted. */
bool has_drifted(const struct drift *drift, size_t function, size_t callee, uint64_t place);

void drift_free(struct drift *drift);

#endif
