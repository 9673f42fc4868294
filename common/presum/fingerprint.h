/*
 * Identifies the binary that wrote a profile, by hashing the parts that are the same in every run.
 * The hashes have a random seed, so a file cannot be crafted to collide.
 */
#ifndef PRESUM_FINGERPRINT_H
#define PRESUM_FINGERPRINT_H

#include "formats/raw/header.h"

struct fingerprint {
	uint64_t header_hash; /* of the section sizes and flags: a first guess */
	uint64_t layout;
	uint64_t addresses; /* of the functions' addresses, relative to base */
	uint64_t base;	    /* the first function address that is not 0 */
};

uint64_t raw_header_hash(const struct raw_header *header);

/* Hashes a profile that is in memory whole. */
struct fingerprint raw_fingerprint(const struct raw_profile *profile);

/* Computes the same fingerprint a chunk at a time. Starts zeroed. */
struct raw_hasher {
	uint64_t names, places, sizes, addresses, base, text;
};

/* Each chunk of a section, except its last, must be a multiple of this size. */
size_t raw_chunk_unit(const struct raw_header *header, enum raw_section section);

/* Hashes the next chunk. The sections must come in the order of the file. */
void raw_hash_chunk(struct raw_hasher *hasher, const struct raw_header *header,
		    enum raw_section section, struct span chunk);

struct fingerprint raw_hasher_finish(const struct raw_hasher *hasher,
				     const struct raw_header *header);

#endif
