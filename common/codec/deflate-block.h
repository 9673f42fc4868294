/* Writes one block of RFC 1951, in whichever of its three forms is shortest. */
#ifndef CODEC_DEFLATE_BLOCK_H
#define CODEC_DEFLATE_BLOCK_H

#include "base/buf.h"

/* A match, or with distance 0 a single byte. */
struct token {
	uint16_t length, distance;
};

/* Start with it zeroed, and set out. */
struct bit_writer {
	struct buf *out;
	uint64_t word;
	unsigned count;
};

/* Writes data, which the tokens must encode, as one block. The last block is padded to a byte. */
void deflate_block(struct bit_writer *writer, struct span data, const struct token *tokens,
		   size_t count, bool last);

#endif
