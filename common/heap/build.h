/* Builds a struct heap, which the writers of heap files need, from a profile's records. */
#ifndef HEAP_BUILD_H
#define HEAP_BUILD_H

#include "heap/heap.h"
#include "profile/profile.h"

/*
 * A context that occurs more often than this is listed once, with its sums multiplied, to keep
 * files small.
 */
enum { HEAP_MOST_COPIES = 16 };

/*
 * Fills a zeroed heap from a finished profile, which must outlive it. Free the heap even if this
 * fails.
 */
bool heap_build(struct heap *heap, const struct profile *profile, struct error *error);

#endif
