/* Tells the sources that a build should have from headers and documents, and code from comments. */
#ifndef PROF_GREP_LANGUAGES_H
#define PROF_GREP_LANGUAGES_H

#include "base/arena.h"
#include "base/map.h"

/* Starts zeroed. */
struct languages {
	struct map suffixes; /* of the coverage's files */
	struct arena arena;
};

/* Takes a file of the coverage, whose language is then known to be measured. */
void languages_add(struct languages *languages, struct span path);

/* Whether a file is in a language that GCC or LLVM compiles, or that the coverage has. */
bool is_source(const struct languages *languages, struct span path);

void languages_free(struct languages *languages);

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
