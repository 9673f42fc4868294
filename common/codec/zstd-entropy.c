#include "codec/zstd-entropy.h"

enum { SYMBOLS_MAX = 256 };

/* The position of the highest set bit of a number that is not 0. */
static unsigned
top_bit(uint32_t number)
{
	unsigned position = 0;

	while (number >>= 1)
		position++;
	return position;
}

struct backward_bits
bits_start(struct span bytes)
{
	const uint8_t last = bytes.len ? span_bytes(bytes)[bytes.len - 1] : 0;

	return (struct backward_bits){bytes,
				      last ? (int64_t)(bytes.len - 1) * 8 + top_bit(last) : -1};
}

/* Returns count bits from the one at first upward. Those outside the bytes are zeros. */
static uint32_t
bits_at(struct span bytes, int64_t first, unsigned count)
{
	uint32_t value = 0;

	for (int64_t at = first + count - 1; at >= first; at--)
		value = value << 1 | (at >= 0 && (size_t)at / 8 < bytes.len &&
				      span_bytes(bytes)[at / 8] >> at % 8 & 1);
	return value;
}

uint32_t
bits_peek_near_edge(const struct backward_bits *bits, unsigned count)
{
	return bits_at(bits->bytes, bits->left - count, count);
}

/* See section 4.1.1 of the RFC. */
void
fse_build(struct fse_table *table, const int16_t *shares, size_t symbols, unsigned log)
{
	const size_t size = (size_t)1 << log, step = size / 2 + size / 8 + 3;
	size_t common = size, at = 0; /* the rarest symbols have the states from common on */
	uint32_t next[SYMBOLS_MAX] = {0};

	for (size_t symbol = 0; symbol < symbols; symbol++) {
		next[symbol] = shares[symbol] < 0 ? 1 : (uint32_t)shares[symbol];
		if (shares[symbol] < 0)
			table->states[--common].symbol = (uint8_t)symbol;
	}
	for (size_t symbol = 0; symbol < symbols; symbol++) {
		for (int i = 0; i < shares[symbol]; i++) {
			table->states[at].symbol = (uint8_t)symbol;
			do
				at = (at + step) & (size - 1);
			while (at >= common);
		}
	}
	for (struct fse_state *state = table->states; state < table->states + size; state++) {
		const uint32_t rank = next[state->symbol]++;

		state->bits = (uint8_t)(log - top_bit(rank));
		state->base = (uint16_t)((rank << state->bits) - size);
	}
	table->log = log;
	table->is_built = true;
}

/* Takes a number from 0 to most. The lowest ones are written with a bit less than the others. */
static uint32_t
take_share(struct span bytes, int64_t *at, uint32_t most)
{
	const unsigned width = top_bit(most) + 1;
	const uint32_t half = 1U << (width - 1), short_ones = 2 * half - 1 - most;
	const uint32_t value = bits_at(bytes, *at, width);

	if (value % half < short_ones) {
		*at += width - 1;
		return value % half;
	}
	*at += width;
	return value < half ? value : value - short_ones;
}

bool
fse_read(struct fse_table *table, struct cursor *c, size_t most_symbols, unsigned most_log)
{
	const struct span bytes = {(const char *)c->base + c->pos, cur_left(c)};
	const unsigned log = bits_at(bytes, 0, 4) + 5;
	int16_t shares[SYMBOLS_MAX] = {0};
	uint32_t left = 1U << log;
	size_t symbols = 0;
	int64_t at = 4;

	while (left && symbols < most_symbols && log <= most_log) {
		const int share = (int)take_share(bytes, &at, left + 1) - 1;

		shares[symbols++] = (int16_t)share;
		left -= share < 0 ? 1 : (uint32_t)share;

		/* Pairs of bits count the further symbols that have no share. A 3 means "go on". */
		for (uint32_t zeros = share ? 0 : 3; zeros == 3; at += 2)
			symbols += zeros = bits_at(bytes, at, 2);
	}
	if (left)
		return cur_fail(c, "the shares of an FSE table do not add up");
	fse_build(table, shares, symbols, log);
	return cur_take(c, (uint64_t)(at + 7) / 8) != NULL;
}

/* Two states take turns, until one of them runs out of bits. Returns the number of weights. */
static size_t
read_coded_weights(struct cursor c, uint8_t *weights)
{
	enum { WEIGHT_LOG_MAX = 6 };
	struct fse_table table = {0};
	size_t count = 0;

	if (!fse_read(&table, &c, HUFFMAN_LOG_MAX + 1, WEIGHT_LOG_MAX))
		return 0;

	struct backward_bits bits = bits_start(cur_span(&c, cur_left(&c)));
	struct fse_state states[2] = {fse_first(&table, &bits)};

	states[1] = fse_first(&table, &bits);
	for (; bits.left >= 0 && count < SYMBOLS_MAX - 2; count++) {
		weights[count] = states[count % 2].symbol;
		states[count % 2] = fse_next(&table, states[count % 2], &bits);
	}
	weights[count] = states[count % 2].symbol;
	return bits.left < 0 ? count + 1 : 0;
}

/* A weight W gives its symbol 2^(W-1) entries. The last one is whatever fills the table. */
bool
literal_code_read(struct literal_code *code, struct cursor *c)
{
	enum { PLAIN_WEIGHTS = 128 };
	const unsigned header = cur_u8(c);
	uint8_t weights[SYMBOLS_MAX + 1];
	size_t count = 0;
	uint32_t total = 0;

	if (header < PLAIN_WEIGHTS)
		count = read_coded_weights(cur_section(c, header, c->section), weights);
	for (unsigned pair = 0; header >= PLAIN_WEIGHTS + count; count++) {
		pair = count % 2 ? pair << 4 : cur_u8(c);
		weights[count] = pair >> 4 & 15;
	}
	for (size_t i = 0; i < count; i++)
		total += 1U << weights[i] >> 1;

	const unsigned log = top_bit(total) + 1;
	const uint32_t rest = (1U << log) - total;

	if (!cur_ok(c) || !total || log > HUFFMAN_LOG_MAX || rest & (rest - 1))
		return cur_fail(c, "the weights of a Huffman code do not add up");
	weights[count++] = (uint8_t)(top_bit(rest) + 1);
	code->log = log;
	for (unsigned weight = 1, at = 0; weight <= log; weight++) {
		for (size_t symbol = 0; symbol < count; symbol++) {
			for (unsigned i = 0; weights[symbol] == weight && i < 1U << weight >> 1;
			     i++) {
				code->entries[at].symbol = (uint8_t)symbol;
				code->entries[at++].bits = (uint8_t)(log + 1 - weight);
			}
		}
	}
	return true;
}

bool
literal_code_decode(const struct literal_code *code, struct span stream, char *to, size_t count)
{
	struct backward_bits bits = bits_start(stream);
	size_t done = 0;

	for (; done < count && bits.left > 0; done++) {
		const uint32_t index = bits_peek(&bits, code->log);

		to[done] = (char)code->entries[index].symbol;
		bits.left -= code->entries[index].bits;
	}
	return done == count && bits.left == 0;
}
