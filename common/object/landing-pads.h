/* Finds the landing pads of a linked program: the code where exceptions enter its functions. */
#ifndef OBJECT_LANDING_PADS_H
#define OBJECT_LANDING_PADS_H

#include "base/alloc.h"
#include "base/map.h"
#include "object/elf.h"

typedef ARRAY(uint64_t) address_list;

/* Set elf, and zero the rest. Nothing is read before the first look-up. */
struct landing_pads {
	const struct elf *elf;
	struct error error; /* a failure sticks here, and does not name the file */

	bool is_indexed;
	struct cursor tables;	    /* .gcc_except_table */
	uint64_t tables_bias;	    /* its address, less its offset in the file */
	struct map tables_by_start; /* for the start of a piece of code, its table's first byte */
	struct map all_tables;	    /* the set of those first bytes */
};

/* Appends the landing pads of the function, or cold part of one, that starts at an address. */
void landing_pads_list(struct landing_pads *pads, uint64_t start, address_list *found);

void landing_pads_free(struct landing_pads *pads);

#endif
