/* --fail-stale and --fail-lost: the limits that make prof-diff exit with 1. */
#ifndef PROF_DIFF_GATES_H
#define PROF_DIFF_GATES_H

#include "changes.h"

/* Each is a percentage of A's weight. Its denominator is 0 if the option was not given. */
struct gates {
	struct ratio max_stale, max_lost;
};

/*
 * Returns whether the profiles pass, and says why if they do not. reported is the comparison of
 * the given family and round. For --fail-lost, losses_find must have been run on it.
 */
bool gates_pass(const struct gates *gates, const struct profile pair[SIDES],
		const struct changes *reported, enum family family, enum round round);

#endif
