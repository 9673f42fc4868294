/*
 * GCC derives most arcs of a function from the few that have counters, and refuses a profile in
 * which one comes out negative, or in which a value site ran more or less often than its block. A
 * .gcda file does not say how its counters are related, so there is no safe way to round them: only
 * sums of whole multiples of real runs are sure to pass.
 *
 * So prof-scale leaves the counts alone, and puts a factor that is no whole number in the record's
 * billionths field. The records of a function that differ in that field are its parts. GCC cares
 * only for the ratios of counts, so the writer of a tree can give every part a whole multiple.
 */
#ifndef GCOV_FRACTION_H
#define GCOV_FRACTION_H

#include "stream/record.h"

/* A flag of the format record: prof-scale -d was used, so a smaller fraction means an older run. */
#define FLAG_DECAYED "decayed"

/* A smaller fraction is too imprecise for anything but runs that decay has all but forgotten. */
enum { LEAST_BILLIONTHS = 10 };

static inline uint64_t
gcov_billionths(const struct record *record)
{
	const uint64_t billionths = record_value(record, TAG_BILLIONTHS);

	return billionths ? billionths : BILLION;
}

/* Returns a copy of a record that has this fraction in place of its own. */
struct record *gcov_with_fraction(struct arena *arena, const struct record *record,
				  uint64_t billionths);

/* How the fractions of a profile become whole multiples. */
struct gcov_multiples {
	struct ratio factor; /* of the billionths */
	bool is_decayed;     /* old parts may be left out; otherwise each counts at least once */
};

/* Finds the smallest multiples that are in the ratios of the fractions, or near enough. */
struct gcov_multiples gcov_choose_multiples(struct record *const *records, size_t count,
					    bool is_decayed);

static inline uint64_t
gcov_multiple(struct gcov_multiples multiples, uint64_t billionths)
{
	return MAX(scale_nearest(billionths, multiples.factor), !multiples.is_decayed);
}

/* The billionths by which all the multiples together come back to their true weight. */
static inline uint64_t
gcov_common_fraction(struct gcov_multiples multiples)
{
	return scale_nearest(multiples.factor.denominator,
			     (struct ratio){1, multiples.factor.numerator});
}

#endif
