/*
 * Changes the nesting of a sample profile: contexts, inline trees, or flat functions. Each function
 * adds to new trees, which start zeroed but for one_shape, and which borrow the names of the old.
 */
#ifndef SAMPLES_NESTING_H
#define SAMPLES_NESTING_H

#include "samples/tree.h"

/* Sums the contexts of each function. Their inlinees stay inlined. */
void trees_drop_contexts(struct trees *functions, const struct trees *from);

/*
 * A root for each function, and no inlinees: each is added to its own root, and leaves a call.
 * LLVM's way counts again an inlinee that is ATTR_ALSO_IN_BASE, and leaves those of contexts alone.
 */
void trees_flatten(struct trees *flat, const struct trees *from);

/*
 * Inlines each context into that of its caller, or adds it to the function's own root if the caller
 * has none. merged_base does the latter in any case. The old trees are used up.
 */
void trees_nest(struct trees *nested, struct trees *contexts, bool merged_base);

#endif
