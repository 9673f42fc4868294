/* The names and flags of the sections of an extbinary file. */
#include "formats/sample/sections.h"

#include <inttypes.h>

const char *
section_name(uint64_t type)
{
	static const char *const names[] = {"InvalidSection",	      "ProfileSummarySection",
					    "NameTableSection",	      "ProfileSymbolListSection",
					    "FuncOffsetTableSection", "FunctionMetadata",
					    "CSNameTableSection"};

	if (type == SECTION_FUNCTIONS)
		return "LBRProfileSection";
	return type < COUNT_OF(names) ? names[type] : "UnknownSection";
}

/* In LLVM's words and order. A type of 0 stands for any. */
static const struct flag_word {
	uint64_t type, flag, unless;
	const char *word;
} flag_words[] = {
    {0, SECTION_COMPRESSED, 0, "compressed"},
    {0, SECTION_FLAT, 0, "flat"},
    {SECTION_NAMES, NAMES_THREE_PARTS, 0, "eytzinger"},
    {SECTION_NAMES, NAMES_FIXED, 0, "fixlenmd5"},
    {SECTION_NAMES, NAMES_MD5, NAMES_FIXED, "md5"},
    {SECTION_NAMES, NAMES_UNIQ, 0, "uniq"},
    {SECTION_SUMMARY, SUMMARY_PARTIAL, 0, "partial"},
    {SECTION_SUMMARY, SUMMARY_CONTEXT, 0, "context"},
    {SECTION_SUMMARY, SUMMARY_PREINLINED, 0, "preInlined"},
    {SECTION_SUMMARY, SUMMARY_FS, 0, "fs-discriminator"},
    {SECTION_SYMBOLS, SYMBOLS_MD5, 0, "md5"},
    {SECTION_OFFSETS, OFFSETS_ORDERED, 0, "ordered"},
    {SECTION_OFFSETS, OFFSETS_PARALLEL, 0, "eytzinger"},
    {SECTION_METADATA, METADATA_PROBE, 0, "probe"},
    {SECTION_METADATA, METADATA_ATTRIBUTES, 0, "attr"},
};

void
note_section(const struct import *import, const struct section *section)
{
	struct buf words = {0};

	for (const struct flag_word *f = flag_words; f < flag_words + COUNT_OF(flag_words); f++)
		if ((!f->type || f->type == section->type) &&
		    (section->flags & (f->flag | f->unless)) == f->flag)
			buf_printf(&words, "%s%s", words.len ? "," : "", f->word);
	import_note(import, "sample-section %s %" PRIu64 " %" PRIu64 " {%s}",
		    section_name(section->type), section->offset, section->size,
		    buf_string(&words));
	buf_free(&words);
}

static const struct {
	uint64_t flag;
	uint8_t suffix;
} suffix_flags[] = {
    {SUMMARY_PARTIAL, SUFFIX_PARTIAL},
    {SUMMARY_FS, SUFFIX_FS},
    {SUMMARY_PREINLINED, SUFFIX_PREINLINED},
};

uint64_t
summary_flags(struct type type)
{
	uint64_t flags = type.kind == KIND_CONTEXT ? SUMMARY_CONTEXT : 0;

	for (size_t i = 0; i < COUNT_OF(suffix_flags); i++)
		if (type.suffixes & suffix_flags[i].suffix)
			flags |= suffix_flags[i].flag;
	return flags;
}

struct type
type_of_summary(uint64_t flags)
{
	struct type type = {.kind = flags & SUMMARY_CONTEXT ? KIND_CONTEXT : KIND_SAMPLE};

	for (size_t i = 0; i < COUNT_OF(suffix_flags); i++)
		if (flags & suffix_flags[i].flag)
			type.suffixes |= suffix_flags[i].suffix;
	return type;
}
