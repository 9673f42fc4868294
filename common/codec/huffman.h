/* The alphabets and prefix codes of RFC 1951, which inflate and deflate share. */
#ifndef CODEC_HUFFMAN_H
#define CODEC_HUFFMAN_H

#include <stdbool.h>

#include "base/compiler.h"

enum block_type { BLOCK_STORED, BLOCK_FIXED, BLOCK_DYNAMIC };

enum {
	MATCH_MIN = 3,
	MATCH_MAX = 258,
	CODE_BITS_MAX = 15,

	/* The main alphabet: bytes, the end of a block, then the lengths of matches. */
	END_OF_BLOCK = 256,
	FIRST_LENGTH = 257,
	LENGTH_SYMBOLS = 29,
	MAIN_SYMBOLS = FIRST_LENGTH + LENGTH_SYMBOLS,
	DISTANCE_SYMBOLS = 30,

	/* The fixed codes have two more symbols each, which mean nothing. */
	FIXED_MAIN_SYMBOLS = 288,
	FIXED_DISTANCE_SYMBOLS = 32,

	/* The header alphabet encodes the other two's code lengths: 0 to 15, then runs. */
	RUN_OF_LAST = 16,
	RUN_OF_ZEROS = 17,
	LONG_RUN_OF_ZEROS = 18,
	HEADER_SYMBOLS = 19,
	HEADER_BITS_MAX = 7,
};

/* A symbol that stands for base plus the number in the bits that follow it. */
struct symbol_range {
	uint16_t base;
	uint8_t extra_bits;
};

extern const struct symbol_range huffman_length_ranges[LENGTH_SYMBOLS];
extern const struct symbol_range huffman_distance_ranges[DISTANCE_SYMBOLS];
extern const struct symbol_range huffman_run_ranges[HEADER_SYMBOLS - RUN_OF_LAST];

/* The order in which a block gives the code lengths of the header alphabet. */
extern const uint8_t huffman_header_order[HEADER_SYMBOLS];

void huffman_fixed_lengths(uint8_t main[FIXED_MAIN_SYMBOLS],
			   uint8_t distance[FIXED_DISTANCE_SYMBOLS]);

/*
 * Assigns the canonical codes, with the first bit lowest. Fails unless the lengths make a complete
 * code. As in zlib, an empty code and a single code of one bit are accepted too.
 */
bool huffman_codes(const uint8_t *lengths, size_t count, uint16_t *codes);

#endif
