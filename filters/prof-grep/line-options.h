/* The options that select lines of coverage. */
#ifndef PROF_GREP_LINE_OPTIONS_H
#define PROF_GREP_LINE_OPTIONS_H

#include "base/options.h"

/* Starts zeroed. */
struct line_selection {
	const char *diff, *root; /* or NULL */
	bool takes_context, obeys_markers, ignores_markers, omits_throws, lists_tests;
	string_list paths, excluded_paths;	    /* shell patterns */
	string_list places;			    /* each FILE:FIRST-LAST */
	string_list line_patterns, branch_patterns; /* regular expressions */
};

#define LINE_SELECTION_OPTIONS(selection)                                                     \
	OPT_STRING(0, "root", "DIR", &(selection)->root,                                      \
		   "keep a project's own sources, named from DIR, and obey their markers"),   \
	    OPT_STRING(0, "diff", "FILE", &(selection)->diff,                                 \
		       "keep the coverage of the lines that a unified diff adds or changes"), \
	    OPT_FLAG(0, "with-context", &(selection)->takes_context,                          \
		     "with --diff, also keep the unchanged lines of its hunks"),              \
	    OPT_LIST(0, "line", "FILE:N", &(selection)->places,                               \
		     "keep the coverage of this line, or of the lines N-M"),                  \
	    OPT_FLAG(0, "tests", &(selection)->lists_tests,                                   \
		     "list the tests that ran the selected lines"),                           \
	    OPT_FLAG(0, "exclusions", &(selection)->obeys_markers,                            \
		     "drop the coverage that comments in the source exclude"),                \
	    OPT_FLAG(0, "no-exclusions", &(selection)->ignores_markers,                       \
		     "with --root, ignore those comments"),                                   \
	    OPT_LIST(0, "exclude-lines", "PATTERN", &(selection)->line_patterns,              \
		     "drop the lines whose text matches PATTERN"),                            \
	    OPT_LIST(0, "exclude-branches", "PATTERN", &(selection)->branch_patterns,         \
		     "drop only the branches of such lines"),                                 \
	    OPT_FLAG(0, "exclude-throw-branches", &(selection)->omits_throws,                 \
		     "drop the branches that only exceptions take"),                          \
	    OPT_LIST(0, "path", "GLOB", &(selection)->paths,                                  \
		     "keep the coverage of the source files that match GLOB"),                \
	    OPT_LIST(0, "exclude-path", "GLOB", &(selection)->excluded_paths,                 \
		     "drop the coverage of the source files that match GLOB")

static inline bool
reads_sources(const struct line_selection *selection)
{
	return selection->obeys_markers || selection->line_patterns.len ||
	       selection->branch_patterns.len;
}

static inline bool
selects_lines(const struct line_selection *selection)
{
	return selection->diff || selection->root || selection->takes_context ||
	       reads_sources(selection) || selection->ignores_markers || selection->omits_throws ||
	       selection->lists_tests || selection->paths.len || selection->excluded_paths.len ||
	       selection->places.len;
}

#endif
