/* From records to a heap profile. */
#ifndef HEAP_GATHER_H
#define HEAP_GATHER_H

#include "heap/heap.h"
#include "profile/profile.h"

/* Fills a zeroed heap, which then points into the finished profile. Free it either way. */
bool heap_gather(struct heap *heap, const struct profile *profile, struct error *error);

#endif
