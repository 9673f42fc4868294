/* The binaries that profiles have come from so far, each with its layout and running sums. */
#ifndef FORMATS_RAW_BINARY_SUM_H
#define FORMATS_RAW_BINARY_SUM_H

#include <pthread.h>
#include <stdatomic.h>

#include "formats/raw/fingerprint.h"
#include "formats/raw/sums.h"

/* What one thread has added for one binary. Each thread has its own, so adding takes no lock. */
struct thread_sum {
	struct raw_sums sums;
	uint64_t first_input, last_input; /* the range of the inputs that were added */
	uint64_t first_offset;		  /* of the profile within the first input */
	uint64_t last_run;    /* 1 + the worker's run when a profile was last added, or 0 */
	uint64_t last_search; /* the last search for foreign targets that met this binary */
};

struct binary_sum {
	struct fingerprint fingerprint; /* of its first profile */
	struct raw_layout layout;
	struct map targets; /* its functions by relative address, or by MD5 for indexed files */
	struct address_range code;     /* of those functions, in the first profile */
	atomic_bool has_lacked_values; /* the warning about that has been given */
	bool was_emitted;	       /* and then emptied, by presum_empty_emitted */
	struct thread_sum shares[];    /* one for each thread */
};

struct binary_set {
	ARRAY(struct binary_sum *) list;
	unsigned nthreads;

	pthread_mutex_t lock; /* guards the list, and what follows */
	struct map by_layout, by_header_hash, by_records;
	struct name_list names;	   /* shared, since binaries that link one library have its names */
	size_t size, budget;	   /* in bytes, without the names */
	struct map emitted_before; /* the layout hashes of the binaries that were dropped */
	atomic_bool are_interleaved; /* a binary that was dropped has appeared again */
};

void binary_set_init(struct binary_set *binaries, unsigned nthreads);
void binary_set_free(struct binary_set *binaries);

/* Fills the layout and the targets of a new binary, or sets an error. */
struct binary_maker {
	bool (*fill)(struct binary_sum *binary, void *context);
	void *context;
};

/*
 * Returns the sum of the binary that has this fingerprint, or NULL. If there is none yet and
 * maker.fill is set, it makes one, unless may_refuse is set and the set is full. Any thread may
 * call this and the next four.
 */
struct binary_sum *binary_set_find(struct binary_set *binaries, struct fingerprint fingerprint,
				   bool may_refuse, struct binary_maker maker);

/* Whether the set is over its budget, so that a new binary would be refused. */
bool binary_set_is_full(struct binary_set *binaries);

/* Whether a profile is sure to be refused. Its layout hash may be 0, if that is not known. */
bool binary_set_would_refuse(struct binary_set *binaries, struct fingerprint fingerprint);

/* Whether some binary has this header hash. */
bool binary_set_has_header(struct binary_set *binaries, uint64_t header_hash);

/* Returns a binary that has this hash of its records, and a name for each, or NULL. */
struct binary_sum *binary_set_find_records(struct binary_set *binaries, uint64_t records);

/* The remaining functions may be called only while no thread is adding. */

/* Adds each binary's shares into its first share, and sorts the list by first input. */
void binary_set_gather(struct binary_set *binaries);

/* Frees the first count binaries, whose sums have been emitted, and any that have no profile. */
void binary_set_drop(struct binary_set *binaries, size_t count);

#endif
