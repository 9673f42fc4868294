/* Removing what is cold from trees. A count is cold if it is below the threshold. */
#ifndef SAMPLES_TRIM_H
#define SAMPLES_TRIM_H

#include "samples/tree.h"

/*
 * Adds each cold context to the one that has only its innermost frames, at most depth of them.
 * With drop, a sum that is still cold is kept only if it joins a context that was not.
 */
void trees_fold_cold(struct trees *trees, uint64_t threshold, uint64_t depth, bool drop);

/* Drops whole functions or contexts. */
void trees_drop_cold(struct trees *trees, uint64_t threshold);

/* Their totals are taken from those of the frames above them. */
void trees_drop_cold_inlinees(struct trees *trees, uint64_t threshold);

/* The samples of their lines stay. */
void trees_drop_cold_calls(struct trees *trees, uint64_t threshold);

/* Removes the initialisers of variables, since many different functions share their names. */
void trees_drop_initialisers(struct trees *trees);

#endif
