/* The 64-bit name hash of LLVM's profiles: the first half of the MD5 digest, little-endian. */
#ifndef CODEC_MD5_H
#define CODEC_MD5_H

#include "base/span.h"

uint64_t md5_id(struct span text);

/* The same for many texts, several at a time in vector lanes. */
void md5_ids(const struct span *texts, size_t count, uint64_t *ids);

#endif
