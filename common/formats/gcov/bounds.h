/*
 * Counts for a function of clang's whose flow does not add up.
 *
 * Most arcs have no counter, and flow.h derives them from the rule that a block is left as often as
 * it is entered. clang's graphs break that rule in two ways. They lack GCC's fake arcs for calls
 * that never return. And where clang splits an arc to make room for a counter, it loses the first
 * half, counter and all. The rule may then send counts through code that never ran. When the result
 * shows that this happened, each count in doubt becomes the least that the counters prove.
 */
#ifndef FORMATS_GCOV_BOUNDS_H
#define FORMATS_GCOV_BOUNDS_H

#include "formats/gcov/flow.h"

/* Call this after flow_solve. It leaves a flow that is consistent as it is. */
void flow_bound(struct flow *flow, const uint64_t *counters);

#endif
