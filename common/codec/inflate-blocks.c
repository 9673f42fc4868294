/* Decodes deflate blocks (RFC 1951) with look-up tables. */
#include "codec/inflate-blocks.h"

#include "base/cpu.h"
#include "codec/huffman.h"

/*
 * A decoding table is indexed by the next ROOT bits of input. Longer codes go through a link to a
 * subtable, indexed by the bits up to CODE_BITS_MAX. An entry holds:
 *	bits 0 to 5	the length of the code and its extra bits
 *	bits 8 to 11	the length of the code alone
 *	bits 12 to 15	flags; none for a match's length or distance, or a header symbol
 *	bits 16 to 31	the byte, the base of the range, or where the subtable starts
 */
enum { IS_BYTE = 1 << 12, IS_LINK = 1 << 13, IS_END = 1 << 14, IS_INVALID = 1 << 15 };

/* Only a complete code has subtables, so each of them serves two symbols or more. */
#define TABLE_SIZE(root, symbols) ((1 << (root)) + ((symbols) / 2 << (CODE_BITS_MAX - (root))))

enum {
	MAIN_ROOT = 11,
	DISTANCE_ROOT = 9,
	COPY_STEP = 16,
	/* One turn of the decoding loop writes less than this, so it checks for room only once. */
	SLACK = MATCH_MAX + 4 * COPY_STEP,
};

/* Past the end, the input reads as zeros; bits_overran tells whether any were consumed. */
struct bits {
	const uint8_t *base;
	size_t pos, len;
	uint64_t word;
	unsigned count;
};

struct inflater {
	struct cursor *in;
	struct bits bits;
	struct buf *out;
	size_t start, limit; /* where this stream's output begins, and how long it may be */
	bool tables_are_fixed;
	uint32_t main[TABLE_SIZE(MAIN_ROOT, FIXED_MAIN_SYMBOLS)];
	uint32_t distance[TABLE_SIZE(DISTANCE_ROOT, FIXED_DISTANCE_SYMBOLS)];
};

static ALWAYS_INLINE uint64_t
low_bits(uint64_t word, unsigned count)
{
	return word & ((UINT64_C(1) << count) - 1);
}

/* Leaves at least 56 bits in the word: a whole match takes at most 15 + 5 + 15 + 13. */
static ALWAYS_INLINE void
bits_refill(struct bits *bits)
{
	if (UNLIKELY(bits->pos + 8 > bits->len)) {
		for (; bits->count < 56; bits->count += 8, bits->pos++)
			if (bits->pos < bits->len)
				bits->word |= (uint64_t)bits->base[bits->pos] << bits->count;
		return;
	}
	bits->word |= load_le64(bits->base + bits->pos) << bits->count;
	bits->pos += (63 - bits->count) / 8;
	bits->count |= 56;
}

static ALWAYS_INLINE void
bits_drop(struct bits *bits, unsigned count)
{
	bits->word >>= count;
	bits->count -= count;
}

static unsigned
bits_take(struct bits *bits, unsigned count)
{
	bits_refill(bits);

	unsigned value = (unsigned)low_bits(bits->word, count);

	bits_drop(bits, count);
	return value;
}

/* Returns the offset of the first byte that has not been consumed even in part. */
static ALWAYS_INLINE size_t
bits_offset(const struct bits *bits)
{
	return bits->pos - bits->count / 8;
}

static ALWAYS_INLINE bool
bits_overran(const struct bits *bits)
{
	return bits->pos > bits->len && bits_offset(bits) > bits->len;
}

static struct bits
bits_at(const struct cursor *in)
{
	return (struct bits){.base = in->base, .pos = in->pos, .len = in->len};
}

/* Moves the cursor to the first whole byte that the bit reader has not consumed. */
static bool
sync_cursor(struct inflater *z)
{
	z->in->pos = MIN(bits_offset(&z->bits), z->in->len);
	if (bits_overran(&z->bits))
		return cur_fail(z->in, "cut short: expected more compressed data, found the end");
	return true;
}

