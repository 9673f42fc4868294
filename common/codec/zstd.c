/*
 * Zstandard's frames and blocks. A compressed block has literals, and then sequences, each of which
 * copies some of the literals and then some earlier output.
 */
#include "codec/zstd.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "codec/checksum.h"
#include "codec/zstd-entropy.h"

#define FRAME_MAGIC UINT32_C(0xfd2fb528)
#define SKIPPABLE_MAGIC UINT32_C(0x184d2a50) /* its lowest four bits may be anything */

enum { BLOCK_BYTES_MAX = 128 << 10, BLOCK_HEADER_BYTES = 3, CHECKSUM_BYTES = 4 };

/* How a block, or its literals, are stored. Only literals may reuse the last code. */
enum storage { STORED_RAW, STORED_AS_RUN, STORED_COMPRESSED, STORED_WITH_LAST_CODE };

/* The three numbers of a sequence, in the order of their tables. */
enum { LITERAL_LENGTH, OFFSET, MATCH_LENGTH, SEQUENCE_PARTS };

struct zstd {
	struct buf input;
	size_t used; /* of the input */

	bool is_in_frame, has_checksum;
	struct xxh64 checksum;
	uint64_t window;   /* how far back a match may reach */
	struct buf output; /* of this frame: at least the last window of it */
	uint32_t recent_offsets[3];
	struct literal_code code;
	struct fse_table tables[SEQUENCE_PARTS];
	char literals[BLOCK_BYTES_MAX];
};

/* The predefined distributions of section 3.1.1.3.2.2. */
static const int16_t literal_length_shares[] = {4, 3, 2, 2, 2, 2, 2, 2, 2,  2,	2,  2,
						2, 1, 1, 1, 2, 2, 2, 2, 2,  2,	2,  2,
						2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1};
static const int16_t offset_shares[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
					1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1};
static const int16_t match_length_shares[] = {
    1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,	 1,  1,	 1,  1,	 1,  1, 1,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1};

static const struct {
	const int16_t *shares;
	uint8_t symbols, log, most_symbols, most_log;
} alphabets[SEQUENCE_PARTS] = {
    [LITERAL_LENGTH] = {literal_length_shares, COUNT_OF(literal_length_shares), 6, 36, 9},
    [OFFSET] = {offset_shares, COUNT_OF(offset_shares), 5, 32, 8},
    [MATCH_LENGTH] = {match_length_shares, COUNT_OF(match_length_shares), 6, 53, 9},
};

/* A symbol for a long length stands for a base, plus a number of so many bits. */
struct length_range {
	uint32_t base;
	uint8_t bits;
};

enum { SHORT_LITERAL_LENGTHS = 16, SHORT_MATCH_LENGTHS = 32, SHORTEST_MATCH = 3 };

static const struct length_range long_literal_lengths[] = {
    {16, 1},	{18, 1},    {20, 1},	{22, 1},     {24, 2},	  {28, 2},    {32, 3},
    {40, 3},	{48, 4},    {64, 6},	{128, 7},    {256, 8},	  {512, 9},   {1024, 10},
    {2048, 11}, {4096, 12}, {8192, 13}, {16384, 14}, {32768, 15}, {65536, 16}};
static const struct length_range long_match_lengths[] = {
    {35, 1},	{37, 1},    {39, 1},	{41, 1},    {43, 2},	 {47, 2},     {51, 3},
    {59, 3},	{67, 4},    {83, 4},	{99, 5},    {131, 7},	 {259, 8},    {515, 9},
    {1027, 10}, {2051, 11}, {4099, 12}, {8195, 13}, {16387, 14}, {32771, 15}, {65539, 16}};

