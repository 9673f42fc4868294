/* MD5 (RFC 1321). One text cannot be hashed in parallel, so each vector lane takes its own. */
#include "codec/md5.h"

#include "base/bytes.h"
#include "base/cpu.h"

enum { BLOCK = 64, WORDS = BLOCK / 4, LANES = 16 };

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

/*
 * The functions below work on rows of one word per lane. They are inlined with constant lanes
 * and steps, which leaves straight code: scalar for one lane, vector for many.
 */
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
one_step(uint32_t *restrict rows, const uint32_t *restrict words, size_t lanes, unsigned step)
{
	unsigned round = step / 16, rotation = rotations[round][step % 4];
	const uint32_t *word =
	    words + (first_word[round] + word_stride[round] * step) % WORDS * lanes;
	uint32_t *a = rows + (0 - step) % 4 * lanes;
	const uint32_t *b = rows + (1 - step) % 4 * lanes;
	const uint32_t *c = rows + (2 - step) % 4 * lanes;
	const uint32_t *d = rows + (3 - step) % 4 * lanes;

	for (size_t i = 0; i < lanes; i++) {
		uint32_t sum = a[i] + word[i] + sines[step] + mix(round, b[i], c[i], d[i]);

		a[i] = b[i] + (sum << rotation | sum >> (32 - rotation));
	}
}

static ALWAYS_INLINE void
four_steps(uint32_t *rows, const uint32_t *words, size_t lanes, unsigned step)
{
	one_step(rows, words, lanes, step);
	one_step(rows, words, lanes, step + 1);
	one_step(rows, words, lanes, step + 2);
	one_step(rows, words, lanes, step + 3);
}

static ALWAYS_INLINE void
one_round(uint32_t *rows, const uint32_t *words, size_t lanes, unsigned step)
{
	four_steps(rows, words, lanes, step);
	four_steps(rows, words, lanes, step + 4);
	four_steps(rows, words, lanes, step + 8);
	four_steps(rows, words, lanes, step + 12);
}

static ALWAYS_INLINE void
compress(uint32_t *state, const uint32_t *words, size_t lanes)
{
	uint32_t rows[4 * LANES];

	memcpy(rows, state, 4 * lanes * sizeof *rows);
	one_round(rows, words, lanes, 0);
	one_round(rows, words, lanes, 16);
	one_round(rows, words, lanes, 32);
	one_round(rows, words, lanes, 48);
	for (size_t i = 0; i < 4 * lanes; i++)
		state[i] += rows[i];
}

/* Gives the block at offset of the padded text, and says whether it is the last. */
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

uint64_t
md5_id(struct span text)
{
	uint32_t state[4], words[WORDS];
	uint8_t block[BLOCK];
	bool last = false;

	memcpy(state, initial, sizeof state);
	for (size_t offset = 0; !last; offset += BLOCK) {
		last = padded_block(block, text, offset);
		for (size_t i = 0; i < WORDS; i++)
			words[i] = load_le32(block + 4 * i);
		compress(state, words, 1);
	}
	return (uint64_t)state[1] << 32 | state[0];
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

	for (size_t lane = 0; lane < LANES; lane++)
		for (size_t i = 0; i < WORDS; i++)
			words[i * LANES + lane] = load_le32(batch->blocks[lane] + 4 * i);
	compress(batch->state, words, LANES);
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
