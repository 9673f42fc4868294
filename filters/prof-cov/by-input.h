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

typedef ARRAY(const struct planned_map *) planned_map_list;

/* The counters of each input, for the functions that it ran. Starts zeroed. */
struct input_counters {
	ARRAY(struct span) names; /* of the inputs, in the order of the stream */
	struct span last_path;	  /* the last of them, as the stream spells it */
	struct span directory; /* that holds them, spelled so, with a slash at its end; or empty */
	const struct covmap_counters *sums;
	struct map runs_by_profiled; /* the latest struct function_run of each struct profiled */
	planned_map_list *by_source; /* the functions that ran and have regions in each source */
	size_t nsources;
	struct arena arena;
};

/* Makes all the files in each subdirectory of this directory one input. */
void input_counters_set_directory(struct input_counters *inputs, const char *path);

/* Takes every record, with its origin and the sum that covmap_counters_add put it in, if any. */
bool input_counters_add(struct input_counters *inputs, const struct origin *origin,
			const struct profiled *sum, const struct record *record,
			struct error *error);

/* Call this once, when all records are in. */
void input_counters_finish(struct input_counters *inputs, const struct covmap_plan *plan);

void input_counters_free(struct input_counters *inputs);

/* The working memory of one thread. Starts zeroed. */
struct input_counter {
	struct map_decoder decoder;
	struct cov_segments numbered; /* segments whose counts are the numbers of their regions */
	ARRAY(uint32_t) deciding;     /* for each line the regions that decide its count, and a 0 */
	ARRAY(uint64_t) region_counts; /* of one input, by the number of the region */
	ARRAY(struct keyed) runs;
	cov_entry_list shares;
};

/*
 * Gives the lines of a source their inputs, and makes each line's count their sum. The lines and
 * the segments must be as cov_lines_add_file left them, for one version of the source's functions.
 */
void count_by_input(struct input_counter *counter, const struct input_counters *inputs,
		    const struct cov_source *source, uint32_t version,
		    struct cov_segments *segments, struct cov_lines *lines);

void input_counter_free(struct input_counter *counter);

#endif
