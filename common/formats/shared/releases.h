/* What each release of LLVM writes and reads. A new release is a new row in releases.c. */
#ifndef FORMATS_SHARED_RELEASES_H
#define FORMATS_SHARED_RELEASES_H

#include <stdbool.h>
#include <stdint.h>

/* What a release can do, beyond what its file versions say. Later releases keep each of these. */
enum llvm_feature {
	LLVM_ENTRY_COVERAGE = 1 << 0,  /* one byte says whether a function ran */
	LLVM_SAMPLE_METADATA = 1 << 1, /* extbinary holds contexts, probes and attributes */
	LLVM_BLOCK_COVERAGE = 1 << 2,  /* one byte says whether a block ran */
	LLVM_SEMICOLON_NAMES = 1 << 3, /* IR profiles name a static function FILE;NAME */
	LLVM_TEXT_BYTE_FLAG = 1 << 4,  /* text profiles may say :single_byte_coverage */
	LLVM_HEAP_SECTION_2 = 1 << 5,  /* it reads the oldest heap section that we write */
	LLVM_LOOP_ENTRIES = 1 << 6,    /* counters may be placed at the entries of loops */
	LLVM_HEAP_SECTION_4 = 1 << 7,  /* heap sections hold callees and data accesses */
	LLVM_SHORT_HASHES = 1 << 8,    /* clang clears the top four bits of a front-end hash */
	LLVM_SAMPLE_VTABLES = 1 << 9,  /* extbinary holds vtable types */
	LLVM_RAW_HEAP_5 = 1 << 10,     /* its heap profiler writes raw version 5 */
	LLVM_MCDC_BY_PATHS = 1 << 11, /* an MC/DC bitmap has a bit for each path, not each vector */
};

unsigned llvm_first_with(enum llvm_feature feature);

static inline bool
llvm_has(uint64_t llvm, enum llvm_feature feature)
{
	return llvm >= llvm_first_with(feature);
}

/* The oldest and the newest release that write a raw version. */
unsigned llvm_first_of_raw(unsigned version);
unsigned llvm_last_of_raw(unsigned version);

/* The oldest release that reads an indexed version. */
unsigned llvm_of_indexed(unsigned version);

/* The indexed version that a release writes, which is also the newest that it reads. */
unsigned indexed_of_llvm(uint64_t llvm);

#endif