static bool
damaged(struct inflater *z, const char *expected, const char *found)
{
	return sync_cursor(z) && cur_fail(z->in, "expected %s, found %s", expected, found);
}

static uint32_t
range_entry(struct symbol_range range)
{
	return (uint32_t)range.base << 16 | range.extra_bits;
}

static uint32_t
main_entry(uint32_t symbol)
{
	if (symbol <= END_OF_BLOCK)
		return symbol == END_OF_BLOCK ? IS_END : symbol << 16 | IS_BYTE;
	return symbol < MAIN_SYMBOLS ? range_entry(huffman_length_ranges[symbol - FIRST_LENGTH])
				     : IS_INVALID;
}

static uint32_t
distance_entry(uint32_t symbol)
{
	return symbol < DISTANCE_SYMBOLS ? range_entry(huffman_distance_ranges[symbol])
					 : IS_INVALID;
}

static uint32_t
header_entry(uint32_t symbol)
{
	return symbol << 16;
}

static void
fill_entries(uint32_t *table, unsigned table_bits, uint32_t code, unsigned length, uint32_t entry)
{
	for (; code < UINT32_C(1) << table_bits; code += UINT32_C(1) << length)
		table[code] = entry;
}

static bool
build_table(uint32_t *table, unsigned root, const uint8_t *lengths, size_t count,
	    uint32_t (*entry_of)(uint32_t symbol))
{
	uint16_t codes[FIXED_MAIN_SYMBOLS];
	uint32_t used = UINT32_C(1) << root;

	if (!huffman_codes(lengths, count, codes))
		return false;
	fill_entries(table, root, 0, 0, IS_INVALID);
	for (uint32_t symbol = 0; symbol < count; symbol++) {
		uint32_t length = lengths[symbol], code = codes[symbol];
		uint32_t entry = entry_of(symbol) + (length << 8) + length;

		if (length > root) {
			uint32_t *link = &table[low_bits(code, root)];

			if (!(*link & IS_LINK)) {
				*link = used << 16 | IS_LINK;
				used += UINT32_C(1) << (CODE_BITS_MAX - root);
			}
			fill_entries(table + (*link >> 16), CODE_BITS_MAX - root, code >> root,
				     length - root, entry);
		} else if (length) {
			fill_entries(table, root, code, length, entry);
		}
	}
	return true;
}

static ALWAYS_INLINE uint32_t
look_up(const uint32_t *table, unsigned root, uint64_t word)
{
	uint32_t entry = table[low_bits(word, root)];

	if (UNLIKELY(entry & IS_LINK))
		entry = table[(entry >> 16) + low_bits(word >> root, CODE_BITS_MAX - root)];
	return entry;
}

/* Consumes an entry's code and extra bits, and returns what they stand for. */
static ALWAYS_INLINE uint32_t
take_value(struct bits *bits, uint32_t entry)
{
	uint32_t extra = (uint32_t)low_bits(bits->word, entry & 63) >> (entry >> 8 & 15);

	bits_drop(bits, entry & 63);
	return (entry >> 16) + extra;
}

static ALWAYS_INLINE char
take_byte(struct bits *bits, uint32_t entry)
{
	bits_drop(bits, entry & 63);
	return (char)(entry >> 16);
}

static bool
build_tables(struct inflater *z, const uint8_t *lengths, size_t main_count, size_t distance_count)
{
	if (!build_table(z->main, MAIN_ROOT, lengths, main_count, main_entry) ||
	    !build_table(z->distance, DISTANCE_ROOT, lengths + main_count, distance_count,
			 distance_entry))
		return damaged(z, "the lengths of a prefix code", "too many or too few codes");
	return true;
}

