/*
 * Finds the functions and vtables that the addresses in value data stand for. An address means
 * something only in its own run, where it may lie in any module of the process.
 */
#ifndef FORMATS_RAW_TARGETS_H
#define FORMATS_RAW_TARGETS_H

#include "formats/raw/worker.h"

/* Notes where the profile's functions and vtables lay in its run. */
bool targets_locate(struct raw_worker *worker, struct pending_profile *pending);

/*
 * Replaces the address of a call target or a vtable by its MD5 and its name. If the profile has
 * nothing at that address, the MD5 is 0 and the result is false.
 */
bool targets_name(const struct raw_worker *worker, const struct pending_profile *pending,
		  struct value *value);

/* Names each of the worker's foreign targets that lies in another module of the same run. */
void targets_name_foreign(struct raw_worker *worker);

#endif
