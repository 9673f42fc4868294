/* A marker is TOOL_EXCL_ACTION or TOOL_EXCL_BR_ACTION, anywhere on a line. */
#include "markers.h"

#include <ctype.h>
#include <inttypes.h>

/* The forms with dashes are those of grcov's manual. */
static const char *const tools[] = {"LCOV_EXCL_", "GCOV_EXCL_", "GCOVR_EXCL_", "GRCOV_EXCL_",
				    "grcov-excl-"};

/* A stretch of lines that a START marker has opened. */
struct open_range {
	uint32_t first; /* or 0 if none is open */
	struct span marker;
	line_ranges *ranges;
};

struct marker_scan {
	const char *path;
	struct recurring *warnings;
	struct error *error;
	uint32_t line;
	struct open_range lines, branches;
};

static void
warn_of_marker(const struct marker_scan *scan, uint32_t line, struct span marker,
	       const char *problem)
{
	warn_recurring(scan->warnings, "%s: line %" PRIu32 ": %.*s %s", scan->path, line,
		       SPAN_BRIEF(marker), problem);
}

/* Where such a range was meant to end cannot be known, and a guess would hide untested code. */
static void
refuse_if_open(const struct marker_scan *scan, const struct open_range *open)
{
	if (open->first)
		error_set(scan->error,
			  "%s: line %" PRIu32 ": %.*s is never closed; add its STOP marker",
			  scan->path, open->first, SPAN_BRIEF(open->marker));
}

static void
apply_marker(struct marker_scan *scan, struct span marker, struct span action)
{
	const bool is_for_branches =
	    span_skip(&action, SPAN("BR_")) || span_skip(&action, SPAN("br-"));
	struct open_range *open = is_for_branches ? &scan->branches : &scan->lines;

	if (span_is_ignoring_case(action, "line")) {
		cov_ranges_add(open->ranges, scan->line, scan->line);
	} else if (span_is_ignoring_case(action, "start")) {
		refuse_if_open(scan, open);
		*open = (struct open_range){scan->line, marker, open->ranges};
	} else if (!span_is_ignoring_case(action, "stop")) {
		warn_of_marker(scan, scan->line, marker,
			       "is not a marker that is known, and is ignored");
	} else if (open->first) {
		/* grcov alone counts the closing line as part of the range. */
		const bool takes_last = tolower((unsigned char)marker.ptr[1]) == 'r';

		cov_ranges_add(open->ranges, open->first,
			       takes_last ? scan->line : MAX(scan->line - 1, open->first));
		open->first = 0;
	} else {
		warn_of_marker(scan, scan->line, marker, "closes nothing, and is ignored");
	}
}

/* Returns the word at the start of text. A dash at its end belongs to a comment's "-->". */
static struct span
leading_word(struct span text, char joiner)
{
	size_t len = 0;

	while (len < text.len && (isalpha((unsigned char)text.ptr[len]) || text.ptr[len] == joiner))
		len++;
	while (len && text.ptr[len - 1] == joiner)
		len--;
	return (struct span){text.ptr, len};
}

/* Applies the marker that text starts with, if there is one. */
static void
try_marker(struct marker_scan *scan, struct span text)
{
	for (size_t i = 0; i < COUNT_OF(tools); i++) {
		const struct span tool = span_of(tools[i]);

		if (!span_starts(text, tool))
			continue;

		const struct span action =
		    leading_word(span_after(text, tool.len), tool.ptr[tool.len - 1]);

		if (action.len)
			apply_marker(scan, (struct span){text.ptr, tool.len + action.len}, action);
	}
}

bool
markers_find(struct cov_exclusions *exclusions, struct span text, const char *path,
	     struct recurring *warnings, struct error *error)
{
	struct marker_scan scan = {path,
				   warnings,
				   error,
				   1,
				   .lines.ranges = &exclusions->lines,
				   .branches.ranges = &exclusions->branches};

	for (size_t i = 0; i + 1 < text.len; i++) {
		const char c = text.ptr[i], next = text.ptr[i + 1];

		/* Compilers also end a line at a carriage return that stands alone. */
		if (c == '\n' || (c == '\r' && next != '\n'))
			scan.line++;
		else if (c == 'L' || c == 'G' || (c == 'g' && next == 'r'))
			try_marker(&scan, span_after(text, i));
	}
	refuse_if_open(&scan, &scan.lines);
	refuse_if_open(&scan, &scan.branches);
	return !failed(error);
}
