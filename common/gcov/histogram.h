/*
 * GCC 8 summarises all the arc counters of a program in a histogram, and takes its threshold for
 * hot code from that. Later releases have none.
 */
#ifndef GCOV_HISTOGRAM_H
#define GCOV_HISTOGRAM_H

#include "gcov/value-site.h"

/* The counts 0 to 3 have a bucket each, and each higher power of two has four. */
enum { GCOV_BUCKETS = 252 };

struct gcov_bucket {
	uint32_t counters;   /* how many fall in the bucket */
	uint64_t least, sum; /* of their counts */
};

struct gcov_histogram {
	struct gcov_bucket buckets[GCOV_BUCKETS];
};

/* Reads the histogram of a gcov-file record. */
void gcov_histogram_load(struct gcov_histogram *histogram, const struct record *record);

/* Appends the fields of a histogram. They are not in the order of their tags. */
void gcov_histogram_store(field_list *fields, const struct gcov_histogram *histogram);

/* Puts counters in the bucket of their least count. */
void gcov_histogram_insert(struct gcov_histogram *histogram, struct gcov_bucket more);

#endif
