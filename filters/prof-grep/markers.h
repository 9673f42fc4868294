/* What the text of a source file leaves out of its coverage: by comments, and by patterns. */
#ifndef PROF_GREP_MARKERS_H
#define PROF_GREP_MARKERS_H

#include "base/diag.h"
#include "braces.h"
#include "coverage/lines.h"
#include "report/regex-list.h"

struct function_marker {
	uint32_t line, column;
};

/* Starts zeroed. */
struct markers {
	struct cov_exclusions excluded;
	line_ranges throws; /* lines that lose the branches which only an exception takes */

	/* What these exclude depends on the file's coverage. See markers_resolve. */
	line_ranges unreachable;
	line_ranges opening_braces; /* lines that have nothing else, and that a pattern matches */
	ARRAY(struct function_marker) functions;
	braced_blocks blocks; /* of the text, if a function is marked */
};

/*
 * Adds the markers of lcov, gcovr and grcov in a text. A range that is not closed is an error, and
 * a marker that has no effect draws a warning. Both name the path.
 */
bool markers_find(struct markers *markers, struct span text, const char *path,
		  struct recurring *warnings, struct error *error);

/* Excludes the lines that match the first patterns, and the branches of those for the second. */
void markers_match(struct markers *markers, struct span text, const regex_list *for_lines,
		   const regex_list *for_branches);

static inline bool
markers_need_coverage(const struct markers *markers)
{
	return markers->unreachable.len || markers->opening_braces.len || markers->functions.len;
}

/*
 * Adds to markers->excluded what depends on the coverage, of which these are the summed lines. It
 * is an error if neither that nor the text shows where a marked function ends.
 */
void markers_resolve(struct markers *markers, const struct cov_lines *lines, const char *path,
		     struct recurring *warnings, struct error *error);

void markers_free(struct markers *markers);

#endif
