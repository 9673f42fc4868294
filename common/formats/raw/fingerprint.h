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
	uint64_t records;     /* of all but the names of the functions */
	uint64_t layout;      /* of those too; 0 until they are hashed */
	uint64_t addresses;   /* of the functions' addresses, relative to base */
	uint64_t base;	      /* the first function address that is not 0 */
};

uint64_t raw_header_hash(const struct raw_header *header);

/* Hashes the header, the binary ids, every function record and the names of the vtables. */
struct fingerprint raw_fingerprint(struct ranges *ranges, const struct raw_profile *profile);

/* Returns the layout hash: that of the records, extended by the names of the functions. */
uint64_t raw_hash_names(struct ranges *ranges, const struct raw_profile *profile, uint64_t records);

#endif
