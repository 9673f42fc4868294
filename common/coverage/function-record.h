/*
 * Function records, which hold all that is known of one instantiation. prof-stream(5) gives their
 * spelling:
 *
 *	NAME function HASH HEAT COUNT,... files:PATH,... map:REGIONS;BRANCHES;DECISIONS vector:...
 */
#ifndef COVERAGE_FUNCTION_RECORD_H
#define COVERAGE_FUNCTION_RECORD_H

#include "base/error.h"
#include "coverage/function.h"
#include "stream/record.h"

/* The letters that start the items of a map field. A region of code has none. */
enum {
	MAP_FILE = '@', /* what follows in its list has this file ID */
	MAP_EXPANSION = 'x',
	MAP_SKIPPED = 's',
	MAP_GAP = 'g',
	MAP_BRANCH = 'b',
	MAP_CONDITION = 'c',
	MAP_DECISION = 'd',
};

/* The working memory for making function records. Starts zeroed. */
struct function_record_maker {
	struct record record;
	ARRAY(uint64_t) counts;
	ARRAY(struct field) fields;
	struct buf files, map;
	struct arena arena;
};

/* The record is valid until the next call. */
struct record *function_record_make(struct function_record_maker *maker,
				    const struct cov_function *function);

void function_record_maker_free(struct function_record_maker *maker);

/*
 * Appends the function of a record to the set, without looking for an earlier one to add it to.
 * It checks all that coverage/function.h promises, and that file IDs never fall.
 */
bool cov_set_add_record(struct cov_set *set, const struct record *record, struct error *error);

/* Makes the same checks, and keeps nothing. */
bool function_record_check(const struct record *record, struct error *error);

#endif
