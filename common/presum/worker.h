/*
 * One thread's profiles that are checked but not yet added, which are called pending. All the
 * profiles of a file are checked before any is added, so that a bad file contributes nothing. A run
 * is one process, which writes a profile for each of its instrumented modules.
 */
#ifndef PRESUM_WORKER_H
#define PRESUM_WORKER_H

#include "base/sort.h"
#include "presum/binary-sum.h"

/* The most modules in one run. The limit keeps the search for a call's target short. */
enum { MOST_MODULES = 4096 };

/* The size past which a file's runs are added one at a time, so as not to hold all of it. */
enum { MOST_HELD_BYTES = 64 << 20 };

enum check_result {
	CHECK_MORE,	  /* one more profile is pending, and others may follow */
	CHECK_DONE,	  /* the input has ended, and all of it was sound */
	CHECK_NO_ROOM,	  /* emit and drop the sums, and then try again */
	CHECK_NEW_BINARY, /* a check in chunks has met a layout that it does not know */
	CHECK_DECLINED,	  /* the input may be sound, but must be read another way */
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

struct pending_profile {
	struct raw_profile profile; /* its bytes are in the source's window, unless it is sparse */
	size_t start;		    /* of those bytes, in the window */
	struct binary_sum *binary;
	struct fingerprint fingerprint;
	uint64_t counter_bits; /* the bitwise OR of its counters */
	bool is_sparse; /* it was checked in chunks, and its counters are in the worker's blocks */
	bool ends_before_values;
	size_t values_end, blocks_end, bitmaps_end; /* where its items end in the worker's lists */

	const struct map *functions;   /* by their addresses in this run, less fingerprint.base */
	struct address_range code;     /* of those functions */
	size_t first_vtable, nvtables; /* in the worker's list, sorted by address */
};

/* Starts zeroed, except for the first three members. */
struct presum_worker {
	struct binary_set *binaries;
	unsigned thread;    /* which of each binary's shares is this worker's */
	bool is_continuous; /* the profiles are of continuous mode, which writes no values */

	/* The pending profiles and their data. */
	ARRAY(struct pending_profile) pending;
	size_t end; /* of the last of them, in the source's window */
	counter_block_list counter_blocks;
	struct buf bitmaps;
	ARRAY(struct raw_value) values;
	ARRAY(struct vtable) vtables;
	ARRAY(struct foreign_target) foreign_targets;
	ARRAY(struct map *) moved_targets; /* owns the maps that are not a binary's own */

	/* Working space. */
	value_list function_values; /* of the function that is being checked */
	struct map have_values;	    /* the current profile's functions whose values were taken */
	uint64_t search;	    /* counts the searches for foreign targets */
	struct fingerprint refused; /* of the last profile that there was no room for */

	/* The temporal trace of the current run. */
	uint64_t run;			 /* counts the runs that have ended */
	ARRAY(struct keyed) first_calls; /* names, keyed by time */
	struct arena called_names; /* copies, since a later salvage may clear a function's name */
};

/* Skips the zeros between profiles, and returns whether another profile follows. */
bool worker_find_next(struct presum_worker *worker, const struct import *import);

/* Whether a pending profile is of this binary. */
bool worker_holds(const struct presum_worker *worker, const struct binary_sum *binary);

/* Whether the input is past MOST_HELD_BYTES, and its last profile repeats an earlier binary. */
bool worker_holds_many_runs(const struct presum_worker *worker, const struct import *import);

/* Appends function_values to the worker's values, as those of a function of the layout. */
void worker_keep_values(struct presum_worker *worker, uint32_t function);

/* Makes a sparse profile pending. Its data is all that the lists have gained since the last. */
void worker_push_sparse(struct presum_worker *worker, struct pending_profile pending);

/* Forgets the pending profiles. */
void worker_clear(struct presum_worker *worker);

void worker_free(struct presum_worker *worker);

/* Whether the profile can make an indirect call or be the target of one. */
static inline bool
pending_has_addresses(const struct pending_profile *pending)
{
	return pending->fingerprint.base || pending->nvtables ||
	       pending->binary->layout.with_values.len;
}

/* Reads until the window holds size bytes of the profile, or all that the input has. */
static inline bool
pending_extend(struct pending_profile *pending, uint64_t size, const struct import *import)
{
	if (size <= pending->profile.bytes.len)
		return true;

	const bool ok =
	    source_fill(import->source, saturating_add(pending->start, size), import->error);

	pending->profile.bytes = span_after(import->source->bytes, pending->start);
	return ok;
}

#endif