/* Four streams each hold a quarter of the literals. The sizes of the first three come first. */
static bool
decode_literals(struct zstd *z, struct cursor *c, size_t streams, size_t count)
{
	struct cursor sizes = cur_section(c, 2 * (streams - 1), c->section);
	const size_t share = (count + streams - 1) / streams;

	for (size_t i = 0; i < streams; i++) {
		const bool is_last = i == streams - 1;
		const struct span stream = cur_span(c, is_last ? cur_left(c) : cur_u16(&sizes));

		if (!z->code.log || share * (streams - 1) > count ||
		    !literal_code_decode(&z->code, stream, z->literals + i * share,
					 is_last ? count - i * share : share))
			return cur_fail(c, "the literals cannot be decoded");
	}
	return true;
}

/* See section 3.1.1.3.1. */
static struct span
read_literals(struct zstd *z, struct cursor *c)
{
	const unsigned first = cur_u8(c), storage = first & 3, form = first >> 2 & 3;
	const bool is_coded = storage >= STORED_COMPRESSED;
	const unsigned further = is_coded ? MAX(form, 1) + 1 : form % 2 ? (form + 1) / 2 : 0;
	const uint64_t sizes = further ? cur_uint(c, further) << 4 | first >> 4 : first >> 3;

	/* Coded literals have two sizes of equal width: their own, and that of their streams. */
	const unsigned width = is_coded ? 4 * further + 2 : 20;
	const size_t count = (size_t)(sizes & ((1U << width) - 1));

	if (count > BLOCK_BYTES_MAX) {
		cur_error(c, "there are too many literals");
	} else if (storage == STORED_RAW) {
		return cur_span(c, count);
	} else if (storage == STORED_AS_RUN) {
		memset(z->literals, cur_u8(c), count);
	} else {
		struct cursor coded = cur_section(c, sizes >> width, c->section);

		if (storage == STORED_WITH_LAST_CODE || literal_code_read(&z->code, &coded))
			decode_literals(z, &coded, form ? 4 : 1, count);
	}
	return (struct span){z->literals, cur_ok(c) ? count : 0};
}

static bool
read_tables(struct zstd *z, struct cursor *c)
{
	enum { PREDEFINED, ONE_SYMBOL, DESCRIBED };
	const unsigned modes = cur_u8(c);

	for (unsigned part = 0; part < SEQUENCE_PARTS && cur_ok(c); part++) {
		struct fse_table *table = &z->tables[part];
		const unsigned mode = modes >> (6 - 2 * part) & 3;

		if (mode == PREDEFINED) {
			fse_build(table, alphabets[part].shares, alphabets[part].symbols,
				  alphabets[part].log);
		} else if (mode == ONE_SYMBOL) {
			table->states[0] = (struct fse_state){.symbol = cur_u8(c)};
			table->log = 0;
			table->is_built = table->states[0].symbol < alphabets[part].most_symbols;
		} else if (mode == DESCRIBED) {
			fse_read(table, c, alphabets[part].most_symbols, alphabets[part].most_log);
		}
		if (!table->is_built)
			return cur_fail(c, "a table of the sequences is missing");
	}
	return cur_ok(c);
}

/* The values 1 to 3 stand for recent offsets, and mean the next one if no literals came between. */
static uint32_t
resolve_offset(uint32_t recent[3], uint32_t value, bool has_literals)
{
	const uint32_t index = value > 3 ? 3 : value - has_literals;
	const uint32_t offset = value > 3 ? value - 3 : index == 3 ? recent[0] - 1 : recent[index];

	if (index >= 2)
		recent[2] = recent[1];
	if (index >= 1)
		recent[1] = recent[0];
	return recent[0] = offset;
}

static inline uint32_t
take_length(struct backward_bits *bits, struct length_range range)
{
	return range.base + bits_take(bits, range.bits);
}

