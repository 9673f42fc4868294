/*
 * The lines of a source file that are left out of its coverage. Line records can simply be dropped,
 * but a function's regions cannot be cut without changing their counts. So a stream of functions
 * carries its exclusions as facts, which the reports apply:
 *
 *	- excluded PATH lines:FIRST.LAST ... branches:FIRST.LAST ... selected:HASH
 */
#ifndef COVERAGE_EXCLUSIONS_H
#define COVERAGE_EXCLUSIONS_H

#include "base/alloc.h"
#include "stream/record.h"

#define COV_LAST_LINE UINT32_MAX

struct line_range {
	uint32_t first, last; /* both belong to it */
};

/* A set of line numbers. Once it is settled, its ranges are in order and do not touch. */
typedef ARRAY(struct line_range) line_ranges;

/* Ranges that are added in order leave the set settled. */
void cov_ranges_add(line_ranges *ranges, uint32_t first, uint32_t last);
void cov_ranges_settle(line_ranges *ranges);

/* Adds the ranges of a record's fields that have this tag. */
void cov_ranges_add_fields(line_ranges *ranges, const struct record *record, enum tag tag);

/* Appends a field with this tag for each range. */
typedef ARRAY(struct field) range_fields;
void cov_ranges_put_fields(range_fields *fields, const line_ranges *ranges, enum tag tag);

/* Adds every line that is not in others, which must be settled. */
void cov_ranges_add_all_but(line_ranges *ranges, const line_ranges *others);

/* Adds the lines of a settled set that are not in but. */
void cov_ranges_add_difference(line_ranges *ranges, const line_ranges *lines,
			       const line_ranges *but);

/* Whether a settled set has every line from first to last. */
bool cov_ranges_have_all(const line_ranges *ranges, uint32_t first, uint32_t last);

static inline bool
cov_ranges_has(const line_ranges *ranges, uint32_t line)
{
	return cov_ranges_have_all(ranges, line, line);
}

/* Starts zeroed. */
struct cov_exclusions {
	line_ranges lines; /* left out with their branches and the functions that start on them */
	line_ranges branches; /* lines of which only the branches are left out */
};

static inline bool
cov_excludes_branches(const struct cov_exclusions *exclusions, uint32_t line)
{
	return cov_ranges_has(&exclusions->lines, line) ||
	       cov_ranges_has(&exclusions->branches, line);
}

void cov_exclusions_add_record(struct cov_exclusions *exclusions, const struct record *record);
void cov_exclusions_add(struct cov_exclusions *exclusions, const struct cov_exclusions *more);

/* Keeps only what other excludes too. Both must be settled. */
void cov_exclusions_intersect(struct cov_exclusions *exclusions,
			      const struct cov_exclusions *other);

void cov_exclusions_settle(struct cov_exclusions *exclusions);
void cov_exclusions_free(struct cov_exclusions *exclusions);

#endif
