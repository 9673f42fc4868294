/* The distribution of a profile's counts, from which compilers tell hot code from cold. */
#ifndef PROFILE_SUMMARY_H
#define PROFILE_SUMMARY_H

#include "base/options.h"
#include "stream/record.h"

enum { CUTOFF_SCALE = 1000000, STANDARD_CUTOFFS = 16, SMALL_COUNTS = 1024 };

extern const uint32_t standard_cutoffs[STANDARD_CUTOFFS];

/* Starts zeroed. */
struct summary {
	uint64_t functions, counts;
	uint64_t total; /* modulo 2^64, as the compiler computes it */
	uint64_t max_count, max_function_count, max_internal_count;

	uint64_t small[SMALL_COUNTS]; /* how often each small count occurs */
	ARRAY(uint64_t) large;
};

/*
 * One row of a detailed summary. It describes the hottest counts that together make up cutoff
 * millionths of the total: the smallest of them, and how many there are.
 */
struct summary_entry {
	uint32_t cutoff;
	uint64_t min_count, counts;
};

static inline void
summary_add_count(struct summary *summary, uint64_t count)
{
	summary->counts++;
	summary->total += count;
	summary->max_count = MAX(summary->max_count, count);
	if (count < SMALL_COUNTS)
		summary->small[count]++;
	else
		*ARRAY_PUSH(summary->large) = count;
}

static inline void
summary_add_function(struct summary *summary, uint64_t entry_count)
{
	summary->functions++;
	summary->max_function_count = MAX(summary->max_function_count, entry_count);
}

/* Adds an instrumented function, unless it has a pseudo count. */
void summary_add_counters(struct summary *summary, const struct record *record);

/* Fills one entry for each cutoff; they must rise. */
void summary_entries(const struct summary *summary, const uint32_t *cutoffs, size_t count,
		     struct summary_entry *entries);

/* Appends the table that llvm-profdata show --detailed-summary prints. */
void summary_print_entries(struct buf *out, const struct summary *summary,
			   const struct summary_entry *entries, size_t count);

void summary_free(struct summary *summary);

/* Where hot or cold begins: at a count, if one is given, or else at a cutoff. */
struct threshold {
	uint64_t cutoff, count;
};

#define COUNT_UNSET UINT64_MAX
#define THRESHOLD_HOT ((struct threshold){990000, COUNT_UNSET})
#define THRESHOLD_COLD ((struct threshold){999999, COUNT_UNSET})

/* Like the compiler, it rounds the cutoff up to a standard one. */
uint64_t summary_threshold(const struct summary *summary, struct threshold threshold);

/* word is "hot" or "cold". */
#define THRESHOLD_OPTIONS(word, threshold)                                            \
	OPT_NUMBER(0, word "-count", "N", &(threshold)->count, 0, COUNT_UNSET - 1,    \
		   "the count at which code is " word),                               \
	    OPT_MILLIONTHS(word "-cutoff", &(threshold)->cutoff, CUTOFF_SCALE - 1,    \
			   "take the " word                                           \
			   " count from where the hottest counts reach SHARE of the " \
			   "total (99% or 990000)")

#endif
