/*
 * Identifies the binary that wrote a profile, by hashing the parts that are the same in every run.
 * The hashes have a random seed, so a file cannot be crafted to collide.
 */
#ifndef FORMATS_RAW_FINGERPRINT_H
#define FORMATS_RAW_FINGERPRINT_H

#include "formats/raw/header.h"
#include "formats/raw/ranges.h"

struct fingerprint {
	uint64_t header_hash; /* of the section sizes and flags: a first guess */
	uint64_t layout;
	uint64_t addresses; /* of the functions' addresses, relative to base */
	uint64_t base;	    /* the first function address that is not 0 */
};

/* How much of a profile's function records and names to hash. */
enum extent { EXTENT_WHOLE, EXTENT_SAMPLES };

uint64_t raw_header_hash(const struct raw_header *header);

struct fingerprint raw_fingerprint(struct ranges *ranges, const struct raw_profile *profile,
				   enum extent extent);

/*
 * Returns a hash of the profile's build id, if that and samples may stand for the whole profile.
 * Otherwise returns 0: there is no id, it may have been set by hand, or the profile is so small
 * that samples would save little.
 */
uint64_t raw_trusted_build_id(struct ranges *ranges, const struct raw_profile *profile);

#endif
