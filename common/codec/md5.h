/* The 64-bit name hash of LLVM's profiles: the first half of the MD5 digest, little-endian. */
#ifndef CODEC_MD5_H
#define CODEC_MD5_H

#include "base/span.h"

uint64_t md5_id(struct span text);

/* The whole digest, which gcov puts in the names of files. */
enum { MD5_BYTES = 16 };
void md5_digest(char digest[MD5_BYTES], struct span text);

/* Computes md5_id for many texts, which is faster than one at a time. */
void md5_ids(const struct span *texts, size_t count, uint64_t *ids);

#endif
