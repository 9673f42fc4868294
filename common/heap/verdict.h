/* How clang classifies an allocation context: cold, not cold, or hot. */
#ifndef HEAP_VERDICT_H
#define HEAP_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

enum heap_verdict { VERDICT_COLD, VERDICT_NOT_COLD, VERDICT_HOT };

/* A density is in accesses per byte per second. Each limit is on the mean of the allocations. */
struct heap_thresholds {
	double cold_density;   /* a cold context has less than this, */
	double cold_seconds;   /* and lives at least this long */
	double hot_density;    /* a hot context has more than this, */
	bool has_hot_verdicts; /* but clang calls none hot without -memprof-use-hot-hints */
};

/* The defaults of clang 22. */
#define HEAP_THRESHOLDS_DEFAULT                                                \
	{                                                                      \
		.cold_density = 0.05, .cold_seconds = 200, .hot_density = 1000 \
	}

/* The units in which a profile stores lifetimes and densities. */
enum { LIFETIME_UNITS_IN_SECOND = 1000, DENSITY_UNITS_IN_ONE = 100 };

/* Judges one block of statistics: count numbers, in the order of enum block_number. */
enum heap_verdict heap_judge(const uint64_t *numbers, uint32_t count,
			     const struct heap_thresholds *thresholds);

#endif
