/* Checks the value data of a raw profile: call targets, sizes of memory operations, vtables. */
#ifndef FORMATS_RAW_VALUES_H
#define FORMATS_RAW_VALUES_H

#include "formats/raw/worker.h"

/*
 * Appends the profile's values to the worker's, with their targets named, and moves the worker on
 * past the profile.
 */
bool check_values(struct raw_worker *worker, struct pending_profile *pending);

#endif
