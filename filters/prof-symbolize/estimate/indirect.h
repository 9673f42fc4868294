/* Finds the targets of indirect calls in the call stacks of perf record -g. */
#ifndef PROF_SYMBOLIZE_ESTIMATE_INDIRECT_H
#define PROF_SYMBOLIZE_ESTIMATE_INDIRECT_H

#include "routine.h"

/*
 * Adds to the calls of the routines, whose flows must be known. The map is by function. Returns
 * whether any stack showed an indirect call.
 */
bool add_indirect_calls(struct module *module, const struct map *routines);

#endif
