/*
 * Puts trees in the canonical order of the stream, which is the order of their lines' bytes,
 * without spelling out the lines to sort them.
 */
#ifndef SAMPLES_CANONICAL_H
#define SAMPLES_CANONICAL_H

#include "samples/emit.h"

/* Sorts the roots by name, and then by the text of their callers. */
void trees_sort_roots(struct trees *trees);

/* Whether a root comes strictly before one with this pooled name and these callers. */
bool root_precedes(const struct frame *root, struct span name, struct callers callers);

/* Returns how many roots, from the first on, have the name of the first. */
size_t count_namesakes(struct frame *const *roots, size_t count);

/*
 * Emits the trees of count sorted roots in canonical order, with their fields in canonical order
 * too. No two frames may differ only in their checksums.
 */
void trees_emit_canonical(struct tree_writer *writer, struct frame *const *roots, size_t count);

#endif
