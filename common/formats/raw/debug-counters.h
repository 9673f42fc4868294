/*
 * Finds the counters of each function in a program's debug information, where
 * -profile-correlate=debug-info describes them.
 */
#ifndef FORMATS_RAW_DEBUG_COUNTERS_H
#define FORMATS_RAW_DEBUG_COUNTERS_H

#include "base/alloc.h"
#include "object/dwarf.h"

#define COUNTERS_SECTION "__llvm_prf_cnts"
#define BITMAPS_SECTION "__llvm_prf_bits"

/*
 * Describes one function's counters; LLVM calls this a probe. The strings are not escaped, and are
 * valid until the ELF file is closed.
 */
struct probe_point {
	struct span name, symbol;
	uint64_t hash;
	uint64_t offset; /* in bytes, from the start of the counters section */
	uint64_t count;
	/* The MC/DC bitmap, in bytes. Clang describes it since release 23. */
	uint64_t bitmap_offset,
	    bitmap_size; /* for MC/DC, in bytes; clang describes them since 23 */
	struct source_file file;
	uint32_t line;
};

/* All the probes of a program. Start with it zeroed, and free list.items afterwards. */
struct probe_points {
	ARRAY(struct probe_point) list; /* in file order; several units may repeat a function */
	uint64_t section_size;
};

/*
 * Appends the program's probes to points, and fails if there are none. error must be the one that
 * was given to dwarf_open. path is used only in a warning.
 */
bool probe_points_read(struct probe_points *points, const struct elf *elf, struct dwarf *dwarf,
		       const char *path, struct error *error);

#endif
