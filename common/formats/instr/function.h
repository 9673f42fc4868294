/* What the readers of raw, indexed and text files share: a function's parts, and its record. */
#ifndef FORMATS_INSTR_FUNCTION_H
#define FORMATS_INSTR_FUNCTION_H

#include "formats/shared/import.h"

enum { VALUE_ICALL, VALUE_MEMOP, VALUE_VTABLE };
enum { VALUES_PER_SITE = 255 }; /* in a binary file */

struct value {
	uint64_t id; /* a size, an MD5, or in a raw file an address */
	uint64_t count;
	struct span name; /* empty if only the id is known */
	uint32_t site, repeat;
	uint32_t kind;
};

typedef ARRAY(struct value) value_list;

/* Starts zeroed, and is used for one function after another. */
struct function {
	struct span name;
	uint64_t hash;
	ARRAY(uint64_t) counts;
	struct buf bitmap;
	struct span uniformity; /* a bit for each counter, set if a GPU's threads ran it together */
	uint32_t sites[VALUE_KINDS];
	value_list values; /* those of a site together */
	struct arena arena;

	ARRAY(struct field) fields;
	bool any_cs;
};

/* Forgets the last function, and what was in the arena. */
void function_clear(struct function *function);

/*
 * When salvaging, fails on a count that no run can reach. Otherwise such a count is taken, since a
 * sum with large weights can have it.
 */
bool function_check_salvaged(const struct function *function, const struct import *import);

/* Puts its record, in a profile of the given type. */
void function_put(struct function *function, struct type profile, const struct import *import);

void function_free(struct function *function);

/* Reads a block of value data, as raw and indexed files have it, and appends its values. */
bool read_values(struct cursor *c, uint32_t sites[VALUE_KINDS], value_list *values);

/* Sets repeat in each value to how often its site has already had its id. */
void number_repeats(struct value *values, size_t count);

#endif
