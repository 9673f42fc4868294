/* Tells the sources that a build should have from headers and documents, and code from comments. */
#ifndef PROF_GREP_SOURCE_KINDS_H
#define PROF_GREP_SOURCE_KINDS_H

#include "base/arena.h"
#include "base/map.h"

/* Starts zeroed. */
struct source_kinds {
	struct map suffixes; /* of the coverage's files */
	struct arena arena;
};

/* Takes a file of the coverage, whose language is then known to be measured. */
void source_kinds_add(struct source_kinds *kinds, struct span path);

/* Whether a file is in a language that GCC or LLVM compiles, or that the coverage has. */
bool is_source(const struct source_kinds *kinds, struct span path);

void source_kinds_free(struct source_kinds *kinds);

/* What the earlier lines of a hunk have left open. Starts zeroed, but for is_rust. */
struct code_scan {
	bool is_rust;
	bool in_comment, in_import;
};

/*
 * Returns false for a line that has only blanks, comments or, in Rust, attributes and the
 * declarations of modules and imports. In doubt, a line has code.
 */
bool line_has_code(struct code_scan *scan, struct span line);

#endif
