/*
 * The indexed profile (.profdata), which compilers read. It is little-endian, and holds:
 *
 *	header, summary, context-sensitive (CS) summary,
 *	functions (a hash table; see formats/shared/disk-table.h),
 *	heap data, binary ids, vtable names, traces
 */
#ifndef FORMATS_INSTR_INDEXED_H
#define FORMATS_INSTR_INDEXED_H

#include "formats/instr/flags.h"
#include "formats/shared/format.h"

/*
 * The header has the magic number, the version word, an unused word and the kind of hash, and then
 * the file offsets of these parts.
 */
enum indexed_part { PART_INDEX, PART_HEAP, PART_BINARY_IDS, PART_TRACES, PART_VTABLES, PARTS };

/* Returns how many offsets the header of a version has. */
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

/*
 * Returns which summary counts a function. LLVM looks only at this bit of the hash, so a front-end
 * function that has it by chance is in no summary that the file stores.
 */
static inline bool
is_in_cs_summary(uint64_t hash)
{
	return hash & HASH_CS_BIT;
}

bool indexed_read(struct import *import);
bool indexed_write(struct profile *profile, const struct write_options *options, struct output *out,
		   struct error *error);

#endif
