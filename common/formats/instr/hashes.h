/*
 * Tells from the hashes of front-end functions which clang compiled them.
 *
 * Clang hashes a function that has many branches with MD5. Since release 22 it clears the top four
 * bits, giving a "short" hash instead of a "full" one. It expects short hashes in indexed version
 * 13 and later, and full ones before. So writing the wrong version makes clang reject all these
 * functions as stale.
 */
#ifndef FORMATS_INSTR_HASHES_H
#define FORMATS_INSTR_HASHES_H

#include "base/span.h"

/* How many functions have each kind of MD5 hash. Start with it zeroed. */
struct hash_evidence {
	size_t short_hashes, full_hashes;
};

void hash_evidence_add(struct hash_evidence *evidence, struct span name, uint64_t hash);

/* Returns whether there are more short hashes than an older clang would give by chance. */
bool has_short_hashes(struct hash_evidence evidence);

/* Returns whether has_short_hashes holds, and short hashes outnumber full ones. */
bool proves_short_hashes(struct hash_evidence evidence);

/* Returns whether there are several full hashes, and they outnumber the short ones. */
bool proves_full_hashes(struct hash_evidence evidence);

#endif
