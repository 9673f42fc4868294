/*
 * Which file is this? Compilers, tracefiles, diffs and users spell the path of one source in many
 * ways, and this module alone decides which spellings mean the same file. It asks the file system
 * only what the text cannot tell, so it also works where the sources are absent.
 */
#ifndef COVERAGE_SOURCE_PATH_H
#define COVERAGE_SOURCE_PATH_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/map.h"

/*
 * Appends the plain spelling of a name that starts at a directory, which may be empty. It has
 * slashes for backslashes, and no "." parts or doubled slashes. A ".." takes back the name before
 * it, or follows that name if it is a link. Other links stay, as compilers record them.
 */
void source_path_resolve(struct buf *out, struct span directory, struct span name);

/* Appends the current directory as a compiler records it: $PWD, links and all, if that is right. */
void source_path_put_current(struct buf *out);

/*
 * Appends a plain path without its links, as far as the file or its directories exist. Returns the
 * end of the path that does not exist, with the slash before it.
 */
struct span source_path_put_real(struct buf *out, struct span path);

/*
 * Appends the absolute directory where the compiler ran, for a file of notes that does not say, as
 * clang's .gcno files do not. That is the nearest to the notes in which most of their sources are.
 */
void source_path_find_start(struct buf *out, const char *notes, const struct span *sources,
			    size_t count);

/* What has been learnt from the file system. It starts zeroed, and serves one thread. */
struct source_paths {
	struct map directories, files;
	struct buf scratch;
	struct arena arena;
};

/*
 * Returns whether a plain path leads into the current directory, by any link. If so, it removes
 * the part that leads there.
 */
bool source_path_skip_current(struct source_paths *paths, struct span *path);

/*
 * Returns the same text for all paths of one file, whether they are relative, absolute or lead
 * through links. It is the plain spelling of the first of them, and lasts as long as paths does.
 */
struct span source_path_identify(struct source_paths *paths, struct span path);

void source_paths_free(struct source_paths *paths);

/* The whole parts that both paths end with: src/a.c for old/src/a.c and new/src/a.c. */
struct span source_path_common_tail(struct span a, struct span b);

#endif
