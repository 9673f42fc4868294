/* A file mapped whole, for when only a few pages of a large one are needed. */
#ifndef IO_MAPPING_H
#define IO_MAPPING_H

#include <sys/stat.h>

#include "base/error.h"
#include "base/span.h"

struct mapping {
	struct span bytes;
	struct stat status; /* when it was mapped */
};

/*
 * Errors do not name the file. If it shrinks, touching what it lost ends the process as die does.
 * Not for several threads at once.
 */
bool mapping_open(struct mapping *mapping, const char *path, struct error *error);

/* Fails if the file was written since, so that what was read from it may be a mixture. */
bool mapping_check(const struct mapping *mapping, const char *path, struct error *error);

void mapping_close(struct mapping *mapping);

#endif
