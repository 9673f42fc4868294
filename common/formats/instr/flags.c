/* Converts between the flags of a file and the stream's format record; see flags.h. */
#include "formats/instr/flags.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"

static const struct {
	uint64_t flag;
	enum suffix suffix;
} suffix_flags[] = {
    {FLAG_ENTRY_FIRST, SUFFIX_ENTRY},
    {FLAG_LOOP_ENTRIES, SUFFIX_LOOP},
    {FLAG_BYTE_COVERAGE, SUFFIX_BYTE},
    {FLAG_ENTRY_ONLY, SUFFIX_ENTRY_ONLY},
};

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
			type.suffixes |= (uint16_t)suffix_flags[i].suffix;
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

/*
 * Summing format records keeps only the newest LLVM release among them. So an input from an old
 * release also gets a raw-N flag, which survives the sum. The writer can then warn if that release
 * could not read its output.
 */
void
import_flags(const struct import *import, uint64_t flags, struct origin origin)
{
	char raw_word[sizeof WORD_RAW + 10];
	const char *words[3] = {NULL};
	size_t count = 0;

	if (origin.raw_version &&
	    !llvm_has(llvm_last_of_raw(origin.raw_version), LLVM_SHORT_HASHES)) {
		snprintf(raw_word, sizeof raw_word, WORD_RAW "%u", origin.raw_version);
		words[count++] = raw_word;
	}
	if (flags & FLAG_TEMPORAL)
		words[count] = WORD_TEMPORAL;
	import_format(import, type_of_flags(flags), origin.llvm, words);
}

void
import_stray_cs(const struct import *import, uint64_t flags)
{
	static const char *const no_cs[] = {WORD_NO_CS, NULL};

	if (!(flags & FLAG_CS))
		import_format(import, type_of_flags(flags), 0, no_cs);
}

unsigned
oldest_raw_version(const struct record *format)
{
	uint64_t oldest = 0;

	for (uint32_t i = 0; i < format->nfields; i++) {
		struct span word = format->fields[i].text;
		uint64_t version;

		if (format->fields[i].tag == TAG_FLAG && span_skip(&word, SPAN(WORD_RAW)) &&
		    parse_decimal(word, &version) && (!oldest || version < oldest))
			oldest = version;
	}
	return (unsigned)MIN(oldest, UINT16_MAX);
}
