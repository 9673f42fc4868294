/*
 * Compresses with deflate. Matches are found through hash chains, and a match is dropped if a
 * better one starts a byte later.
 */
#include "codec/deflate.h"

#include "base/alloc.h"
#include "codec/checksum.h"
#include "codec/deflate-block.h"
#include "codec/huffman.h"

enum {
	WINDOW = 1 << 15,
	HASH_BITS = 15,
	HASHED_BYTES = 4,
	TRIES = 128, /* places compared in one search */
	QUICK_TRIES = 4,
	SHORT_MATCH_REACH = 4096, /* beyond this, three literals beat a match */
	BLOCK_TOKENS = 1 << 14,
};

/*
 * The tables hold positions modulo 2^16. A stale one only costs a comparison, since a match is
 * always measured on the bytes themselves.
 */
struct matcher {
	struct span data;
	size_t hashed; /* the positions below this are in the tables */
	uint16_t latest_of_three[1 << HASH_BITS], latest[1 << HASH_BITS], earlier[WINDOW];
	struct token tokens[BLOCK_TOKENS];
};

static uint32_t
hash_word(uint32_t word)
{
	return word * UINT32_C(0x9e3779b1) >> (32 - HASH_BITS);
}

static void
hash_up_to(struct matcher *m, size_t end)
{
	for (size_t pos = m->hashed; pos < end; pos++) {
		uint32_t word = load_le32(m->data.ptr + pos);

		m->earlier[pos % WINDOW] = m->latest[hash_word(word)];
		m->latest[hash_word(word)] = m->latest_of_three[hash_word(word << 8)] =
		    (uint16_t)pos;
	}
	m->hashed = end;
}

static size_t
common_length(const char *a, const char *b, size_t most)
{
	size_t length = 0;

	for (; length + 8 <= most; length += 8) {
		uint64_t difference = load_le64(a + length) ^ load_le64(b + length);

		if (difference)
			return length + lowest_bit(difference) / 8;
	}
	while (length < most && a[length] == b[length])
		length++;
	return length;
}

/* Returns the longest match at pos that beats best, which is at least 3; or one of length 0. */
static struct token
search_chain(const struct matcher *m, size_t pos, size_t best, unsigned tries)
{
	const char *here = m->data.ptr + pos;
	size_t most = MIN(m->data.len - pos, MATCH_MAX), reach = MIN(pos, WINDOW);
	uint16_t candidate = m->latest[hash_word(load_le32(here))];
	struct token match = {0};

	for (size_t nearer = 0; tries && best < most; tries--) {
		uint16_t distance = (uint16_t)(pos - candidate);

		if (distance <= nearer || distance > reach)
			break;
		if (load_le32(here - distance + best - 3) == load_le32(here + best - 3)) {
			size_t length = common_length(here - distance, here, most);

			if (length > best)
				match = (struct token){(uint16_t)length, distance};
			best = MAX(best, length);
		}
		nearer = distance;
		candidate = m->earlier[candidate % WINDOW];
	}
	return match;
}

static struct token
find_token(struct matcher *m, size_t pos, size_t to_beat, unsigned tries)
{
	const struct token byte = {.length = 1};
	const char *here = m->data.ptr + pos;

	if (m->data.len - pos < HASHED_BYTES)
		return byte;
	hash_up_to(m, pos);

	struct token match = search_chain(m, pos, MAX(to_beat, MATCH_MIN), tries);

	if (match.length)
		return match;

	uint16_t distance = (uint16_t)(pos - m->latest_of_three[hash_word(load_le32(here) << 8)]);

	if (distance && distance <= MIN(pos, SHORT_MATCH_REACH) &&
	    memcmp(here - distance, here, MATCH_MIN) == 0)
		return (struct token){MATCH_MIN, distance};
	return byte;
}

/* Estimates the bits that a match saves: four for each byte, less the cost of its distance. */
static int
worth(struct token match)
{
	return 4 * match.length - (int)highest_bit(match.distance);
}

/* Fills the tokens from *pos on, and returns their number. */
static size_t
parse_block(struct matcher *m, size_t *pos)
{
	struct token next = {0};
	size_t count = 0;

	while (*pos < m->data.len && count < BLOCK_TOKENS) {
		struct token token = next.length ? next : find_token(m, *pos, 0, TRIES);

		next.length = 0;
		if (token.distance) {
			struct token later = find_token(m, *pos + 1, token.length, TRIES / 2);

			if (later.length > token.length && worth(later) > worth(token)) {
				token = (struct token){.length = 1};
				next = later;
			}
		}
		m->tokens[count++] = token;
		*pos += token.length;
	}
	return count;
}

/* The same, but it never drops a match for a later one, and hashes only where a token starts. */
static size_t
parse_block_quickly(struct matcher *m, size_t *pos)
{
	size_t count = 0;

	for (; *pos < m->data.len && count < BLOCK_TOKENS; *pos += m->tokens[count++].length) {
		m->tokens[count] = find_token(m, *pos, 0, QUICK_TRIES);
		if (m->data.len - *pos >= HASHED_BYTES)
			hash_up_to(m, *pos + 1);
		m->hashed = *pos + m->tokens[count].length;
	}
	return count;
}

static void
put_blocks(struct buf *out, struct span data, size_t (*parse)(struct matcher *, size_t *))
{
	struct matcher *m = xcalloc(1, sizeof *m);
	struct bit_writer writer = {.out = out};
	size_t pos = 0;

	m->data = data;
	do {
		struct span block = span_after(data, pos);
		size_t count = parse(m, &pos);

		block.len -= data.len - pos;
		deflate_block(&writer, block, m->tokens, count, pos == data.len);
	} while (pos < data.len);
	free(m);
}

void
zlib_deflate(struct buf *out, struct span data)
{
	buf_put(out, SPAN("\x78\x9c"));
	put_blocks(out, data, parse_block);
	buf_le32(out, swap32(checksum_adler32(data)));
}

static void
put_gzip(struct buf *out, struct span data, size_t (*parse)(struct matcher *, size_t *))
{
	buf_put(out, SPAN("\x1f\x8b\x08\0\0\0\0\0\0\xff")); /* no name, time or system */
	put_blocks(out, data, parse);
	buf_le32(out, checksum_crc32(data));
	buf_le32(out, (uint32_t)data.len);
}

void
gzip_deflate(struct buf *out, struct span data)
{
	put_gzip(out, data, parse_block);
}

void
gzip_deflate_quickly(struct buf *out, struct span data)
{
	put_gzip(out, data, parse_block_quickly);
}
