/* The binaries that raw profiles have come from so far, and each one's running sums. */
#ifndef PRESUM_GROUP_H
#define PRESUM_GROUP_H

#include <pthread.h>
#include <stdatomic.h>

#include "presum/fingerprint.h"
#include "presum/sums.h"

/* What one thread has added to a group. Each has its own, so adding takes no lock. */
struct lane {
	struct raw_sums sums;
	uint64_t first_input; /* the earliest input that added, and its profile's place in it */
	uint64_t first_part;
	uint64_t last_input;
	uint64_t last_run;    /* tells a process's next module from the next process */
	uint64_t last_search; /* does the same while strays are named */
};

struct group {
	struct fingerprint print;
	struct raw_layout layout;
	struct map targets; /* the functions, by what the first profile's calls knew them by */
	atomic_bool has_moving_targets; /* and some later profile's did not */
	struct address_range code;	/* of the targets, in the first profile */
	atomic_bool has_lacked_values;
	struct lane lanes[];
};

struct groups {
	ARRAY(struct group *) list;
	unsigned nlanes;
	bool may_use_threads; /* to read the names of a new binary */

	pthread_mutex_t lock;
	struct map by_print, by_outline;
	struct name_list names;
	size_t size, budget;
	struct map put_before;	     /* the prints of groups that are gone */
	atomic_bool are_interleaved; /* one of those has been wanted again */
};

void groups_init(struct groups *groups, unsigned nlanes);
void groups_free(struct groups *groups);

/* Fills the layout and the targets of a new group, or sets an error. */
struct group_maker {
	bool (*fill)(struct group *group, void *context);
	void *context;
};

/*
 * The group of a profile, made if need be and if there is a maker; any thread may call it. With
 * may_refuse, none is made while memory is short.
 */
struct group *groups_find(struct groups *groups, struct fingerprint print, bool may_refuse,
			  struct group_maker maker);

/* Whether a new group would be refused. */
bool groups_are_full(struct groups *groups);

/* Whether a profile is sure to be refused. The layout of its print may be 0, if it is unknown. */
bool groups_would_refuse(struct groups *groups, struct fingerprint print);

/* A group that has this outline, or NULL. */
const struct group *groups_guess(struct groups *groups, uint64_t outline);

/* The rest are for when no thread is adding. */

/* Sums each group's lanes into its first, and sorts the list by first input. */
void groups_gather(struct groups *groups);

/* Frees the first count groups, whose sums have been put, and any that are empty. */
void groups_drop(struct groups *groups, size_t count);

#endif
