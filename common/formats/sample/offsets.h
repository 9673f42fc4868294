/* The table of an extbinary file that says where each function starts. */
#ifndef FORMATS_SAMPLE_OFFSETS_H
#define FORMATS_SAMPLE_OFFSETS_H

#include "base/alloc.h"
#include "base/cursor.h"

/* The bytes of the functions' section from one function to the next. */
struct function_range {
	uint64_t function;
	size_t start, end;
};

typedef ARRAY(struct function_range) function_ranges;

/* By rising start. It leaves out those that are not within a section of this size. */
function_ranges offsets_read(struct cursor *table, size_t size);

/* Fails unless each offset leads to its function. */
void offsets_check(struct cursor *table, size_t nfunctions, struct cursor functions);

/* Sorts them by their starts, or else by the numbers of their functions. */
void sort_ranges(function_ranges *ranges, bool by_function);

#endif
