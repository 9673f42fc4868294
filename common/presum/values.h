/* Checks the value data of a raw profile: call targets, sizes of memory operations, vtables. */
#ifndef PRESUM_VALUES_H
#define PRESUM_VALUES_H

#include "presum/worker.h"

/*
 * Appends the profile's values to the worker's, with their targets named, and moves the worker's
 * end past the profile.
 */
bool check_values(struct presum_worker *worker, struct pending_profile *pending,
		  const struct import *import);

#endif