static bool
use_fixed_codes(struct inflater *z)
{
	uint8_t lengths[FIXED_MAIN_SYMBOLS + FIXED_DISTANCE_SYMBOLS];

	if (z->tables_are_fixed)
		return true;
	z->tables_are_fixed = true;
	huffman_fixed_lengths(lengths, lengths + FIXED_MAIN_SYMBOLS);
	return build_tables(z, lengths, FIXED_MAIN_SYMBOLS, FIXED_DISTANCE_SYMBOLS);
}

static bool
read_code_lengths(struct inflater *z, const uint32_t *table, uint8_t *lengths, size_t count)
{
	for (size_t i = 0; i < count;) {
		bits_refill(&z->bits);

		uint32_t entry = table[low_bits(z->bits.word, HEADER_BITS_MAX)];
		uint32_t symbol = take_value(&z->bits, entry);

		if (entry & IS_INVALID)
			return damaged(z, "a code length", "an unassigned code");
		if (symbol < RUN_OF_LAST) {
			lengths[i++] = (uint8_t)symbol;
			continue;
		}

		struct symbol_range range = huffman_run_ranges[symbol - RUN_OF_LAST];
		size_t run = range.base + bits_take(&z->bits, range.extra_bits);

		if (run > count - i || (symbol == RUN_OF_LAST && i == 0))
			return damaged(z, "a code length", "a run that does not fit");
		memset(lengths + i, symbol == RUN_OF_LAST ? lengths[i - 1] : 0, run);
		i += run;
	}
	return true;
}

