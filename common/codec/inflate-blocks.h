/* The blocks of RFC 1951, without a wrapper. */
#ifndef CODEC_INFLATE_BLOCKS_H
#define CODEC_INFLATE_BLOCKS_H

#include "base/buf.h"
#include "base/cursor.h"

/* Appends at most limit bytes, after making room for expected, and moves past the last block. */
bool inflate_blocks(struct buf *out, struct cursor *in, size_t expected, size_t limit);

#endif
