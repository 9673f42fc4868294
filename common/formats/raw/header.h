/*
 * A raw profile is an image of the sections of a running program, in its byte order:
 *
 *	header, binary ids, a record for each function, counters, bitmaps, uniform counters,
 *	names, a record for each vtable, vtable names, a block of values for each function with
 *sites
 *
 * A file has one for each instrumented module, with zeros between them.
 */
#ifndef FORMATS_RAW_HEADER_H
#define FORMATS_RAW_HEADER_H

#include "formats/instr/flags.h"

enum { RAW_OLDEST = 4, RAW_NEWEST = 11, RAW_LONGEST_HEADER = 19 * 8 };

enum raw_section {
	RAW_BINARY_IDS,
	RAW_FUNCTIONS,
	RAW_COUNTERS,
	RAW_BITMAPS,
	RAW_UNIFORM_COUNTERS,
	RAW_NAMES,
	RAW_VTABLES,
	RAW_VTABLE_NAMES,
	RAW_SECTIONS
};

/* Where the parts of a function's record are. Its name's MD5 and its hash come first. */
struct raw_record_form {
	unsigned size, pointer_size;
	unsigned counters, bitmap, address; /* pointers; bitmap is 0 if there is none */
	unsigned ncounters, sites, bitmap_size;
	unsigned value_kinds;
};

struct raw_header {
	unsigned version;
	uint64_t flags; /* with the version */
	bool big_endian;
	unsigned counter_size, vtable_size;
	struct raw_record_form form;
	uint64_t counters_delta,
	    bitmap_delta; /* what pointers into those sections are relative to */
	struct {
		uint64_t start, size;
	} sections[RAW_SECTIONS];
	uint64_t values_start;
};

/* A profile in memory. */
struct raw_profile {
	struct raw_header header;
	struct span bytes; /* from its magic on; may run past its end */
	uint64_t origin;   /* their offset in the file */
};

bool raw_sniff(struct span head);

static inline bool
raw_is_big_endian(struct span head)
{
	return span_starts(head, SPAN("\xff"));
}

/* Reads the header from the bytes. The sections that it describes need not be there yet. */
bool raw_read_header(struct raw_profile *profile, struct error *error);

/* Fails if the bytes end before the section does, and then covers as much as there is. */
struct cursor raw_section(const struct raw_profile *profile, enum raw_section section,
			  struct error *error);

/* Fails unless everything before the values is there. */
bool raw_check_whole(const struct raw_profile *profile, struct error *error);

/* The bytes of a section that is known to be there. */
static inline struct span
raw_bytes(const struct raw_profile *profile, enum raw_section section)
{
	return (struct span){profile->bytes.ptr + profile->header.sections[section].start,
			     (size_t)profile->header.sections[section].size};
}

static inline uint64_t
raw_pointer(const void *at, unsigned size, bool big_endian)
{
	return size == 8 ? load64(at, big_endian) : load32(at, big_endian);
}

/* Pointers wrap at their own width. */
static inline uint64_t
raw_wrap(uint64_t pointer, unsigned size)
{
	return size == 8 ? pointer : (uint32_t)pointer;
}

#endif