/* Returns the new end of the output, and leaves the literals that follow the last sequence. */
static char *
run_sequences(struct zstd *z, struct cursor *c, size_t count, struct span *literals, char *to)
{
	const char *limit = to + BLOCK_BYTES_MAX;
	struct backward_bits bits = bits_start(cur_span(c, cur_left(c)));
	struct fse_state literal = fse_first(&z->tables[LITERAL_LENGTH], &bits);
	struct fse_state distance = fse_first(&z->tables[OFFSET], &bits);
	struct fse_state match = fse_first(&z->tables[MATCH_LENGTH], &bits);

	while (count--) {
		const uint32_t value = (1U << distance.symbol) + bits_take(&bits, distance.symbol);
		const size_t repeated =
		    match.symbol < SHORT_MATCH_LENGTHS
			? match.symbol + (uint32_t)SHORTEST_MATCH
			: take_length(&bits,
				      long_match_lengths[match.symbol - SHORT_MATCH_LENGTHS]);
		const size_t copied =
		    literal.symbol < SHORT_LITERAL_LENGTHS
			? literal.symbol
			: take_length(&bits,
				      long_literal_lengths[literal.symbol - SHORT_LITERAL_LENGTHS]);
		const size_t offset = resolve_offset(z->recent_offsets, value, copied > 0);

		if (copied > literals->len || literals->len + repeated > (size_t)(limit - to) ||
		    offset - 1 >= (size_t)(to - z->output.data) + copied) {
			cur_error(c, "a sequence reaches outside the data");
			return to;
		}
		memcpy(to, literals->ptr, copied);
		*literals = span_after(*literals, copied);
		to += copied;

		/* A match may overlap its own copy, which then repeats. */
		for (const char *from = to - offset, *end = to + repeated; to < end;) {
			const size_t size = (size_t)MIN(to - from, end - to);

			to = (char *)memcpy(to, from, size) + size;
		}
		if (count) {
			literal = fse_next(&z->tables[LITERAL_LENGTH], literal, &bits);
			match = fse_next(&z->tables[MATCH_LENGTH], match, &bits);
			distance = fse_next(&z->tables[OFFSET], distance, &bits);
		}
	}
	if (bits.left != 0)
		cur_error(c, "the sequences do not end with their bits");
	return to;
}

static void
decompress_block(struct zstd *z, struct cursor *c)
{
	struct span literals = read_literals(z, c);
	char *to = buf_reserve(&z->output, BLOCK_BYTES_MAX);
	size_t count = cur_u8(c);

	if (count == 255)
		count = cur_u16(c) + (size_t)0x7f00;
	else if (count >= 128)
		count = (count - 128) << 8 | cur_u8(c);
	if (count && read_tables(z, c))
		buf_commit(&z->output, run_sequences(z, c, count, &literals, to));
	buf_put(&z->output, literals);
}

/* Returns the size of the header or of a skippable frame, or 0 if it has not all arrived. */
static size_t
start_frame(struct zstd *z, struct span input, struct error *error)
{
	enum {
		SHORTEST_FRAME = 8,
		ONE_SEGMENT = 1 << 5,
		HAS_CHECKSUM = 1 << 2,
		HAS_DICTIONARY = 3
	};
	struct cursor c = cur_over(input, "zstd frame", error);

	if (input.len < SHORTEST_FRAME)
		return 0;

	const uint32_t magic = cur_u32(&c);

	if (magic >> 4 == SKIPPABLE_MAGIC >> 4) {
		const uint32_t size = cur_u32(&c);

		return size <= cur_left(&c) ? c.pos + size : 0;
	}

	const unsigned flags = cur_u8(&c), window = flags & ONE_SEGMENT ? 0 : cur_u8(&c);
	const unsigned size_bytes = flags >> 6 ? 1U << (flags >> 6) : (flags & ONE_SEGMENT) != 0;

	if (magic != FRAME_MAGIC || flags & HAS_DICTIONARY) {
		error_set(error, "expected a zstd frame that needs no dictionary");
		return 0;
	}
	if (size_bytes > cur_left(&c))
		return 0;

	const uint64_t size =
	    size_bytes ? cur_uint(&c, size_bytes) + (size_bytes == 2 ? 256 : 0) : 0;

	z->window =
	    flags & ONE_SEGMENT ? size : (UINT64_C(128) << (window >> 3)) * (8 + (window & 7));
	if (z->window > LIMIT_INFLATED)
		error_set(error, "a zstd window is larger than the limit of %" PRIu32 " bytes",
			  LIMIT_INFLATED);
	z->is_in_frame = true;
	z->has_checksum = flags & HAS_CHECKSUM;
	z->checksum = xxh64_start();
	z->output.len = z->code.log = 0;
	memcpy(z->recent_offsets, (const uint32_t[]){1, 4, 8}, sizeof z->recent_offsets);
	for (size_t part = 0; part < SEQUENCE_PARTS; part++)
		z->tables[part].is_built = false;
	return c.pos;
}

