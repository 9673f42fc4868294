/* Builds the Huffman codes for one deflate block, and writes the block. */
#include "codec/deflate-block.h"

#include "base/sort.h"
#include "codec/huffman.h"

struct code {
	size_t count; /* the number of symbols, without unused ones at the end */
	uint32_t uses[FIXED_MAIN_SYMBOLS];
	uint8_t lengths[FIXED_MAIN_SYMBOLS];
	uint16_t bits[FIXED_MAIN_SYMBOLS];
};

struct codes {
	struct code main, distance;
};

/* The header of a dynamic block, which encodes the lengths of its codes. */
struct header {
	struct code code;
	size_t order_count, count;
	struct {
		uint8_t symbol, extra;
	} items[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
};

static void
put_bits(struct bit_writer *w, uint64_t bits, unsigned count)
{
	w->word |= bits << w->count;
	w->count += count;
	if (w->count >= 32) {
		buf_le32(w->out, (uint32_t)w->word);
		w->word >>= 32;
		w->count -= 32;
	}
}

static void
flush_bits(struct bit_writer *w)
{
	for (; w->count; w->count -= MIN(w->count, 8), w->word >>= 8)
		buf_putc(w->out, (char)w->word);
}

static void
put_symbol(struct bit_writer *w, const struct code *code, unsigned symbol)
{
	put_bits(w, code->bits[symbol], code->lengths[symbol]);
}

/* Ranges double in size after every four symbols for lengths, and every two for distances. */
static unsigned
range_symbol(unsigned offset, unsigned group_bits)
{
	unsigned extra_bits = highest_bit(offset | 1U << group_bits) - group_bits;

	return (extra_bits << group_bits) + (offset >> extra_bits);
}

static unsigned
length_symbol(unsigned length)
{
	return length == MATCH_MAX ? LENGTH_SYMBOLS - 1 : range_symbol(length - MATCH_MIN, 2);
}

static unsigned
distance_symbol(unsigned distance)
{
	return range_symbol(distance - 1, 1);
}

/* Runs Huffman's algorithm on leaves sorted by rising weight. Returns the greatest depth. */
static unsigned
leaf_depths(const struct keyed *leaves, size_t count)
{
	uint64_t weights[2 * MAIN_SYMBOLS] = {0};
	size_t parents[2 * MAIN_SYMBOLS] = {0}, root = 2 * count - 2;
	uint8_t depths[2 * MAIN_SYMBOLS] = {0};

	for (size_t i = 0; i < count; i++)
		weights[i] = leaves[i].key;
	for (size_t node = count, leaf = 0, inner = count; node <= root; node++) {
		for (int side = 0; side < 2; side++) {
			bool take_leaf =
			    leaf < count && (inner == node || weights[leaf] <= weights[inner]);
			size_t child = take_leaf ? leaf++ : inner++;

			weights[node] += weights[child];
			parents[child] = node;
		}
	}
	for (size_t node = root; node-- > 0;)
		depths[node] = (uint8_t)(depths[parents[node]] + 1);
	for (size_t i = 0; i < count; i++)
		*(uint8_t *)leaves[i].item = depths[i];
	return depths[0];
}

static void
build_code(struct code *code, size_t symbols, unsigned bits_max)
{
	struct keyed leaves[MAIN_SYMBOLS];
	size_t count = 0;

	for (size_t i = 0; i < symbols; i++)
		if (code->uses[i])
			leaves[count++] = (struct keyed){code->uses[i], &code->lengths[i]};
	/* Some decoders require a complete code, which needs at least two symbols. */
	for (size_t i = 0; count < 2; i++)
		if (!code->uses[i])
			leaves[count++] = (struct keyed){1, &code->lengths[i]};
	sort_keyed(leaves, count);
	/* If the tree is too deep, raise the lowest weights. That costs almost nothing. */
	for (uint64_t least = 2; leaf_depths(leaves, count) > bits_max; least *= 2)
		for (size_t i = 0; i < count; i++)
			leaves[i].key = MAX(leaves[i].key, least);
	for (code->count = symbols; code->lengths[code->count - 1] == 0;)
		code->count--;
	huffman_codes(code->lengths, code->count, code->bits);
}

static void
build_dynamic_codes(struct codes *codes, struct span data, const struct token *tokens, size_t count)
{
	const uint8_t *bytes = span_bytes(data);

	for (size_t i = 0; i < count; bytes += tokens[i++].length) {
		if (tokens[i].distance) {
			codes->main.uses[FIRST_LENGTH + length_symbol(tokens[i].length)]++;
			codes->distance.uses[distance_symbol(tokens[i].distance)]++;
		} else {
			codes->main.uses[*bytes]++;
		}
	}
	codes->main.uses[END_OF_BLOCK] = 1;
	build_code(&codes->main, MAIN_SYMBOLS, CODE_BITS_MAX);
	build_code(&codes->distance, DISTANCE_SYMBOLS, CODE_BITS_MAX);
}

/* Keeps the numbers of uses. */
static void
switch_to_fixed_codes(struct codes *codes)
{
	huffman_fixed_lengths(codes->main.lengths, codes->distance.lengths);
	huffman_codes(codes->main.lengths, FIXED_MAIN_SYMBOLS, codes->main.bits);
	huffman_codes(codes->distance.lengths, FIXED_DISTANCE_SYMBOLS, codes->distance.bits);
}

/* Encodes the code length at index at, or a run from there. Returns how many lengths it covered. */
static size_t
add_header_item(struct header *header, const uint8_t *lengths, size_t at, size_t count)
{
	uint8_t symbol = lengths[at], extra = 0;
	size_t run = 1;

	while (at + run < count && lengths[at + run] == symbol)
		run++;
	if (run >= 3 && (symbol == 0 || (at && lengths[at - 1] == symbol))) {
		symbol = symbol ? RUN_OF_LAST : run < 11 ? RUN_OF_ZEROS : LONG_RUN_OF_ZEROS;

		struct symbol_range range = huffman_run_ranges[symbol - RUN_OF_LAST];

		extra = (uint8_t)MIN(run - range.base, (1U << range.extra_bits) - 1);
		run = (size_t)range.base + extra;
	} else {
		run = 1;
	}
	header->items[header->count].symbol = symbol;
	header->items[header->count++].extra = extra;
	header->code.uses[symbol]++;
	return run;
}

static void
build_header(struct header *header, const struct codes *codes)
{
	uint8_t lengths[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
	size_t count = codes->main.count + codes->distance.count;

	memcpy(lengths, codes->main.lengths, codes->main.count);
	memcpy(lengths + codes->main.count, codes->distance.lengths, codes->distance.count);
	for (size_t at = 0; at < count;)
		at += add_header_item(header, lengths, at, count);
	build_code(&header->code, HEADER_SYMBOLS, HEADER_BITS_MAX);
	header->order_count = HEADER_SYMBOLS;
	while (header->code.lengths[huffman_header_order[header->order_count - 1]] == 0)
		header->order_count--;
}

/* Returns a cost in bits, as all costs here are. Symbols from first on have extra bits. */
static size_t
code_cost(const struct code *code, size_t first, const struct symbol_range *ranges)
{
	size_t cost = 0;

	for (size_t i = 0; i < code->count; i++)
		cost += (size_t)code->uses[i] *
			(code->lengths[i] + (i < first ? 0U : ranges[i - first].extra_bits));
	return cost;
}

static size_t
tokens_cost(const struct codes *codes)
{
	return code_cost(&codes->main, FIRST_LENGTH, huffman_length_ranges) +
	       code_cost(&codes->distance, 0, huffman_distance_ranges);
}

static size_t
header_cost(const struct header *header)
{
	return 5 + 5 + 4 + 3 * header->order_count +
	       code_cost(&header->code, RUN_OF_LAST, huffman_run_ranges);
}

static void
put_header(struct bit_writer *w, const struct header *header, const struct codes *codes)
{
	put_bits(w, codes->main.count - FIRST_LENGTH, 5);
	put_bits(w, codes->distance.count - 1, 5);
	put_bits(w, header->order_count - 4, 4);
	for (size_t i = 0; i < header->order_count; i++)
		put_bits(w, header->code.lengths[huffman_header_order[i]], 3);
	for (size_t i = 0; i < header->count; i++) {
		unsigned symbol = header->items[i].symbol;

		put_symbol(w, &header->code, symbol);
		if (symbol >= RUN_OF_LAST)
			put_bits(w, header->items[i].extra,
				 huffman_run_ranges[symbol - RUN_OF_LAST].extra_bits);
	}
}

static void
put_extra_bits(struct bit_writer *w, struct symbol_range range, unsigned value)
{
	put_bits(w, value - range.base, range.extra_bits);
}

static void
put_match(struct bit_writer *w, const struct codes *codes, struct token match)
{
	unsigned length = length_symbol(match.length), distance = distance_symbol(match.distance);

	put_symbol(w, &codes->main, FIRST_LENGTH + length);
	put_extra_bits(w, huffman_length_ranges[length], match.length);
	put_symbol(w, &codes->distance, distance);
	put_extra_bits(w, huffman_distance_ranges[distance], match.distance);
}

static void
put_tokens(struct bit_writer *w, const struct codes *codes, struct span data,
	   const struct token *tokens, size_t count)
{
	const uint8_t *bytes = span_bytes(data);

	for (size_t i = 0; i < count; bytes += tokens[i++].length) {
		if (tokens[i].distance)
			put_match(w, codes, tokens[i]);
		else
			put_symbol(w, &codes->main, *bytes);
	}
	put_symbol(w, &codes->main, END_OF_BLOCK);
}

static void
put_stored(struct bit_writer *w, struct span data)
{
	flush_bits(w);
	buf_le16(w->out, (uint16_t)data.len);
	buf_le16(w->out, (uint16_t)~data.len);
	buf_put(w->out, data);
}

void
deflate_block(struct bit_writer *writer, struct span data, const struct token *tokens, size_t count,
	      bool last)
{
	struct codes dynamic = {0}, fixed;
	struct header header = {0};

	build_dynamic_codes(&dynamic, data, tokens, count);
	build_header(&header, &dynamic);
	fixed = dynamic;
	switch_to_fixed_codes(&fixed);

	size_t dynamic_cost = header_cost(&header) + tokens_cost(&dynamic);
	size_t fixed_cost = tokens_cost(&fixed);

	put_bits(writer, last, 1);
	if (data.len <= UINT16_MAX && 8 * (data.len + 4) < MIN(dynamic_cost, fixed_cost)) {
		put_bits(writer, BLOCK_STORED, 2);
		put_stored(writer, data);
	} else if (fixed_cost <= dynamic_cost) {
		put_bits(writer, BLOCK_FIXED, 2);
		put_tokens(writer, &fixed, data, tokens, count);
	} else {
		put_bits(writer, BLOCK_DYNAMIC, 2);
		put_header(writer, &header, &dynamic);
		put_tokens(writer, &dynamic, data, tokens, count);
	}
	if (last)
		flush_bits(writer);
}
