/*
 * An output that is a tree of files. Each file is first written under a temporary name, and none
 * replaces an old file until all are complete, so a failed run leaves the old tree as it was. Files
 * in the directory that are not written again are left alone.
 *
 * The names of the files may come from a profile, so they are not trusted to stay in the directory.
 * A name that is absolute, has a ".." part, or leads through a symbolic link is refused.
 */
#ifndef IO_OUTPUT_DIRECTORY_H
#define IO_OUTPUT_DIRECTORY_H

#include "base/error.h"
#include "base/span.h"

struct output_directory;

/* Creates the directory and its parents if they are missing. Returns NULL on error. */
struct output_directory *output_directory_open(const char *path, struct error *error);

/*
 * Writes a whole file, and creates the subdirectories that its name has. Several threads may call
 * this at once, each with an error of its own.
 */
bool output_directory_write(struct output_directory *directory, struct span name, struct span bytes,
			    struct error *error);

/*
 * Gives the files their names, unless the error is already set, in which case it removes them and
 * the directories that were made for them. If only some could be renamed, the error says how many.
 * Frees the directory, which may be NULL.
 */
bool output_directory_finish(struct output_directory *directory, struct error *error);

#endif