/* Forgets the output that no match can reach. Waiting for twice as much keeps the copying cheap. */
static void
slide_window(struct zstd *z)
{
	if (z->output.len <= 2 * z->window)
		return;
	memmove(z->output.data, z->output.data + z->output.len - z->window, (size_t)z->window);
	z->output.len = (size_t)z->window;
}

bool
zstd_next(struct zstd *z, struct span *block, struct error *error)
{
	for (size_t size = 1; !z->is_in_frame && size; z->used += size)
		size = start_frame(z, span_after(buf_view(&z->input), z->used), error);

	struct cursor c = cur_over(span_after(buf_view(&z->input), z->used), "zstd block", error);

	if (!z->is_in_frame || !cur_ok(&c) || c.len < BLOCK_HEADER_BYTES)
		return false;

	const uint32_t header = (uint32_t)cur_uint(&c, BLOCK_HEADER_BYTES);
	const bool is_last = header & 1;
	const size_t storage = header >> 1 & 3, size = header >> 3;
	const size_t stored = storage == STORED_AS_RUN ? 1 : size;
	const size_t trailer = is_last && z->has_checksum ? CHECKSUM_BYTES : 0;

	if (size > BLOCK_BYTES_MAX || storage > STORED_COMPRESSED)
		return fail(error, "a zstd block has an impossible header");
	if (stored + trailer > cur_left(&c))
		return false;
	slide_window(z);

	const size_t start = z->output.len;
	struct cursor body = cur_section(&c, stored, c.section);

	if (storage == STORED_RAW)
		buf_put(&z->output, cur_span(&body, size));
	else if (storage == STORED_AS_RUN)
		buf_fill(&z->output, (char)cur_u8(&body), size);
	else
		decompress_block(z, &body);
	*block = span_after(buf_view(&z->output), start);
	if (z->has_checksum)
		xxh64_add(&z->checksum, *block);
	if (trailer && cur_u32(&c) != (uint32_t)xxh64_finish(&z->checksum))
		error_set(error, "a zstd frame does not match its checksum");
	z->used += c.pos;
	z->is_in_frame = !is_last;
	return cur_ok(&c);
}

struct zstd *
zstd_new(void)
{
	return xcalloc(1, sizeof(struct zstd));
}

void
zstd_free(struct zstd *z)
{
	if (!z)
		return;
	buf_free(&z->input);
	buf_free(&z->output);
	free(z);
}

void
zstd_feed(struct zstd *z, struct span piece)
{
	if (z->used)
		memmove(z->input.data, z->input.data + z->used, z->input.len - z->used);
	z->input.len -= z->used;
	z->used = 0;
	buf_put(&z->input, piece);
}

bool
zstd_is_waiting(const struct zstd *z)
{
	return z->used < z->input.len;
}

bool
zstd_inflate(struct buf *out, struct span frames, uint64_t size, struct error *error)
{
	struct zstd *z = zstd_new();
	uint64_t total = 0;

	if (size > LIMIT_INFLATED)
		error_set(error, "%" PRIu64 " bytes are more than the limit of %" PRIu32, size,
			  LIMIT_INFLATED);
	zstd_feed(z, frames);
	for (struct span block; total <= size && zstd_next(z, &block, error); total += block.len)
		buf_put(out, block);
	if (total != size || z->is_in_frame || zstd_is_waiting(z))
		error_set(error, "the zstd data does not hold the %" PRIu64 " bytes that it should",
			  size);
	zstd_free(z);
	return !failed(error);
}
