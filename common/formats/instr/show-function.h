/* The part of show that describes one function, and the statistics of the values it met. */
#ifndef FORMATS_INSTR_SHOW_FUNCTION_H
#define FORMATS_INSTR_SHOW_FUNCTION_H

#include "formats/shared/format.h"

/* Starts zeroed. */
struct value_statistics {
	uint64_t sites, sites_with_values, values;
	ARRAY(uint64_t) histogram; /* the sites that have 1, 2, ... values */
};

/* largest is the record's heat. */
void show_function(struct buf *out, const struct record *record, uint64_t largest,
		   const struct instr_write_options *options,
		   struct value_statistics statistics[VALUE_KINDS]);

void show_value_statistics(struct buf *out, const struct instr_write_options *options,
			   const struct value_statistics statistics[VALUE_KINDS]);

#endif
