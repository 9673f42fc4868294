/* The blocks of RFC 1951, without a wrapper. */
#ifndef CODEC_INFLATE_BLOCKS_H
#define CODEC_INFLATE_BLOCKS_H

#include "base/buf.h"
#include "base/cursor.h"

/*
 * Decodes blocks up to the last one, and appends at most limit bytes to out. expected is how much
 * room to reserve at the start.
 */
bool inflate_blocks(struct buf *out, struct cursor *in, size_t expected, size_t limit);

#endif
