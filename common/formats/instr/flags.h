/*
 * The version word of raw and indexed files holds the version in its low half and these flags in
 * its high half. This module converts between that word and the stream's format record.
 */
#ifndef FORMATS_INSTR_FLAGS_H
#define FORMATS_INSTR_FLAGS_H

#include "formats/shared/import.h"
#include "formats/shared/releases.h"

#define FLAG_LOOP_ENTRIES (UINT64_C(1) << 55)
#define FLAG_IR (UINT64_C(1) << 56)
#define FLAG_CS (UINT64_C(1) << 57)
#define FLAG_ENTRY_FIRST (UINT64_C(1) << 58)
#define FLAG_DEBUG_INFO (UINT64_C(1) << 59) /* the binary's debug info names the counters */
#define FLAG_BYTE_COVERAGE (UINT64_C(1) << 60)
#define FLAG_ENTRY_ONLY (UINT64_C(1) << 61)
#define FLAG_HEAP (UINT64_C(1) << 62)
#define FLAG_TEMPORAL (UINT64_C(1) << 63)

/*
 * Flags of a format record. "temporal" says that the file can hold traces. "no-cs" says that some
 * hashes have the context-sensitive (CS) bit although the file lacked FLAG_CS.
 */
#define WORD_TEMPORAL "temporal"
#define WORD_NO_CS "no-cs"
#define WORD_RAW "raw-" /* followed by the version of a raw input */

#define INDEXED_MAGIC \
	"\xff"        \
	"lprofi\x81"

/* The first indexed version that has each feature. */
enum {
	INDEXED_MANY_HASHES = 2,
	INDEXED_VALUES = 3,
	INDEXED_SUMMARY = 4,
	INDEXED_OLDEST_WRITTEN = 7,
	INDEXED_HEAP = 8,
	INDEXED_BINARY_IDS = 9,
	INDEXED_TRACES = 10,
	INDEXED_BITMAPS = 11,
	INDEXED_VTABLES = 12,
	INDEXED_UNIFORMITY = 14, /* this version also stores bitmaps as bytes, not words */
	INDEXED_NEWEST = 14,
};

/* Fails on a flag that no release defines. */
bool check_flags(const struct cursor *at, uint64_t word);

struct type type_of_flags(uint64_t flags);
uint64_t flags_of_type(struct type type);

/* What a file reveals about the toolchain that wrote it. An unknown member is 0. */
struct origin {
	unsigned llvm; /* the oldest release that could have written the file */
	unsigned raw_version;
};

/* Emits the format record of a file that has these flags. */
void import_flags(const struct import *import, uint64_t flags, struct origin origin);

/* Returns the lowest N among a format record's raw-N flags, or 0 if it has none. */
unsigned oldest_raw_version(const struct record *format);

/*
 * Emits a format record with the no-cs flag, unless flags has FLAG_CS. A reader calls this at the
 * end of a file in which it found context-sensitive functions.
 */
void import_stray_cs(const struct import *import, uint64_t flags);

#endif
