/* The shell patterns of --path and --exclude-path, and which source files they let pass. */
#ifndef PROF_GREP_PATH_PATTERNS_H
#define PROF_GREP_PATH_PATTERNS_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/buf.h"
#include "root.h"

/*
 * A pattern that starts with "." or "..", or leads into the current directory, is anchored: it
 * names a directory of this machine, and what to match below that.
 */
struct path_pattern {
	const char *text;
	bool excludes;
	bool has_matched;

	const char *plain;	    /* with slashes, and without "." parts or doubled slashes */
	struct span directories[2]; /* of an anchor: as a compiler records it, and without links */
	const char *below;	    /* NULL unless it is anchored */
};

/* Starts zeroed. */
struct path_patterns {
	ARRAY(struct path_pattern) list;
	struct project_root *root; /* if it is set, relative patterns see only what is below it */
	struct buf current, spellings[4];
	struct arena arena;
};

void path_patterns_add(struct path_patterns *patterns, struct span text, bool excludes);

/* Whether a path matches some --path, if there are any, and no --exclude-path. */
bool path_patterns_keep(struct path_patterns *patterns, struct span path);

/*
 * The same for a source that no build has. If its path is relative, the build might have had it
 * under any absolute --path.
 */
bool path_patterns_keep_unbuilt(struct path_patterns *patterns, struct span path);

/*
 * For patterns that an earlier stage applied: forgets those that would have dropped this path,
 * since they were not applied to all of the stream.
 */
void path_patterns_disprove(struct path_patterns *patterns, struct span path);

/* Whether there are patterns of --path, and none has matched a source or names any file here. */
bool path_patterns_are_mistaken(const struct path_patterns *patterns);

void path_patterns_free(struct path_patterns *patterns);

#endif
