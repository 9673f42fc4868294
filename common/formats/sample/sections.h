/* The sections of an extbinary file. Their table has four little-endian words for each. */
#ifndef FORMATS_SAMPLE_SECTIONS_H
#define FORMATS_SAMPLE_SECTIONS_H

#include "formats/shared/import.h"

enum section_type {
	SECTION_SUMMARY = 1,
	SECTION_NAMES,
	SECTION_SYMBOLS,
	SECTION_OFFSETS,
	SECTION_METADATA,
	SECTION_CONTEXTS,
	SECTION_FUNCTIONS = 32,
};

/* The low half of the flags is for any section, and the high half depends on its type. */
#define SECTION_COMPRESSED UINT64_C(1)
#define SECTION_FLAT UINT64_C(2)
#define OWN_FLAG(bit) (UINT64_C(1) << (32 + (bit)))
#define SUMMARY_PARTIAL OWN_FLAG(0)
#define SUMMARY_CONTEXT OWN_FLAG(1)
#define SUMMARY_FS OWN_FLAG(2)
#define SUMMARY_PREINLINED OWN_FLAG(4)
#define SUMMARY_TYPES OWN_FLAG(5)
#define NAMES_MD5 OWN_FLAG(0)
#define NAMES_FIXED OWN_FLAG(1)
#define NAMES_UNIQ OWN_FLAG(2)
#define NAMES_THREE_PARTS OWN_FLAG(3)
#define SYMBOLS_MD5 OWN_FLAG(0)
#define OFFSETS_ORDERED OWN_FLAG(0)
#define OFFSETS_PARALLEL OWN_FLAG(1)
#define METADATA_PROBE OWN_FLAG(0)
#define METADATA_ATTRIBUTES OWN_FLAG(1)

struct section {
	uint64_t type, flags, offset, size;
};

enum { SECTION_ENTRY_BYTES = 32 };

/* LLVM's name for it. */
const char *section_name(uint64_t type);

/* Emits the comment "#file sample-section NAME OFFSET SIZE {FLAGS}". */
void note_section(const struct import *import, const struct section *section);

/* The flags of the summary that stand for a type, and back. */
uint64_t summary_flags(struct type type);
struct type type_of_summary(uint64_t flags);

#endif
