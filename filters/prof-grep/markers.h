/* The comments in a source file that leave lines or branches out of its coverage. */
#ifndef PROF_GREP_MARKERS_H
#define PROF_GREP_MARKERS_H

#include "base/diag.h"
#include "coverage/exclusions.h"

/*
 * Adds what the markers of lcov, gcovr and grcov exclude from a text. A range that is not closed is
 * an error, and a marker that has no effect draws a warning. Both name the path.
 */
bool markers_find(struct cov_exclusions *exclusions, struct span text, const char *path,
		  struct recurring *warnings, struct error *error);

#endif
