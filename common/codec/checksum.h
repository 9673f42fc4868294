/* The checksums that end zlib streams and gzip members. */
#ifndef CODEC_CHECKSUM_H
#define CODEC_CHECKSUM_H

#include "base/span.h"

uint32_t checksum_adler32(struct span data);
uint32_t checksum_crc32(struct span data);

#endif
