/* The names of files in a diff's headers, and the prefixes that differ between its two sides. */
#ifndef PROF_GREP_PATCH_NAMES_H
#define PROF_GREP_PATCH_NAMES_H

#include "base/arena.h"

/*
 * Takes a name from a header line. It may be quoted as a string is in C, and otherwise it ends at
 * a tab. The result is in the arena, without "." parts, and is empty for /dev/null.
 */
struct span patch_cut_name(struct span *line, struct arena *arena);

/*
 * The bytes that the two names after "diff --git" both end with. For a/x.c and b/x.c, that is
 * "/x.c". It starts with a slash unless the prefixes end alike, or not in a slash.
 */
struct span patch_git_shared_end(struct span names, struct arena *arena);

#endif
