/*
 * Counts for a function of clang's that was left by exit, longjmp or an exception.
 *
 * Most arcs have no counter, and flow.h derives them from the rule that a block is left as often as
 * it is entered. GCC keeps that true with a fake arc from each call. clang has no such arcs, so the
 * rule may send the count of a call that never returned through code that never ran. When the
 * result shows that this happened, each count is replaced by the least that the counters prove.
 */
#ifndef FORMATS_GCOV_BOUNDS_H
#define FORMATS_GCOV_BOUNDS_H

#include "formats/gcov/flow.h"

/* Call this after flow_solve. It leaves a flow that is consistent as it is. */
void flow_bound(struct flow *flow, const uint64_t *counters);

#endif
