/* Decompression of whole buffers (RFC 1950, 1951 and 1952), with checksums verified. */
#ifndef CODEC_INFLATE_H
#define CODEC_INFLATE_H

#include "base/buf.h"
#include "base/error.h"

/*
 * Decompresses a zlib stream that holds exactly size bytes, and appends them to out. A size that
 * the stream is too short to hold, or one above LIMIT_INFLATED, is refused before anything is
 * allocated.
 */
bool zlib_inflate(struct buf *out, struct span stream, uint64_t size, struct error *error);

/* Appends to out what every member of a gzip file holds, up to LIMIT_INFLATED in all. */
bool gzip_inflate(struct buf *out, struct span file, struct error *error);

#endif
