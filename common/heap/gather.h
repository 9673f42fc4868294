/* From records to a heap profile. */
#ifndef HEAP_GATHER_H
#define HEAP_GATHER_H

#include "heap/heap.h"
#include "profile/profile.h"

/* A block that occurs more often is listed once with its sums multiplied, to keep files small. */
enum { HEAP_MOST_COPIES = 16 };

/* Fills a zeroed heap, which then points into the finished profile. Free it either way. */
bool heap_gather(struct heap *heap, const struct profile *profile, struct error *error);

#endif
