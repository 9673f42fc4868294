/*
 * The header of a raw profile (.profraw), and the sections that it locates. A raw profile is a copy
 * of some sections of a running program, in that program's byte order:
 *
 *	header, binary ids, a record for each function, counters, bitmaps,
 *	uniform counters, names, a record for each vtable, vtable names,
 *	a block of values for each function that has value sites
 *
 * A file holds one such profile for each instrumented module, with zeros between them. The
 * reader is read.c, and check.h tells the steps that it takes.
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

/*
 * The size of a function record and the offsets of its members, which depend on the version and the
 * pointer size. A record always starts with the MD5 of the name and the function's hash.
 */
struct raw_record_form {
	unsigned size, pointer_size;
	unsigned counters, bitmap, address; /* pointers; bitmap is 0 before version 9 */
	unsigned ncounters, sites, bitmap_size;
	unsigned value_kinds;
};

struct raw_header {
	unsigned version;
	uint64_t flags; /* the whole version word, whose low half is the version */
	bool big_endian;
	unsigned counter_size, vtable_size;
	struct raw_record_form form;
	/* Subtracting these from a record's pointers gives offsets in the sections. */
	uint64_t counters_delta, bitmap_delta;
	struct {
		uint64_t start, size;
	} sections[RAW_SECTIONS];
	uint64_t values_start;
};

/* One raw profile, and those of its bytes that are in memory. */
struct raw_profile {
	struct raw_header header;
	struct span bytes; /* starts at the magic number; may include later profiles */
	uint64_t origin;   /* the offset of those bytes in the file */
};

bool raw_sniff(struct span head);

static inline bool
raw_is_big_endian(struct span head)
{
	return span_starts(head, SPAN("\xff"));
}

/* Parses profile->bytes into profile->header. The sections need not have been read yet. */
bool raw_read_header(struct raw_profile *profile, struct error *error);

/*
 * Returns a cursor over a section. If the section is cut short, this sets the error, and the cursor
 * covers the part that is there.
 */
struct cursor raw_section(const struct raw_profile *profile, enum raw_section section,
			  struct error *error);

/* Fails if the profile is cut short anywhere before its value data. */
bool raw_check_whole(const struct raw_profile *profile, struct error *error);

/* Returns the bytes of a section. The caller must know that all of it is there. */
static inline struct span
raw_bytes(const struct raw_profile *profile, enum raw_section section)
{
	return (struct span){profile->bytes.ptr + profile->header.sections[section].start,
			     (size_t)profile->header.sections[section].size};
}

/* Returns where a section starts in the input. */
static inline uint64_t
raw_section_offset(const struct raw_profile *profile, enum raw_section section)
{
	return profile->origin + profile->header.sections[section].start;
}

static inline uint64_t
raw_pointer(const void *at, unsigned size, bool big_endian)
{
	return size == 8 ? load64(at, big_endian) : load32(at, big_endian);
}

/* Truncates the result of pointer arithmetic to the pointer size of the profiled program. */
static inline uint64_t
raw_wrap(uint64_t pointer, unsigned size)
{
	return size == 8 ? pointer : (uint32_t)pointer;
}

#endif
