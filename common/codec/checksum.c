/* Computes Adler-32 for zlib, CRC-32 for gzip and XXH64 for zstd, several bytes at a time. */
#include "codec/checksum.h"

#include <pthread.h>

#include "base/bytes.h"

enum {
	ADLER_MODULUS = 65521,
	ADLER_COLUMNS = 32,
	ADLER_ROWS = 4096, /* 255 * 4096^2 / 2 fits in 32 bits */
};

struct adler {
	uint64_t sum, sum_of_sums;
};

/* Sums each column on its own, which vectorises, and weighs the columns afterwards. */
static void
adler_rows(struct adler *adler, const uint8_t *bytes, size_t rows)
{
	uint32_t sums[ADLER_COLUMNS] = {0}, earlier[ADLER_COLUMNS] = {0};

	for (size_t row = 0; row < rows; row++, bytes += ADLER_COLUMNS) {
		for (size_t i = 0; i < ADLER_COLUMNS; i++) {
			earlier[i] += sums[i];
			sums[i] += bytes[i];
		}
	}
	adler->sum_of_sums += adler->sum * rows * ADLER_COLUMNS;
	for (uint64_t i = 0; i < ADLER_COLUMNS; i++) {
		adler->sum += sums[i];
		adler->sum_of_sums +=
		    (uint64_t)earlier[i] * ADLER_COLUMNS + (ADLER_COLUMNS - i) * sums[i];
	}
	adler->sum %= ADLER_MODULUS;
	adler->sum_of_sums %= ADLER_MODULUS;
}

uint32_t
checksum_adler32(struct span data)
{
	struct adler adler = {.sum = 1};

	while (data.len >= ADLER_COLUMNS) {
		size_t rows = MIN(data.len / ADLER_COLUMNS, ADLER_ROWS);

		adler_rows(&adler, span_bytes(data), rows);
		data = span_after(data, rows * ADLER_COLUMNS);
	}
	for (size_t i = 0; i < data.len; i++) {
		adler.sum += span_bytes(data)[i];
		adler.sum_of_sums += adler.sum;
	}
	return (uint32_t)(adler.sum_of_sums % ADLER_MODULUS << 16 | adler.sum % ADLER_MODULUS);
}

/* crc_tables[n][b] is the remainder of byte b followed by n zero bytes. */
static uint32_t crc_tables[8][256];

static void
fill_crc_tables(void)
{
	for (uint32_t byte = 0; byte < 256; byte++) {
		uint32_t crc = byte;

		for (size_t n = 0; n < COUNT_OF(crc_tables); n++) {
			for (int bit = 0; bit < 8; bit++)
				crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
			crc_tables[n][byte] = crc;
		}
	}
}

uint32_t
checksum_crc32(struct span data)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	uint32_t crc = UINT32_MAX;

	pthread_once(&once, fill_crc_tables);
	for (; data.len >= 8; data = span_after(data, 8)) {
		uint64_t word = load_le64(data.ptr) ^ crc;

		/* This is written out, because GCC would not unroll a loop at -O2. */
		crc = crc_tables[7][word & 0xff] ^ crc_tables[6][word >> 8 & 0xff] ^
		      crc_tables[5][word >> 16 & 0xff] ^ crc_tables[4][word >> 24 & 0xff] ^
		      crc_tables[3][word >> 32 & 0xff] ^ crc_tables[2][word >> 40 & 0xff] ^
		      crc_tables[1][word >> 48 & 0xff] ^ crc_tables[0][word >> 56];
	}
	for (size_t i = 0; i < data.len; i++)
		crc = crc >> 8 ^ crc_tables[0][(crc ^ span_bytes(data)[i]) & 0xff];
	return ~crc;
}

/* The constants and steps of XXH64 are those of the xxHash specification. */
#define PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define PRIME_3 UINT64_C(0x165667b19e3779f9)
#define PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define PRIME_5 UINT64_C(0x27d4eb2f165667c5)

static uint64_t
rotate_left(uint64_t value, unsigned bits)
{
	return value << bits | value >> (64 - bits);
}

static uint64_t
mix_word(uint64_t lane, uint64_t word)
{
	return rotate_left(lane + word * PRIME_2, 31) * PRIME_1;
}

struct xxh64
xxh64_start(void)
{
	return (struct xxh64){.lanes = {PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1}};
}

void
xxh64_add(struct xxh64 *state, struct span data)
{
	while (data.len) {
		const size_t held = state->length % XXH64_STRIPE;
		const size_t size = MIN(data.len, XXH64_STRIPE - held);
		const char *stripe = size == XXH64_STRIPE ? data.ptr : state->stripe;

		if (size < XXH64_STRIPE)
			memcpy(state->stripe + held, data.ptr, size);
		for (size_t i = 0; held + size == XXH64_STRIPE && i < XXH64_LANES; i++)
			state->lanes[i] = mix_word(state->lanes[i], load_le64(stripe + 8 * i));
		state->length += size;
		data = span_after(data, size);
	}
}

static uint64_t
join_lanes(const uint64_t lanes[XXH64_LANES])
{
	uint64_t hash = rotate_left(lanes[0], 1) + rotate_left(lanes[1], 7) +
			rotate_left(lanes[2], 12) + rotate_left(lanes[3], 18);

	for (size_t i = 0; i < XXH64_LANES; i++)
		hash = (hash ^ mix_word(0, lanes[i])) * PRIME_1 + PRIME_4;
	return hash;
}

uint64_t
xxh64_finish(const struct xxh64 *state)
{
	const char *at = state->stripe, *end = at + state->length % XXH64_STRIPE;
	uint64_t hash =
	    state->length + (state->length < XXH64_STRIPE ? PRIME_5 : join_lanes(state->lanes));

	for (; end - at >= 8; at += 8)
		hash = rotate_left(hash ^ mix_word(0, load_le64(at)), 27) * PRIME_1 + PRIME_4;
	for (; end - at >= 4; at += 4)
		hash = rotate_left(hash ^ load_le32(at) * PRIME_1, 23) * PRIME_2 + PRIME_3;
	for (; at < end; at++)
		hash = rotate_left(hash ^ (uint8_t)*at * PRIME_5, 11) * PRIME_1;
	hash = (hash ^ hash >> 33) * PRIME_2;
	hash = (hash ^ hash >> 29) * PRIME_3;
	return hash ^ hash >> 32;
}
