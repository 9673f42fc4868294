/* The version word of raw and indexed files, and the format record that stands for it. */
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

/* On a format record: the file takes traces; it has hashes with the CS bit but no CS flag. */
#define WORD_TEMPORAL "temporal"
#define WORD_NO_CS "no-cs"
#define WORD_RAW "raw-" /* a version follows */

#define INDEXED_MAGIC \
	"\xff"        \
	"lprofi\x81"

/* The indexed versions that brought something new. */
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
	INDEXED_UNIFORMITY = 14, /* it also packs the bytes of bitmaps */
	INDEXED_NEWEST = 14,
};

/* Fails on a flag that no release defines. */
bool check_flags(const struct cursor *at, uint64_t word);

struct type type_of_flags(uint64_t flags);
uint64_t flags_of_type(struct type type);

/* What a file tells of the toolchain that wrote it. A part that it does not tell is 0. */
struct origin {
	unsigned llvm; /* the oldest release that can have */
	unsigned raw_version;
};

/* Puts the format record of a file. */
void import_flags(const struct import *import, uint64_t flags, struct origin origin);

/* The least N among a format record's flags raw-N, or 0 if it has none. */
unsigned oldest_raw_version(const struct record *format);

/* Call it after the records, if any was cs: says so if the file's flags did not. */
void import_stray_cs(const struct import *import, uint64_t flags);

#endif
