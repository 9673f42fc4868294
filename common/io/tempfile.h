/*
 * Temporary files, which are removed on exit and on any fatal signal that can be caught. Any thread
 * may use these functions. They are quickest if the newest file is the first to go.
 */
#ifndef IO_TEMPFILE_H
#define IO_TEMPFILE_H

#include "base/error.h"
#include "base/span.h"

/* The start of their names, by which a walk through a directory can skip them. */
#define TEMPFILE_PREFIX ".prof-tmp-"

/* Starts zeroed, and must not move while path is set. */
struct tempfile {
	char *path;
	struct tempfile *next;
};

/* Creates a private file with an unguessable name. Returns its descriptor, or -1 and errno. */
int tempfile_create(struct tempfile *file, struct span directory);

/* The same with a path that must not exist yet. It takes over the path, which is from malloc. */
int tempfile_create_named(struct tempfile *file, char *path);

/* Makes an existing file or empty directory temporary, and takes over its path likewise. */
void tempfile_adopt(struct tempfile *file, char *path);

/* Lets the file stay under the name that it has. */
void tempfile_keep(struct tempfile *file);

/* Gives the file its lasting name; on failure, errno is set and the file is still temporary. */
bool tempfile_rename(struct tempfile *file, const char *path);

void tempfile_remove(struct tempfile *file);

/* Removes all of them, when the process is about to end. Safe in a signal handler. */
void tempfile_remove_all(void);

/* TMPDIR, or /tmp. */
const char *temp_directory(void);

/* Creates a file there and unlinks it, so that it cannot be left behind. Returns -1 on error. */
int tempfile_anonymous(struct error *error);

#endif
