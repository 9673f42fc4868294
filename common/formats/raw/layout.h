/*
 * The layout of a raw profile: which functions it has, and where their counters are. All the raw
 * profiles of one binary have the same layout, so it is decoded and checked only once.
 */
#ifndef FORMATS_RAW_LAYOUT_H
#define FORMATS_RAW_LAYOUT_H

#include "formats/instr/flags.h"
#include "formats/instr/sections.h"
#include "formats/raw/header.h"

struct raw_function {
	struct span name; /* escaped as in the stream; empty if the function is left out */
	uint64_t id;	  /* the MD5 of its name */
	uint64_t hash;
	uint64_t counters_at; /* in bytes, from the start of the counters */
	uint32_t ncounters;   /* includes a temporal profile's timestamp, which takes 8 bytes */
	uint32_t bitmap_at, bitmap_size;
	uint16_t sites[VALUE_KINDS];
	bool is_repeat; /* an earlier record has the same function and counters */
};

/* Returns whether the function belongs in the output: it has a name, and is no repeat. */
static inline bool
raw_function_counts(const struct raw_function *f)
{
	return f->name.len && !f->is_repeat;
}

/* A range of addresses, including both first and last. */
struct address_range {
	uint64_t first, last;
};

/* A function that has value sites, and so a block of value data in each profile. */
struct raw_sites {
	uint32_t function;
	uint16_t sites[VALUE_KINDS];
};

/* Before building a layout, zero it and set names. */
struct raw_layout {
	ARRAY(struct raw_function) functions;
	struct name_list *names; /* shared with other layouts; used only while building */
	struct name_list vtable_names;
	struct arena arena; /* holds binary ids, and names from debug information */

	ARRAY(struct raw_sites) with_values;
	ARRAY(struct span) binary_ids;
	bool has_repeats;
	bool lacks_names; /* some records were left out, since the names were damaged */
	uint64_t flags;
	struct origin origin;
	unsigned counter_size;
	size_t counter_bytes, bitmap_bytes;
	size_t counter_lead; /* bytes before the first counter, where Windows puts a marker */
};

/*
 * Fills the layout from a profile. A function that does not fit the profile is an error, unless the
 * import is salvaging; it is then left out.
 */
bool raw_layout_build(struct raw_layout *layout, const struct raw_profile *profile,
		      const struct import *import);

/* Reads a section of binary ids, and appends them to layout->binary_ids. */
bool raw_layout_read_ids(struct raw_layout *layout, struct cursor *c, bool padded);

/* Returns roughly how many bytes of memory the layout holds. */
size_t raw_layout_size(const struct raw_layout *layout);
void raw_layout_free(struct raw_layout *layout);

/*
 * Maps the address of each function in this profile, minus base, to its struct raw_function, so
 * that indirect call targets can be named. Returns the range of the addresses.
 */
struct address_range raw_map_addresses(struct map *map, const struct raw_layout *layout,
				       const struct raw_profile *profile, uint64_t base);

/* Maps the MD5 of each function's name to its struct raw_function. */
void raw_map_ids(struct map *map, const struct raw_layout *layout);

static inline size_t
raw_counter_count(const struct raw_layout *layout)
{
	return (layout->counter_bytes - layout->counter_lead) / layout->counter_size;
}

/* Returns how many counters at the start of each function hold the time of its first call. */
static inline uint32_t
raw_timestamp_counters(uint64_t flags)
{
	return !(flags & FLAG_TEMPORAL) ? 0 : flags & FLAG_BYTE_COVERAGE ? 8 : 1;
}

#endif
