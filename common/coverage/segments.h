/*
 * Regions nest and overlap. Segments flatten them: each says which count holds from its position
 * up to the next segment. The count of a line, and the part of it that never ran, follow from
 * them. The rules are llvm-cov's, so that both tools give the same counts.
 */
#ifndef COVERAGE_SEGMENTS_H
#define COVERAGE_SEGMENTS_H

#include "base/sort.h"
#include "coverage/files.h"

struct cov_segment {
	uint32_t line, column;
	uint64_t count;
	bool has_count; /* false between functions and in skipped text */
	bool is_entry;	/* a region starts here, as opposed to one that resumes */
	bool is_gap;
};

/* Starts zeroed. Building again replaces the segments, and reuses their memory. */
struct cov_segments {
	ARRAY(struct cov_segment) list;
	bool sums_wrap; /* the counts of instantiations wrap around, as in llvm-cov */

	/* Working memory of the builder. */
	ARRAY(struct keyed) sorted;
	ARRAY(struct cov_region) regions;
	ARRAY(struct open_region) open;
	ARRAY(struct keyed) ended;
};

/* Builds the segments of a whole file. The counts of regions with the same range add up. */
void cov_segments_of_file(struct cov_segments *segments, const struct cov_file *file);

/* Builds the segments of a function's own text, or of one of its expansions. */
void cov_segments_of_function(struct cov_segments *segments, const struct cov_function *function,
			      uint32_t file_id);

void cov_segments_free(struct cov_segments *segments);

/* What the segments say about one line. */
struct cov_line_view {
	uint32_t number;
	bool has_code;
	uint64_t count;
	uint32_t nentries;		    /* counted regions that start on the line */
	const struct cov_segment *carried;  /* in force where the line starts, or NULL */
	const struct cov_segment *segments; /* those on the line */
	size_t nsegments;
};

/* A pass over the lines of a text, from top to bottom. */
struct cov_line_walk {
	const struct cov_segments *segments;
	size_t next; /* the first segment that no line has taken yet */
	struct cov_line_view line;
};

static inline struct cov_line_walk
cov_walk_start(const struct cov_segments *segments)
{
	return (struct cov_line_walk){.segments = segments};
}

/* Whether the walk has reached the line of the last segment. */
static inline bool
cov_walk_is_done(const struct cov_line_walk *walk)
{
	return walk->next == walk->segments->list.len;
}

/* Moves to a later line, and describes it in walk->line. */
void cov_walk_to(struct cov_line_walk *walk, uint32_t number);

/* Moves to the next line that has code. Returns false if there is none. */
bool cov_walk_next_code(struct cov_line_walk *walk);

#endif
