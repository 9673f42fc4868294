/*
 * One thread's profiles that are checked but not yet added, which are called pending. All the
 * profiles of a file are checked before any is added, so that a bad file contributes nothing. A run
 * is one process, which writes a profile for each of its instrumented modules.
 */
#ifndef FORMATS_RAW_WORKER_H
#define FORMATS_RAW_WORKER_H

#include "base/sort.h"
#include "formats/raw/binary-sum.h"

/* The most modules in one run. The limit keeps the search for a call's target short. */
enum { MOST_MODULES = 4096 };

enum check_result {
	CHECK_MORE,	/* one more profile is pending, and others may follow */
	CHECK_DONE,	/* the input has ended, and all of it was sound */
	CHECK_NO_ROOM,	/* emit and drop the sums, and then try again */
	CHECK_DECLINED, /* the input may be sound, but must be read another way */
	CHECK_FAILED,
};

struct vtable {
	uint64_t id, address, size;
};

/* A call target or a vtable that lies outside the module whose profile mentions it. */
struct foreign_target {
	uint64_t address;
	size_t value; /* its index among the worker's values */
};

/* When a function of a temporal profile was first called. */
struct first_call {
	struct span name;
	uint64_t time;
};

/* The lengths of a worker's lists. A profile's items lie between its lengths and the last one's. */
struct list_ends {
	size_t blocks, bitmaps, values, first_calls;
};

struct pending_profile {
	struct raw_profile profile; /* its bytes last only until another range is read */
	struct binary_sum *binary;
	struct fingerprint fingerprint;
	uint64_t counter_bits; /* the bitwise OR of its counters */
	bool ends_before_values;
	struct list_ends ends;

	const struct map *functions;   /* by their addresses in this run, less fingerprint.base */
	struct address_range code;     /* of those functions */
	size_t first_vtable, nvtables; /* in the worker's list, sorted by address */
};

/* Starts zeroed, except for the first three members. */
struct raw_worker {
	struct binary_set *binaries;
	unsigned thread;    /* which of each binary's shares is this worker's */
	bool is_continuous; /* the profiles are of continuous mode, which writes no values */

	/* The input. */
	struct ranges ranges;
	uint64_t next; /* the offset of the first byte that is not yet checked */

	/* The pending profiles and their data. */
	ARRAY(struct pending_profile) pending;
	counter_block_list counter_blocks;
	struct buf bitmaps;
	ARRAY(struct raw_value) values;
	ARRAY(struct first_call) first_calls;
	ARRAY(struct vtable) vtables;
	ARRAY(struct foreign_target) foreign_targets;
	ARRAY(struct map *) moved_targets; /* owns the maps that are not a binary's own */

	/* Working space. */
	value_list function_values; /* of the function that is being checked */
	struct map have_values;	    /* the current profile's functions whose values were taken */
	uint64_t search;	    /* counts the searches for foreign targets */
	struct fingerprint refused; /* of the last profile that there was no room for */

	/* The temporal trace of the current run. */
	uint64_t run; /* counts the runs that have ended */
	ARRAY(struct first_call) trace;
};

/* Starts on an open input. With may_seek, it need not be held in memory, or even read, whole. */
void worker_start(struct raw_worker *worker, const struct import *import, bool may_seek);

/* Whether one of the first count pending profiles is of this binary. */
bool worker_holds(const struct raw_worker *worker, size_t count, const struct binary_sum *binary);

/* Appends function_values to the worker's values, as those of a function of the layout. */
void worker_keep_values(struct raw_worker *worker, uint32_t function);

/* Makes a profile pending. Its data is all that the lists have gained since the last one. */
void worker_push(struct raw_worker *worker, struct pending_profile *pending);

/* Forgets the pending profiles. */
void worker_clear(struct raw_worker *worker);

/* Also frees its largest buffers. It can still be used. */
void worker_shrink(struct raw_worker *worker);

void worker_free(struct raw_worker *worker);

/* Reads all of a profile up to its value data into its bytes, or as much as the input has. */
void worker_hold(struct raw_worker *worker, struct raw_profile *profile);

#endif
