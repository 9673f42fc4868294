#include "formats/instr/flags.h"

#include <inttypes.h>

static const struct {
	uint64_t flag;
	enum suffix suffix;
} suffix_flags[] = {
    {FLAG_ENTRY_FIRST, SUFFIX_ENTRY},
    {FLAG_LOOP_ENTRIES, SUFFIX_LOOP},
    {FLAG_BYTE_COVERAGE, SUFFIX_BYTE},
    {FLAG_ENTRY_ONLY, SUFFIX_ENTRY_ONLY},
};

static const uint8_t first_writer[INDEXED_NEWEST + 1] = {0,  3,	 3,  3,	 4,  6,	 11,
							 12, 15, 16, 17, 18, 19, 22};

bool
check_flags(const struct cursor *at, uint64_t word)
{
	uint64_t unknown = word & (FLAG_LOOP_ENTRIES - 1) & ~(uint64_t)UINT32_MAX;

	return !unknown || cur_fail(at, "expected known flags, found 0x%016" PRIx64, unknown);
}

struct type
type_of_flags(uint64_t flags)
{
	struct type type = {.kind = flags & FLAG_CS   ? KIND_CS
				    : flags & FLAG_IR ? KIND_IR
						      : KIND_FE};

	for (size_t i = 0; i < COUNT_OF(suffix_flags); i++)
		if (flags & suffix_flags[i].flag)
			type.suffixes |= (uint8_t)suffix_flags[i].suffix;
	return type;
}

uint64_t
flags_of_type(struct type type)
{
	uint64_t flags = type.kind == KIND_CS	? FLAG_IR | FLAG_CS
			 : type.kind == KIND_IR ? FLAG_IR
						: 0;

	for (size_t i = 0; i < COUNT_OF(suffix_flags); i++)
		if (type.suffixes & suffix_flags[i].suffix)
			flags |= suffix_flags[i].flag;
	return flags;
}

void
import_flags(const struct import *import, uint64_t flags, unsigned llvm)
{
	static const char *const temporal[] = {WORD_TEMPORAL, NULL};

	import_format(import, type_of_flags(flags), llvm, flags & FLAG_TEMPORAL ? temporal : NULL);
}

void
import_stray_cs(const struct import *import, uint64_t flags)
{
	static const char *const no_cs[] = {WORD_NO_CS, NULL};

	if (!(flags & FLAG_CS))
		import_format(import, type_of_flags(flags), 0, no_cs);
}

unsigned
llvm_of_indexed(unsigned version)
{
	return first_writer[version];
}

unsigned
indexed_of_llvm(uint64_t llvm)
{
	unsigned version = INDEXED_NEWEST;

	while (version > 1 && first_writer[version] > llvm)
		version--;
	return version;
}

/*
 * Clang hashes a function of up to ten branches by listing their kinds, six bits each, and no
 * kind is 0 or reaches 32. A longer function gets an MD5, which few such lists can look like.
 */
enum hash_scheme
scheme_of_hash(uint64_t hash)
{
	if (hash >> 60)
		return SCHEME_FULL;
	for (; hash; hash >>= 6)
		if ((hash & 63) == 0 || (hash & 63) >= 32)
			return SCHEME_SHORT;
	return SCHEME_EITHER;
}
