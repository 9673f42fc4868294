/* Finds the directory in which the compiler ran, where the relative paths of a .gcno file start. */
#ifndef FORMATS_GCOV_DIRECTORY_H
#define FORMATS_GCOV_DIRECTORY_H

#include "base/buf.h"
#include "formats/gcov/gcno.h"

/*
 * Appends the directory for the .gcno file at this path. Returns false if nothing records it, so
 * that it had to be guessed from where the sources are.
 */
bool gcno_find_directory(struct buf *out, const struct gcno *notes, const char *path);

#endif
