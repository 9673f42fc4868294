/*
 * prof-cov --by-input: counts each line once for every profile.
 *
 * A line's count is the greatest among a few regions, and which regions those are does not depend
 * on the counts. So that is worked out once for each source file. A profile then costs only the
 * decoding of the functions that it ran.
 */
#ifndef PROF_COV_BY_INPUT_H
#define PROF_COV_BY_INPUT_H

#include "coverage/lines.h"
#include "formats/covmap/plan.h"

/* Fails if the record, or the input that it is from, is of no use for this. */
bool by_input_check(const struct origin *origin, const struct record *record, struct error *error);

/* What all threads share. Starts zeroed, and its arena holds all of it. */
struct by_input {
	const struct covmap_counters *sums; /* with the origins kept apart */
	struct span *names;		    /* by the number of the origin */
	const struct source_user **by_source;
	struct arena arena;
};

void by_input_prepare(struct by_input *inputs, const struct covmap_plan *plan);

/* The working memory of one thread. Starts zeroed. */
struct input_counter {
	struct map_decoder decoder;
	struct cov_segments numbered; /* segments whose counts are the numbers of their regions */
	ARRAY(uint32_t) deciding;     /* for each line the regions that decide its count, and a 0 */
	ARRAY(uint64_t) region_counts; /* of one input, by the number of the region */
	ARRAY(struct keyed) runs;
};

/*
 * Gives the lines of a source their inputs, and makes each line's count their sum. The lines and
 * the segments must be as cov_lines_add_file left them, for one version of the source's functions.
 */
void count_by_input(struct input_counter *counter, const struct by_input *inputs,
		    const struct cov_source *source, uint32_t version,
		    struct cov_segments *segments, struct cov_lines *lines);

void input_counter_free(struct input_counter *counter);

#endif
