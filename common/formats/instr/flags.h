/* The version word of raw and indexed files, and the releases of LLVM behind its numbers. */
#ifndef FORMATS_INSTR_FLAGS_H
#define FORMATS_INSTR_FLAGS_H

#include "formats/import.h"

#define FLAG_LOOP_ENTRIES (UINT64_C(1) << 55)
#define FLAG_IR (UINT64_C(1) << 56)
#define FLAG_CS (UINT64_C(1) << 57)
#define FLAG_ENTRY_FIRST (UINT64_C(1) << 58)
#define FLAG_DEBUG_INFO (UINT64_C(1) << 59) /* the binary's debug info names the counters */
#define FLAG_BYTE_COVERAGE (UINT64_C(1) << 60)
#define FLAG_ENTRY_ONLY (UINT64_C(1) << 61)
#define FLAG_MEMORY (UINT64_C(1) << 62)
#define FLAG_TEMPORAL (UINT64_C(1) << 63)

/* On a format record: the file takes traces; it has hashes with the CS bit but no CS flag. */
#define WORD_TEMPORAL "temporal"
#define WORD_NO_CS "no-cs"

#define INDEXED_MAGIC \
	"\xff"        \
	"lprofi\x81"

/* The indexed versions that brought something new. */
enum {
	INDEXED_MANY_HASHES = 2,
	INDEXED_VALUES = 3,
	INDEXED_SUMMARY = 4,
	INDEXED_OLDEST_WRITTEN = 7,
	INDEXED_MEMORY = 8,
	INDEXED_BINARY_IDS = 9,
	INDEXED_TRACES = 10,
	INDEXED_BITMAPS = 11,
	INDEXED_VTABLES = 12,
	INDEXED_NEWEST = 13,
};

enum { LLVM_SHORT_HASHES = 22 }; /* since then, clang clears the top of a front-end hash */

/* Fails on a flag that no release defines. */
bool check_flags(const struct cursor *at, uint64_t word);

struct type type_of_flags(uint64_t flags);
uint64_t flags_of_type(struct type type);

void import_flags(const struct import *import, uint64_t flags, unsigned llvm);

/* Call it after the records, if any was cs: says so if the file's flags did not. */
void import_stray_cs(const struct import *import, uint64_t flags);

/* The oldest release that writes a version, and the newest version that a release reads. */
unsigned llvm_of_indexed(unsigned version);
unsigned indexed_of_llvm(uint64_t llvm);

/* What a front-end hash says of the clang that made it. */
enum hash_scheme { SCHEME_EITHER, SCHEME_SHORT, SCHEME_FULL };
enum hash_scheme scheme_of_hash(uint64_t hash);

#endif
