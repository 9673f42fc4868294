/* The options that select lines of coverage. */
#ifndef PROF_GREP_LINE_OPTIONS_H
#define PROF_GREP_LINE_OPTIONS_H

#include "base/options.h"

/* Starts zeroed. */
struct line_selection {
	const char *diff; /* or NULL */
	bool takes_context, obeys_markers;
	string_list paths, excluded_paths; /* shell patterns */
};

#define LINE_SELECTION_OPTIONS(selection)                                                 \
	OPT_STRING(0, "diff", "FILE", &(selection)->diff,                                 \
		   "keep the coverage of the lines that a unified diff adds or changes"), \
	    OPT_FLAG(0, "with-context", &(selection)->takes_context,                      \
		     "with --diff, also keep the unchanged lines of its hunks"),          \
	    OPT_FLAG(0, "exclusions", &(selection)->obeys_markers,                        \
		     "drop the coverage that comments in the source exclude"),            \
	    OPT_LIST(0, "path", "GLOB", &(selection)->paths,                              \
		     "keep the coverage of the source files that match GLOB"),            \
	    OPT_LIST(0, "exclude-path", "GLOB", &(selection)->excluded_paths,             \
		     "drop the coverage of the source files that match GLOB")

static inline bool
selects_lines(const struct line_selection *selection)
{
	return selection->diff || selection->takes_context || selection->obeys_markers ||
	       selection->paths.len || selection->excluded_paths.len;
}

#endif
