/* Decompression of Zstandard (RFC 8878), without dictionaries. */
#ifndef CODEC_ZSTD_H
#define CODEC_ZSTD_H

#include "base/buf.h"
#include "base/error.h"

/* A stream that arrives in pieces, and whose last frame need never end. */
struct zstd *zstd_new(void);
void zstd_free(struct zstd *z);

/* Appends a piece to the input that is waiting. */
void zstd_feed(struct zstd *z, struct span piece);

/*
 * Gives the contents of the next block, which are valid until the next call. Returns false if the
 * block has not all arrived, and on an error. A frame's checksum is verified with its last block.
 */
bool zstd_next(struct zstd *z, struct span *block, struct error *error);

/* Whether some input has been fed that zstd_next could not yet use. */
bool zstd_is_waiting(const struct zstd *z);

/* Decompresses whole frames that hold exactly size bytes, and appends those to out. */
bool zstd_inflate(struct buf *out, struct span frames, uint64_t size, struct error *error);

#endif
