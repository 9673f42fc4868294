/*
 * Emits the frames of a sum so that the next stage can still choose among rival shapes: rivals come
 * in their order of arrival, and a #source comment says which file each frame first came from.
 */
#ifndef SAMPLES_ARRIVALS_H
#define SAMPLES_ARRIVALS_H

#include "samples/emit.h"
#include "samples/sum.h"

/* Emits the frames under some of a sum's roots. The comments go to the writer's sink. */
void tree_sum_replay(const struct tree_sum *sum, struct frame *const *roots, size_t count,
		     struct tree_writer *writer);

/*
 * Emits the whole sum, whose roots must not have been sorted, and empties it. It frees memory as it
 * goes, since the next stage of the pipeline needs as much.
 */
void tree_sum_drain(struct tree_sum *sum, struct tree_writer *writer);

#endif
