/* A marker is a prefix, perhaps BR_ or EXCEPTION_BR_, and an action, anywhere on a line. */
#include "markers.h"

#include <ctype.h>
#include <inttypes.h>

/* The forms with dashes are those of grcov's manual. */
#define UNREACHABLE_PREFIX "LCOV_UNREACHABLE_"
static const char *const tools[] = {"LCOV_EXCL_",  "GCOV_EXCL_",  "GCOVR_EXCL_",
				    "GRCOV_EXCL_", "grcov-excl-", (UNREACHABLE_PREFIX)};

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
	const char *line_start;
	struct markers *markers;
	struct open_range lines, branches, throws, unreachable;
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

/* Returns what a marker is about, and removes the words that say so from its action. */
static struct open_range *
subject_of(struct marker_scan *scan, struct span marker, struct span *action)
{
	if (span_starts(marker, SPAN(UNREACHABLE_PREFIX)))
		return &scan->unreachable;
	if (span_skip(action, SPAN("EXCEPTION_BR_")))
		return &scan->throws;
	if (span_skip(action, SPAN("BR_")) || span_skip(action, SPAN("br-")))
		return &scan->branches;
	return &scan->lines;
}

static void
apply_marker(struct marker_scan *scan, struct span marker, struct span action)
{
	struct open_range *open = subject_of(scan, marker, &action);

	if (span_is_ignoring_case(action, "line")) {
		cov_ranges_add(open->ranges, scan->line, scan->line);
	} else if (open == &scan->lines && span_is(action, "FUNCTION")) {
		*ARRAY_PUSH(scan->markers->functions) = (struct function_marker){
		    scan->line, (uint32_t)(marker.ptr - scan->line_start) + 1};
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
markers_find(struct markers *markers, struct span text, const char *path,
	     struct recurring *warnings, struct error *error)
{
	const bool may_have_markers = span_find(text, SPAN("COV")) != SPAN_ABSENT ||
				      span_find(text, SPAN("-excl-")) != SPAN_ABSENT;
	struct marker_scan scan = {path,
				   warnings,
				   error,
				   1,
				   text.ptr,
				   markers,
				   .lines.ranges = &markers->excluded.lines,
				   .branches.ranges = &markers->excluded.branches,
				   .throws.ranges = &markers->throws,
				   .unreachable.ranges = &markers->unreachable};

	for (size_t i = 0; may_have_markers && i + 1 < text.len; i++) {
		const char c = text.ptr[i], next = text.ptr[i + 1];

		if ((c == '\n' || c == '\r') && ends_line(text, i)) {
			scan.line++;
			scan.line_start = text.ptr + i + 1;
		} else if (c == 'L' || c == 'G' || (c == 'g' && next == 'r')) {
			try_marker(&scan, span_after(text, i));
		}
	}
	if (markers->functions.len)
		braces_find(&markers->blocks, text);
	refuse_if_open(&scan, &scan.lines);
	refuse_if_open(&scan, &scan.branches);
	refuse_if_open(&scan, &scan.throws);
	refuse_if_open(&scan, &scan.unreachable);
	return !failed(error);
}

void
markers_match(struct markers *markers, struct span text, const regex_list *for_lines,
	      const regex_list *for_branches)
{
	struct buf line = {0};
	size_t at = 0;

	for (uint32_t number = 1; at < text.len && (for_lines->len || for_branches->len);
	     number++) {
		for (line.len = 0; at < text.len && !ends_line(text, at); at++)
			if (text.ptr[at] != '\r')
				buf_putc(&line, text.ptr[at]);
		at++;
		if (regex_list_matches(for_lines, buf_string(&line)))
			cov_ranges_add(span_is(span_trim(buf_view(&line)), "{")
					   ? &markers->opening_braces
					   : &markers->excluded.lines,
				       number, number);
		if (regex_list_matches(for_branches, buf_string(&line)))
			cov_ranges_add(&markers->excluded.branches, number, number);
	}
	buf_free(&line);
}

void
markers_free(struct markers *markers)
{
	cov_exclusions_free(&markers->excluded);
	free(markers->throws.items);
	free(markers->unreachable.items);
	free(markers->opening_braces.items);
	free(markers->functions.items);
	free(markers->blocks.items);
}
