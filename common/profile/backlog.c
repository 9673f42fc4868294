/* Searches and extends an array that has a backlog. backlog.h explains the method. */
#include "profile/backlog.h"

#include <stdlib.h>

#include "base/sort.h"

/* The length of the last run in a backlog is the lowest bit of the backlog's length. */
static uint32_t
last_run_length(uint32_t backlog)
{
	return backlog & (0 - backlog);
}

static void *
item_at(struct backlogged array, uint32_t index)
{
	return (char *)array.items + index * array.item_size;
}

void *
backlog_find(struct backlogged array, const void *key)
{
	const uint32_t sorted = array.count - array.backlog;
	void *found = bsearch(key, array.items, sorted, array.item_size, array.compare);

	for (uint32_t left = array.backlog; left && !found;) {
		const uint32_t length = last_run_length(left);

		left -= length;
		found = bsearch(key, item_at(array, sorted + left), length, array.item_size,
				array.compare);
	}
	return found;
}

/*
 * The new item and the short runs before it are sorted into one run, like a carry in binary
 * addition.
 */
void
backlog_sort_last(struct backlogged array)
{
	const uint32_t length = last_run_length(array.backlog);

	sort_stable(item_at(array, array.count - length), length, array.item_size, array.compare);
}