static bool
read_dynamic_codes(struct inflater *z)
{
	uint8_t header_lengths[HEADER_SYMBOLS] = {0}, lengths[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
	uint32_t table[1 << HEADER_BITS_MAX];
	size_t main_count = FIRST_LENGTH + bits_take(&z->bits, 5);
	size_t distance_count = 1 + bits_take(&z->bits, 5);
	size_t header_count = 4 + bits_take(&z->bits, 4);

	if (main_count > MAIN_SYMBOLS || distance_count > DISTANCE_SYMBOLS)
		return damaged(z, "at most 286 symbols and 30 distances", "more");
	for (size_t i = 0; i < header_count; i++)
		header_lengths[huffman_header_order[i]] = (uint8_t)bits_take(&z->bits, 3);
	if (!build_table(table, HEADER_BITS_MAX, header_lengths, HEADER_SYMBOLS, header_entry))
		return damaged(z, "the lengths of a prefix code", "too many or too few codes");
	z->tables_are_fixed = false;
	return read_code_lengths(z, table, lengths, main_count + distance_count) &&
	       build_tables(z, lengths, main_count, distance_count);
}

/* Copies a match. It may write up to 2 * COPY_STEP bytes past the end. */
static ALWAYS_INLINE void
copy_match(char *to, size_t distance, size_t length)
{
	const char *from = to - distance;

	if (distance >= COPY_STEP) {
		memcpy(to, from, COPY_STEP);
		memcpy(to + COPY_STEP, from + COPY_STEP, COPY_STEP);
		for (size_t i = (size_t)2 * COPY_STEP; i < length; i += COPY_STEP)
			memcpy(to + i, from + i, COPY_STEP);
	} else if (distance == 1) {
		memset(to, *from, length);
	} else {
		/*
		 * Only the first distance bytes of each word are right; the next overwrites the
		 * rest.
		 */
		for (size_t i = 0; i < length; i += MIN(distance, 8))
			store_le64(to + i, load_le64(from + i));
	}
}

enum stop { STOP_PAUSE, STOP_END, STOP_BAD_CODE, STOP_BAD_DISTANCE };

/* Decodes until the block ends, the input runs out or the output is longer than pause. */
static ALWAYS_INLINE enum stop
decode(struct inflater *z, size_t pause)
{
	struct bits bits = z->bits;
	char *to = z->out->data + z->out->len;
	const char *first = z->out->data + z->start, *last = first + pause;
	enum stop stop = STOP_PAUSE;

	bits_refill(&bits);

	/* Each entry is looked up early, so that the load overlaps the refill and the copy. */
	uint32_t entry = look_up(z->main, MAIN_ROOT, bits.word);

	while (to <= last && !bits_overran(&bits)) {
		if (entry & IS_BYTE) {
			*to++ = take_byte(&bits, entry);
			entry = look_up(z->main, MAIN_ROOT, bits.word);
			if (entry & IS_BYTE) {
				*to++ = take_byte(&bits, entry);
				entry = look_up(z->main, MAIN_ROOT, bits.word);
			}
			bits_refill(&bits);
			continue;
		}

		size_t length = take_value(&bits, entry);

		if (UNLIKELY(entry & (IS_END | IS_INVALID))) {
			stop = entry & IS_END ? STOP_END : STOP_BAD_CODE;
			break;
		}
		entry = look_up(z->distance, DISTANCE_ROOT, bits.word);

		size_t distance = take_value(&bits, entry);

		if (UNLIKELY(entry & IS_INVALID || distance > (size_t)(to - first))) {
			stop = entry & IS_INVALID ? STOP_BAD_CODE : STOP_BAD_DISTANCE;
			break;
		}
		bits_refill(&bits);
		entry = look_up(z->main, MAIN_ROOT, bits.word);
		copy_match(to, distance, length);
		to += length;
	}
	z->bits = bits;
	buf_commit(z->out, to);
	return stop;
}

static TARGET_WIDE enum stop
decode_wide(struct inflater *z, size_t pause)
{
	return decode(z, pause);
}

/* Returns whether the input and the output are both still within their bounds. */
static bool
check_bounds(struct inflater *z)
{
	if (!sync_cursor(z))
		return false;
	if (z->out->len - z->start > z->limit)
		return cur_fail(z->in, "expected at most %zu bytes when inflated, found more",
				z->limit);
	return true;
}

static bool
read_coded_block(struct inflater *z)
{
	enum stop stop = STOP_PAUSE;

	while (stop == STOP_PAUSE) {
		buf_reserve(z->out, SLACK);

		size_t pause = MIN(z->out->cap - SLACK - z->start, z->limit);

		stop = cpu_is_wide() ? decode_wide(z, pause) : decode(z, pause);
		if (!check_bounds(z))
			return false;
	}
	if (stop == STOP_BAD_CODE)
		return damaged(z, "a byte or a match", "an unassigned code");
	if (stop == STOP_BAD_DISTANCE)
		return damaged(z, "a match within the data", "one before its start");
	return true;
}

static bool
read_stored_block(struct inflater *z)
{
	bits_drop(&z->bits, z->bits.count % 8);

	unsigned length = bits_take(&z->bits, 16), complement = bits_take(&z->bits, 16);

	if (length + complement != UINT16_MAX)
		return damaged(z, "a stored block's length and its complement", "a mismatch");
	if (!sync_cursor(z))
		return false;

	const uint8_t *bytes = cur_take(z->in, length);

	if (!bytes)
		return false;
	memcpy(buf_extend(z->out, length), bytes, length);
	z->bits = bits_at(z->in);
	return check_bounds(z);
}

static bool
read_block(struct inflater *z)
{
	switch (bits_take(&z->bits, 2)) {
	case BLOCK_STORED:
		return read_stored_block(z);
	case BLOCK_FIXED:
		return use_fixed_codes(z) && read_coded_block(z);
	case BLOCK_DYNAMIC:
		return read_dynamic_codes(z) && read_coded_block(z);
	default:
		return damaged(z, "a block type of 0 to 2", "3");
	}
}

bool
inflate_blocks(struct buf *out, struct cursor *in, size_t expected, size_t limit)
{
	struct inflater z; /* not zeroed: the tables are large */

	z.in = in;
	z.bits = bits_at(in);
	z.out = out;
	z.start = out->len;
	z.limit = limit;
	z.tables_are_fixed = false;
	buf_reserve(out, expected + SLACK);
	for (bool last = false; !last;) {
		last = bits_take(&z.bits, 1);
		if (!read_block(&z))
			return false;
	}
	return true;
}
