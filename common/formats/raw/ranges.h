/*
 * Reads ranges of bytes from a raw input. Of a large file, only the ranges that are asked for are
 * read. A pipe is read up to the end of the range, and stays in the source's window until its
 * reader consumes it. A range is valid until the next is read. A failure to read sets the import's
 * error, and looks like the end of the input.
 */
#ifndef FORMATS_RAW_RANGES_H
#define FORMATS_RAW_RANGES_H

#include "formats/shared/import.h"

/* A range of this size is still in the processor's cache when it is used. */
enum { CHUNK_BYTES = 128 << 10 };

struct ranges {
	const struct import *import;
	bool may_seek;	  /* the source is a regular file, and more of it follows its window */
	struct buf store; /* the range that was last read from beyond the window */
	uint64_t offset;  /* of the store in the file */
};

/* Returns size bytes from an offset, or none if the input ends sooner. */
struct span ranges_read(struct ranges *ranges, uint64_t offset, uint64_t size);

/*
 * Returns at least size bytes from an offset, or all that the input has. It reads ahead, for a
 * caller that goes on from there in small steps.
 */
struct span ranges_read_on(struct ranges *ranges, uint64_t offset, uint64_t size);

#endif
