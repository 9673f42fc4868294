/* What all the raw profiles of one binary have in common: its functions, and their names. */
#ifndef FORMATS_RAW_LAYOUT_H
#define FORMATS_RAW_LAYOUT_H

#include "formats/instr/flags.h"
#include "formats/instr/sections.h"
#include "formats/raw/header.h"

struct raw_function {
	struct span name; /* as the stream spells it; empty if the function is left out */
	uint64_t id;	  /* the MD5 of its name */
	uint64_t hash;
	uint64_t counters_at; /* in bytes, from the start of the counters */
	uint32_t ncounters;   /* with a timestamp, which takes 8 bytes */
	uint32_t bitmap_at, bitmap_size;
	uint16_t sites[VALUE_KINDS];
	bool is_repeat; /* of an earlier record, with the same counters */
};

/* Whether the record belongs in the output. */
static inline bool
raw_function_counts(const struct raw_function *f)
{
	return f->name.len && !f->is_repeat;
}

/* Both ends are included. */
struct address_range {
	uint64_t first, last;
};

/* A function that has value sites. */
struct raw_sites {
	uint32_t function;
	uint16_t sites[VALUE_KINDS];
};

/* Starts zeroed, but for names. */
struct raw_layout {
	ARRAY(struct raw_function) functions;
	struct name_list *names; /* shared with other layouts, and used only to build this one */
	struct name_list vtable_names;
	struct arena arena; /* for names that come from elsewhere */

	ARRAY(struct raw_sites) with_values;
	ARRAY(struct span) binary_ids;
	bool has_repeats;
	uint64_t flags;
	struct origin origin;
	unsigned counter_size;
	size_t counter_bytes, bitmap_bytes;
	size_t counter_lead; /* bytes before the first counter: on Windows a marker comes first */
};

/* Fails on any function that does not fit the profile, unless the import salvages it. */
bool raw_layout_build(struct raw_layout *layout, const struct raw_profile *profile,
		      const struct import *import);

/* Appends the binary ids of a whole section. */
bool raw_layout_read_ids(struct raw_layout *layout, struct cursor *c, bool padded);

size_t raw_layout_size(const struct raw_layout *layout);
void raw_layout_free(struct raw_layout *layout);

/* Files the layout's functions under their addresses in this profile, less base. */
struct address_range raw_map_addresses(struct map *map, const struct raw_layout *layout,
				       const struct raw_profile *profile, uint64_t base);

/* Or under the MD5s of their names. */
void raw_map_ids(struct map *map, const struct raw_layout *layout);

static inline size_t
raw_counter_count(const struct raw_layout *layout)
{
	return (layout->counter_bytes - layout->counter_lead) / layout->counter_size;
}

/* How many of a function's counters hold the time of its first call. */
static inline uint32_t
raw_timestamp_counters(uint64_t flags)
{
	return !(flags & FLAG_TEMPORAL) ? 0 : flags & FLAG_BYTE_COVERAGE ? 8 : 1;
}

#endif
