/*
 * MD5 (RFC 1321). The steps for one text must run in order, so md5_ids gains its speed by hashing a
 * different text in each vector lane.
 */
#include "codec/md5.h"

#include "base/bytes.h"
#include "base/cpu.h"

enum { BLOCK = 64, WORDS = BLOCK / 4 };

/* Each step waits for the one before, so several vectors are kept in flight together. */
enum { VECTOR = 8, WAYS = 2, LANES = VECTOR * WAYS };

static const uint32_t initial[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

/* floor(2^32 * |sin(i + 1)|) */
static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

static const uint8_t rotations[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

/* In each round, step i takes word (first + stride * i) mod 16. */
static const uint8_t first_word[4] = {0, 1, 5, 0}, word_stride[4] = {1, 5, 3, 7};

/* Independent hashes that advance together. Word n of hash w is words[(n * ways + w) * gap]. */
struct hashes {
	uint32_t state[4][WAYS];
	const uint32_t *words;
	size_t ways, gap;
};

/* These are inlined with constant steps, which leaves straight code for the vectoriser. */
static ALWAYS_INLINE uint32_t
mix(unsigned round, uint32_t b, uint32_t c, uint32_t d)
{
	switch (round) {
	case 0:
		return d ^ (b & (c ^ d));
	case 1:
		return (c & ~d) + (b & d);
	case 2:
		return b ^ c ^ d;
	default:
		return c ^ (b | ~d);
	}
}

static ALWAYS_INLINE void
one_step(struct hashes *h, unsigned step)
{
	unsigned round = step / 16, rotation = rotations[round][step % 4];
	size_t word = (first_word[round] + word_stride[round] * step) % WORDS;
	uint32_t *a = h->state[(0 - step) % 4], *b = h->state[(1 - step) % 4];
	uint32_t *c = h->state[(2 - step) % 4], *d = h->state[(3 - step) % 4];

	for (size_t w = 0; w < h->ways; w++) {
		uint32_t sum = a[w] + h->words[(word * h->ways + w) * h->gap] + sines[step] +
			       mix(round, b[w], c[w], d[w]);

		a[w] = b[w] + (sum << rotation | sum >> (32 - rotation));
	}
}

static ALWAYS_INLINE void
four_steps(struct hashes *h, unsigned step)
{
	one_step(h, step);
	one_step(h, step + 1);
	one_step(h, step + 2);
	one_step(h, step + 3);
}

static ALWAYS_INLINE void
one_round(struct hashes *h, unsigned step)
{
	four_steps(h, step);
	four_steps(h, step + 4);
	four_steps(h, step + 8);
	four_steps(h, step + 12);
}

/* state is laid out as words is. */
static ALWAYS_INLINE void
compress(uint32_t *state, const uint32_t *words, size_t ways, size_t gap)
{
	struct hashes h = {.words = words, .ways = ways, .gap = gap};

	for (size_t n = 0; n < 4; n++)
		for (size_t w = 0; w < ways; w++)
			h.state[n][w] = state[(n * ways + w) * gap];
	one_round(&h, 0);
	one_round(&h, 16);
	one_round(&h, 32);
	one_round(&h, 48);
	for (size_t n = 0; n < 4; n++)
		for (size_t w = 0; w < ways; w++)
			state[(n * ways + w) * gap] += h.state[n][w];
}

/* Fetches the block at offset in the padded text, and returns whether it is the last. */
static ALWAYS_INLINE bool
padded_block(uint8_t block[BLOCK], struct span text, size_t offset)
{
	if (offset + BLOCK <= text.len) {
		memcpy(block, text.ptr + offset, BLOCK);
		return false;
	}
	memset(block, 0, BLOCK);
	if (offset < text.len)
		memcpy(block, text.ptr + offset, text.len - offset);
	if (offset <= text.len)
		block[text.len - offset] = 0x80;
	if (offset + BLOCK - 8 <= text.len)
		return false;
	store_le64(block + BLOCK - 8, (uint64_t)text.len * 8);
	return true;
}

static ALWAYS_INLINE void
hash_one(uint32_t state[4], struct span text)
{
	uint32_t words[WORDS];
	uint8_t block[BLOCK];
	bool last = false;

	memcpy(state, initial, sizeof initial);
	for (size_t offset = 0; !last; offset += BLOCK) {
		last = padded_block(block, text, offset);
		for (size_t i = 0; i < WORDS; i++)
			words[i] = load_le32(block + 4 * i);
		compress(state, words, 1, 1);
	}
}

uint64_t
md5_id(struct span text)
{
	uint32_t state[4];

	hash_one(state, text);
	return (uint64_t)state[1] << 32 | state[0];
}

void
md5_digest(char digest[MD5_BYTES], struct span text)
{
	uint32_t state[4];

	hash_one(state, text);
	for (size_t i = 0; i < 4; i++)
		store_le32(digest + 4 * i, state[i]);
}

struct batch {
	uint32_t state[4 * LANES];
	uint8_t blocks[LANES][BLOCK];
	struct lane {
		size_t text, offset;
		bool busy, last;
	} lanes[LANES];
};

static ALWAYS_INLINE void
start_lane(struct batch *batch, size_t lane, size_t text)
{
	batch->lanes[lane] = (struct lane){.text = text, .busy = true};
	for (size_t i = 0; i < 4; i++)
		batch->state[i * LANES + lane] = initial[i];
}

static ALWAYS_INLINE void
compress_batch(struct batch *batch)
{
	uint32_t words[WORDS * LANES];

	for (size_t i = 0; i < WORDS; i++)
		for (size_t lane = 0; lane < LANES; lane++)
			words[i * LANES + lane] = load_le32(batch->blocks[lane] + 4 * i);
	for (size_t i = 0; i < VECTOR; i++)
		compress(batch->state + i, words + i, WAYS, VECTOR);
}

/* A lane takes the next text as soon as it is free, so uneven lengths waste nothing. */
static ALWAYS_INLINE void
hash_in_lanes(const struct span *texts, size_t count, uint64_t *ids)
{
	struct batch batch = {0};

	for (size_t started = 0, finished = 0; finished < count;) {
		for (size_t i = 0; i < LANES; i++) {
			struct lane *lane = &batch.lanes[i];

			if (!lane->busy && started < count)
				start_lane(&batch, i, started++);
			if (lane->busy)
				lane->last =
				    padded_block(batch.blocks[i], texts[lane->text], lane->offset);
			lane->offset += BLOCK;
		}
		compress_batch(&batch);
		for (size_t i = 0; i < LANES; i++) {
			struct lane *lane = &batch.lanes[i];

			if (!lane->last)
				continue;
			ids[lane->text] = (uint64_t)batch.state[LANES + i] << 32 | batch.state[i];
			lane->busy = lane->last = false;
			finished++;
		}
	}
}

static TARGET_WIDE void
hash_in_wide_lanes(const struct span *texts, size_t count, uint64_t *ids)
{
	hash_in_lanes(texts, count, ids);
}

void
md5_ids(const struct span *texts, size_t count, uint64_t *ids)
{
	if (cpu_is_wide())
		hash_in_wide_lanes(texts, count, ids);
	else
		hash_in_lanes(texts, count, ids);
}
