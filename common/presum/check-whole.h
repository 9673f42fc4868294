/*
 * Checks raw profiles that the source's window holds whole. This works for every raw file, and is
 * how a new binary's layout is built.
 */
#ifndef PRESUM_CHECK_WHOLE_H
#define PRESUM_CHECK_WHOLE_H

#include "presum/worker.h"

/* Checks the next profile of the input. With CHECK_MORE, it is now pending in the worker. */
enum check_result check_next_profile(struct presum_worker *worker, const struct import *import,
				     bool may_refuse);

/* The first half of check_next_profile: reads the profile, and finds or makes its binary's sum. */
enum check_result identify_next_profile(struct presum_worker *worker, const struct import *import,
					bool may_refuse, struct pending_profile *pending);

/* The second half: checks the profile's counters and values, and makes it pending. */
bool check_profile(struct presum_worker *worker, const struct import *import,
		   struct pending_profile *pending);

#endif
