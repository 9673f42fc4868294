/*
 * The indexed profile, which compilers read. All of it is little-endian:
 *
 *	header, summary, CS summary, functions (formats/disk-table.h),
 *	heap data, binary ids, vtable names, traces
 */
#ifndef FORMATS_INSTR_INDEXED_H
#define FORMATS_INSTR_INDEXED_H

#include "formats/instr/flags.h"
#include "formats/shared/format.h"

/* The offsets that follow the magic, the version, an unused word and the kind of hash. */
enum indexed_part { PART_INDEX, PART_HEAP, PART_BINARY_IDS, PART_TRACES, PART_VTABLES, PARTS };

/* How many of them a version has. */
static inline unsigned
indexed_parts(unsigned version)
{
	return 1U + (version >= INDEXED_HEAP) + (version >= INDEXED_BINARY_IDS) +
	       (version >= INDEXED_TRACES) + (version >= INDEXED_VTABLES);
}

enum {
	SUMMARY_FUNCTIONS,
	SUMMARY_COUNTS,
	SUMMARY_MAX_FUNCTION,
	SUMMARY_MAX,
	SUMMARY_MAX_INTERNAL,
	SUMMARY_TOTAL,
	SUMMARY_FIELDS
};

/* LLVM goes by the hash alone, so some front-end functions are in neither stored summary. */
static inline bool
is_in_cs_summary(uint64_t hash)
{
	return hash & HASH_CS_BIT;
}

bool indexed_read(struct import *import);
bool indexed_write(struct profile *profile, const struct write_options *options, struct output *out,
		   struct error *error);

#endif
