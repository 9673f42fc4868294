/* Sorting that is stable, so that output does not depend on the C library's qsort. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/span.h"

/* As qsort, but equal items keep their order. */
void sort_stable(void *items, size_t count, size_t size,
		 int (*compare)(const void *, const void *));

struct keyed {
	uint64_t key;
	void *item;
};

/* By rising key, in linear time. Store ~key for a falling order. */
void sort_keyed(struct keyed *items, size_t count);

/*
 * Sorts pointers to structs whose first member is a struct span, by that text. It is made for
 * long common prefixes, as mangled names and inline paths have.
 */
void sort_by_text(void **items, size_t count);

#endif
