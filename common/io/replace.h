/* Puts a finished temporary file in the place of an output. */
#ifndef IO_REPLACE_H
#define IO_REPLACE_H

#include <sys/stat.h>

#include "io/tempfile.h"

/* The mode that the umask gives to a new file. Call it before any thread makes files. */
mode_t new_file_mode(void);

/* Gives a new file the mode of the one that it replaces, and its owner if that is allowed. */
void inherit_mode(int fd, const struct stat *old);

/*
 * Renames the file to path. If path cannot be renamed over, as when a container mounts it by
 * itself, the bytes are copied into it instead. An error names the output as shown.
 */
bool replace_file(struct tempfile *temp, const char *path, const char *shown, struct error *error);

#endif
