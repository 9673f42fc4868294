/* Zstandard's two entropy codes, FSE and Huffman, and their streams of bits. */
#ifndef CODEC_ZSTD_ENTROPY_H
#define CODEC_ZSTD_ENTROPY_H

#include "base/cursor.h"

/* Bits that are read from the last toward the first. Those before the first are zeros. */
struct backward_bits {
	struct span bytes;
	int64_t left; /* negative once too many have been taken */
};

/* Starts after the highest set bit of the last byte, which marks the end. */
struct backward_bits bits_start(struct span bytes);

uint32_t bits_peek_near_edge(const struct backward_bits *bits, unsigned count);

/* These take a count of at most 31. */
static inline uint32_t
bits_peek(const struct backward_bits *bits, unsigned count)
{
	const int64_t first = bits->left - count;

	if (UNLIKELY(first < 0 || (size_t)first / 8 + 8 > bits->bytes.len))
		return bits_peek_near_edge(bits, count);
	return (uint32_t)(load_le64(bits->bytes.ptr + first / 8) >> first % 8) &
	       ((1U << count) - 1);
}

static inline uint32_t
bits_take(struct backward_bits *bits, unsigned count)
{
	const uint32_t value = bits_peek(bits, count);

	bits->left -= count;
	return value;
}

enum { FSE_LOG_MAX = 9, HUFFMAN_LOG_MAX = 11 };

/* A state gives a symbol. The next state is its base plus a number of that many bits. */
struct fse_state {
	uint8_t symbol, bits;
	uint16_t base;
};

struct fse_table {
	bool is_built;
	unsigned log; /* it has 2^log states */
	struct fse_state states[1 << FSE_LOG_MAX];
};

/* The shares of the symbols add up to 2^log. A share of -1 counts as 1, and means "less than 1". */
void fse_build(struct fse_table *table, const int16_t *shares, size_t symbols, unsigned log);

/* Reads the description of a table, with at most so many symbols and such a log. */
bool fse_read(struct fse_table *table, struct cursor *c, size_t most_symbols, unsigned most_log);

static inline struct fse_state
fse_first(const struct fse_table *table, struct backward_bits *bits)
{
	return table->states[bits_take(bits, table->log)];
}

static inline struct fse_state
fse_next(const struct fse_table *table, struct fse_state state, struct backward_bits *bits)
{
	return table->states[state.base + bits_take(bits, state.bits)];
}

/* It is indexed by the next log bits. A log of 0 means that there is no table. */
struct literal_code {
	unsigned log;
	struct {
		uint8_t symbol, bits;
	} entries[1 << HUFFMAN_LOG_MAX];
};

bool literal_code_read(struct literal_code *code, struct cursor *c);

/* Decodes count bytes, and returns whether they used the stream exactly. */
bool literal_code_decode(const struct literal_code *code, struct span stream, char *to,
			 size_t count);

#endif
