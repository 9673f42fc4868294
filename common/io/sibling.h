/* Finds the other filters, which are installed beside this one. */
#ifndef IO_SIBLING_H
#define IO_SIBLING_H

#include "base/arena.h"
#include "base/error.h"

/*
 * The directory of the running program, with links followed and a slash at the end. name is its
 * argv[0]. NULL on an error.
 */
const char *sibling_directory(const char *name, struct arena *arena, struct error *error);

#endif
