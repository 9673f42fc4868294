/* Estimates how often each instruction ran, from the samples of a timer. */
#ifndef PROF_SYMBOLIZE_ESTIMATE_H
#define PROF_SYMBOLIZE_ESTIMATE_H

#include "../module.h"

/*
 * From the module's samples and stacks, sets its shortfall and the counts and has_run of its
 * functions, and adds a branch for each call.
 */
void estimate_counts(struct module *module);

#endif
