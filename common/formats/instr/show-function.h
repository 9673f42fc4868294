/* The part of llvm-profdata show that prints one function, and the statistics of its values. */
#ifndef FORMATS_INSTR_SHOW_FUNCTION_H
#define FORMATS_INSTR_SHOW_FUNCTION_H

#include "formats/shared/format.h"

/* Statistics of the value sites of one kind. Start with it zeroed. */
struct value_statistics {
	uint64_t sites, sites_with_values, values;
	ARRAY(uint64_t) histogram; /* item i counts the sites that have i + 1 values */
};

/* Prints a function, and adds its value sites to statistics. */
void show_function(struct buf *out, const struct record *record,
		   const struct instr_write_options *options,
		   struct value_statistics statistics[VALUE_KINDS]);

void show_value_statistics(struct buf *out, const struct instr_write_options *options,
			   const struct value_statistics statistics[VALUE_KINDS]);

#endif
