/*
 * Lets a long sorted array take new items one at a time, in any order. To insert each in its place
 * would take quadratic time, so new items wait at the end of the array, in a backlog.
 *
 * The backlog is a series of sorted runs, one for each bit that is set in its length, longest
 * first. An item can therefore still be found by binary search, and no item is there twice.
 * Sorting the whole array ends the backlog.
 */
#ifndef PROFILE_BACKLOG_H
#define PROFILE_BACKLOG_H

#include <stddef.h>
#include <stdint.h>

/* A view of such an array. */
struct backlogged {
	void *items;
	uint32_t count;	  /* of all items */
	uint32_t backlog; /* how many of those, at the end, are waiting */
	size_t item_size;
	int (*compare)(const void *, const void *);
};

/* Returns the item that compares equal to the key, or NULL. */
void *backlog_find(struct backlogged array, const void *key);

/* Call this after each item that is appended, with both counts already raised. */
void backlog_sort_last(struct backlogged array);

#endif
