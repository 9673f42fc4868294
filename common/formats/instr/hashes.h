/*
 * What the hashes of front-end records say about the clang that made them. Clang gives a long
 * function an MD5, and since release 22 it clears the top four bits. When it reads a profile, it
 * expects such short hashes from indexed version 13 on and full ones before, so the wrong version
 * makes every long function stale.
 */
#ifndef FORMATS_INSTR_HASHES_H
#define FORMATS_INSTR_HASHES_H

#include "base/span.h"

/* Counts the long functions that clang may have compiled. Starts zeroed. */
struct hash_evidence {
	size_t short_hashes, full_hashes;
};

void hash_evidence_add(struct hash_evidence *evidence, struct span name, uint64_t hash);

/* Whether there are more short hashes than an older clang gives by chance. */
bool has_short_hashes(struct hash_evidence evidence);

/* Whether that is so, and they outnumber the full ones. */
bool proves_short_hashes(struct hash_evidence evidence);

/* Whether there are several full hashes, and they outnumber the short ones. */
bool proves_full_hashes(struct hash_evidence evidence);

#endif
