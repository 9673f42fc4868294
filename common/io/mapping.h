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
 * Maps a file. Errors do not name it. If the file shrinks later, reading a lost page ends the
 * process with a message. Only one thread at a time may call this.
 */
bool mapping_open(struct mapping *mapping, const char *path, struct error *error);

/* Fails if the file was written after it was mapped, since what was read may mix two versions. */
bool mapping_check(const struct mapping *mapping, const char *path, struct error *error);

/* Takes the pages that were read out of this process's memory. They come back if read again. */
void mapping_release(const struct mapping *mapping);

void mapping_close(struct mapping *mapping);

#endif
