/* Tells short function hashes from full ones; see hashes.h. */
#include "formats/instr/hashes.h"

/* One full hash in 16 looks short by chance, so three all do only once in 4096 programs. */
enum { SEVERAL = 3 };

/*
 * Recognises Rust's manglings. The older ends in "17h", 16 digits and "E"; the newer starts with
 * "_R".
 */
static bool
is_rust_symbol(struct span name)
{
	enum { HASH_SUFFIX_BYTES = 20 };
	/* Few names have a colon, and memchr shows that much sooner than a search from the end. */
	const size_t colon =
	    name.len && memchr(name.ptr, ':', name.len) ? span_find_last(name, ':') : SPAN_ABSENT;
	const struct span symbol = colon == SPAN_ABSENT ? name : span_after(name, colon + 1);

	if (span_starts(symbol, SPAN("_R")))
		return true;
	return symbol.len > HASH_SUFFIX_BYTES && symbol.ptr[symbol.len - 1] == 'E' &&
	       span_starts(span_after(symbol, symbol.len - HASH_SUFFIX_BYTES), SPAN("17h"));
}

/*
 * Guesses whether a hash is an MD5. Clang hashes a function of up to ten branches by packing their
 * kinds into six bits each, and every kind is from 1 to 31. An MD5 seldom looks like that, and is
 * seldom as small as a number that a person would type.
 */
static bool
is_md5(uint64_t hash)
{
	if (hash >> 60)
		return true;
	if (hash >> 40 == 0)
		return false;
	for (; hash; hash >>= 6)
		if ((hash & 63) == 0 || (hash & 63) >= 32)
			return true;
	return false;
}

void
hash_evidence_add(struct hash_evidence *evidence, struct span name, uint64_t hash)
{
	/* Rust has its own hashes, which say nothing about its release of LLVM. */
	if (!is_md5(hash) || is_rust_symbol(name))
		return;
	if (hash >> 60)
		evidence->full_hashes++;
	else
		evidence->short_hashes++;
}

/* Chance gives one short hash for every 15 full ones. Require twice that, plus a margin. */
bool
has_short_hashes(struct hash_evidence evidence)
{
	const size_t margin = MIN(evidence.full_hashes / 2, SEVERAL);

	return evidence.short_hashes >= SEVERAL + margin + evidence.full_hashes / 7;
}

bool
proves_short_hashes(struct hash_evidence evidence)
{
	return has_short_hashes(evidence) && evidence.short_hashes > evidence.full_hashes;
}

bool
proves_full_hashes(struct hash_evidence evidence)
{
	return evidence.full_hashes >= SEVERAL && evidence.full_hashes > evidence.short_hashes;
}
