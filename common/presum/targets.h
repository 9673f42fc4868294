/*
 * Finds the functions and vtables that the addresses in value data stand for. An address means
 * something only in its own run, where it may lie in any module of the process.
 */
#ifndef PRESUM_TARGETS_H
#define PRESUM_TARGETS_H

#include "presum/worker.h"

/*
 * Whether a profile's functions lie at other distances from each other than in the binary's first
 * profile. That happens when another module overrides some of them.
 */
static inline bool
targets_have_moved(const struct binary_sum *binary, struct fingerprint fingerprint)
{
	return fingerprint.addresses != binary->fingerprint.addresses;
}

/*
 * Notes where the profile's functions and vtables lay in its run. The function records need to be
 * in memory only if the targets have moved.
 */
void targets_locate(struct presum_worker *worker, struct pending_profile *pending);

/*
 * Replaces the address of a call target or a vtable by its MD5 and its name. If the profile has
 * nothing at that address, the MD5 is 0 and the result is false.
 */
bool targets_name(const struct presum_worker *worker, const struct pending_profile *pending,
		  struct value *value);

/* Names each of the worker's foreign targets that lies in another module of the same run. */
void targets_name_foreign(struct presum_worker *worker);

#endif
