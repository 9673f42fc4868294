/* The checksums that end zlib streams, gzip members and zstd frames. */
#ifndef CODEC_CHECKSUM_H
#define CODEC_CHECKSUM_H

#include "base/span.h"

uint32_t checksum_adler32(struct span data);
uint32_t checksum_crc32(struct span data);

enum { XXH64_LANES = 4, XXH64_STRIPE = 8 * XXH64_LANES };

/* XXH64 with a seed of 0, of data that comes in pieces. */
struct xxh64 {
	uint64_t lanes[XXH64_LANES];
	uint64_t length;
	char stripe[XXH64_STRIPE]; /* the bytes since the last whole stripe */
};

struct xxh64 xxh64_start(void);
void xxh64_add(struct xxh64 *state, struct span data);
uint64_t xxh64_finish(const struct xxh64 *state);

#endif
