/* The names of files in a diff's headers, and the prefixes that differ between its two sides. */
#ifndef PROF_GREP_PATCH_NAMES_H
#define PROF_GREP_PATCH_NAMES_H

#include "base/arena.h"

/*
 * Takes a name from a header line. It may be quoted as a string is in C, and otherwise it ends at
 * a tab. The result is in the arena, without "." parts, and is empty for /dev/null.
 */
struct span patch_cut_name(struct span *line, struct arena *arena);

/* The whole parts that both paths end with: src/a.c for old/src/a.c and new/src/a.c. */
struct span common_tail(struct span a, struct span b);

/* The path in the two names that follow "diff --git", or nothing if they have none in common. */
struct span patch_git_path(struct span names, struct arena *arena);

#endif
