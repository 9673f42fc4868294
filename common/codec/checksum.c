/* Computes Adler-32 for zlib and CRC-32 for gzip, several bytes at a time. */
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
