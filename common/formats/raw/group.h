/* The binaries that raw profiles have come from so far, and each one's running sums. */
#ifndef FORMATS_RAW_GROUP_H
#define FORMATS_RAW_GROUP_H

#include <pthread.h>

#include "formats/raw/sums.h"

/* What one thread has added to a group. Each has its own, so adding takes no lock. */
struct lane {
	struct raw_sums sums;
	uint64_t first_input; /* the earliest input that added, and its profile's place in it */
	uint64_t first_part;
	uint64_t last_run; /* tells a process's next module from the next process */
};

struct group {
	struct raw_print print;
	struct raw_layout layout;
	struct map by_address; /* the functions, as the first profile had them */
	struct lane lanes[];
};

struct groups {
	ARRAY(struct group *) list;
	unsigned nlanes;
	bool may_use_threads; /* to read the names of a new binary */

	pthread_mutex_t lock;
	struct map by_print;
	struct name_list names;
	size_t size, budget;
	struct map put_before; /* the prints of groups that are gone */
};

void groups_init(struct groups *groups, unsigned nlanes);
void groups_free(struct groups *groups);

/*
 * The group of a profile, made if need be; any thread may call it. Without an error, NULL means
 * that a new one was needed, that memory is short, and that may_refuse was set.
 */
struct group *groups_find(struct groups *groups, const struct raw_profile *profile,
			  struct raw_print print, bool may_refuse, const struct import *import);

/* The rest are for when no thread is adding. */

/* Sums each group's lanes into its first, and sorts the list by first input. */
void groups_gather(struct groups *groups);

/* Frees the first count groups, whose sums have been put, and any that are empty. */
void groups_drop(struct groups *groups, size_t count);

#endif
