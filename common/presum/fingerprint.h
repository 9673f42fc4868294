/* Tells binaries apart by hashes of what does not change from run to run. The seed is random. */
#ifndef PRESUM_FINGERPRINT_H
#define PRESUM_FINGERPRINT_H

#include "formats/raw/header.h"

struct fingerprint {
	uint64_t outline; /* of the header alone */
	uint64_t layout;
	uint64_t addresses; /* of the functions, less base */
	uint64_t base;	    /* the first address that is not 0 */
};

uint64_t raw_outline(const struct raw_header *header);

/* The profile is whole. */
struct fingerprint raw_fingerprint(const struct raw_profile *profile);

/* The same a piece at a time. Starts zeroed. */
struct raw_hasher {
	uint64_t names, places, sizes, addresses, base, text;
};

/* Any piece of a section but its last must be a multiple of this. */
size_t raw_piece_unit(const struct raw_header *header, enum raw_section section);

/* Takes the sections in their order. */
void raw_hash_piece(struct raw_hasher *hasher, const struct raw_header *header,
		    enum raw_section section, struct span piece);

struct fingerprint raw_hasher_finish(const struct raw_hasher *hasher,
				     const struct raw_header *header);

#endif
