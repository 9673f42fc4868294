/*
 * One instrumented function while it is being read. The readers of raw, indexed and text files all
 * fill a struct function, and this module turns it into a record.
 */
#ifndef FORMATS_INSTR_FUNCTION_H
#define FORMATS_INSTR_FUNCTION_H

#include "formats/shared/import.h"

enum { VALUE_ICALL, VALUE_MEMOP, VALUE_VTABLE };
enum { VALUES_PER_SITE = 255 }; /* a binary file stores the number in one byte */

/* One profiled value, such as a call target, and how often a site saw it. */
struct value {
	uint64_t id; /* a size, an MD5, or in a raw file an address */
	uint64_t count;
	struct span name; /* empty if only the id is known */
	uint32_t site, repeat;
	uint32_t kind;
};

typedef ARRAY(struct value) value_list;

/* Start with it zeroed. It is reused for each function of a file, to save allocations. */
struct function {
	struct span name;
	uint64_t hash;
	ARRAY(uint64_t) counts;
	struct buf bitmap;
	struct span uniformity; /* a bit for each counter, set if a GPU's threads ran it together */
	uint32_t sites[VALUE_KINDS];
	value_list values; /* the values of each site are adjacent */
	struct arena arena;

	/* Scratch space for the record's fields. */
	ARRAY(struct field) fields;
	/* Whether any function emitted so far was context-sensitive. */
	bool any_cs;
};

/* Empties the function and its arena, ready for the next. */
void function_clear(struct function *function);

/*
 * When salvaging, fails on a count too large for any real run, since that suggests damage.
 * Otherwise such a count is accepted, because a sum with large weights can reach it.
 */
bool function_check_salvaged(const struct function *function, const struct import *import);

/* Emits the function as a record. profile is the type that the file's flags give. */
void function_emit(struct function *function, struct type profile, const struct import *import);

void function_free(struct function *function);

/* Reads a block of value data, as raw and indexed files have it, and appends its values. */
bool read_value_block(struct cursor *c, uint32_t sites[VALUE_KINDS], value_list *values);

/* The same, but quicker for a block that holds only its own size, as most in indexed files do. */
static inline bool
read_values(struct cursor *c, uint32_t sites[VALUE_KINDS], value_list *values)
{
	if (c->big_endian || cur_left(c) < 8 || load_le64(c->base + c->pos) != 8)
		return read_value_block(c, sites, values);
	memset(sites, 0, VALUE_KINDS * sizeof *sites);
	return cur_take(c, 8) != NULL;
}

/* Numbers the values that have the same id at the same site 0, 1, 2, ... in their repeat. */
void number_repeats(struct value *values, size_t count);

#endif
