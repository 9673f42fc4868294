/* The counters that a program's debug information describes, for profiles that do not. */
#ifndef FORMATS_RAW_DEBUG_COUNTERS_H
#define FORMATS_RAW_DEBUG_COUNTERS_H

#include "base/alloc.h"
#include "object/dwarf.h"

#define COUNTERS_SECTION "__llvm_prf_cnts"
#define BITMAPS_SECTION "__llvm_prf_bits"

/* One function's counters. Its text is raw, and lasts as long as the ELF file. */
struct probe_point {
	struct span name, symbol;
	uint64_t hash;
	uint64_t offset; /* in the section of counters */
	uint64_t count;
	uint64_t bitmap_offset,
	    bitmap_size; /* for MC/DC, in bytes; clang describes them since 23 */
	struct source_file file;
	uint32_t line;
};

/* Starts zeroed; its owner frees list.items. */
struct probe_points {
	ARRAY(struct probe_point) list; /* in the order of the file; several units may have one */
	uint64_t section_size;
};

/* error is the one that the dwarf has. Finding none is a failure. path is for a warning. */
bool probe_points_read(struct probe_points *points, const struct elf *elf, struct dwarf *dwarf,
		       const char *path, struct error *error);

#endif
