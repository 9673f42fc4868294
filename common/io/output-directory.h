/*
 * An output that is a tree of files. Each file is first written under a temporary name, and none
 * replaces an old file until all are complete, so a failed run leaves the old tree as it was. Jobs
 * that write one directory take turns.
 *
 * A hidden list in the directory names the files that were written. By it the next job of the same
 * type removes those that it does not write again. Every other file is the user's, and stays; so
 * does a listed file that has been changed since.
 *
 * The names of the files may come from a profile, so they are not trusted to stay in the directory.
 * A name that is absolute, has a ".." part, or leads through a symbolic link is refused.
 */
#ifndef IO_OUTPUT_DIRECTORY_H
#define IO_OUTPUT_DIRECTORY_H

#include "base/error.h"
#include "base/span.h"

/* The name of that list is this and the type of output. */
#define WRITTEN_LIST_PREFIX ".written-by-prof-as-"

struct output_directory;

/*
 * Creates the directory and its parents if they are missing. Returns NULL on error. Files that
 * hold counts may have been inputs, so they are put on the disk before they replace the old ones.
 */
struct output_directory *output_directory_start(const char *path, const char *type,
						bool holds_counts, struct error *error);

/* Writes a whole file. Several threads may call this at once, each with an error of its own. */
bool output_directory_write(struct output_directory *directory, struct span name, struct span bytes,
			    struct error *error);

/*
 * Gives the files their names, unless the error is already set, in which case it removes them and
 * the directories that were made for them. If only some could be renamed, the error says how many.
 * Frees the directory, which may be NULL.
 */
bool output_directory_finish(struct output_directory *directory, struct error *error);

#endif
