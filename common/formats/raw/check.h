/*
 * Checks raw profiles, and keeps their counts pending in a worker. A profile goes through these
 * steps, whether it comes alone (read.c) or among many files (presum/):
 *
 *	header		locates its sections, of which ranges reads those that are needed
 *	fingerprint	tells which binary wrote it, and binary-sum finds that binary's sums
 *	layout		decodes the functions and names, only for the first profile of a binary
 *	counter-blocks	copies out its nonzero counters
 *	values, targets	check its value data, and turn addresses into names
 *	commit		adds it to the sums, and emit later makes records of those
 */
#ifndef FORMATS_RAW_CHECK_H
#define FORMATS_RAW_CHECK_H

#include "formats/raw/worker.h"

/*
 * Checks all that is left of the worker's input. With CHECK_DONE, its profiles are pending. If the
 * worker may seek, the names of a profile that has a build id are read only for a new binary.
 */
enum check_result check_all_profiles(struct raw_worker *worker, bool may_refuse);

/* The first half of a check: reads the next header, and finds or makes its binary's sum. */
enum check_result identify_next_profile(struct raw_worker *worker, bool may_refuse,
					struct pending_profile *pending);

/* The second half: checks the profile's counters and values, and makes it pending. */
bool check_profile(struct raw_worker *worker, struct pending_profile *pending);

#endif
