/* The summary of a sample profile, and the order in which LLVM lists one. */
#ifndef SAMPLES_SUMMARY_H
#define SAMPLES_SUMMARY_H

#include "profile/summary.h"
#include "samples/tree.h"

/* Adds the trees as the compiler would: the contexts of a function are summed first. */
void summary_add_trees(struct summary *summary, const struct trees *trees);

/* Adds each root as a function of its own. */
void summary_add_roots(struct summary *summary, const struct trees *trees);

/* By name, or by the frames of their contexts from the outermost in. Takes struct frame **. */
int compare_contexts(const void *left, const void *right);

/* By falling total, and then as above. */
void trees_sort_hottest(struct trees *trees);

#endif
