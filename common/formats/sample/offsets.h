/* Extbinary's table of where each function starts. Only a compiler cannot do without it. */
#ifndef FORMATS_SAMPLE_OFFSETS_H
#define FORMATS_SAMPLE_OFFSETS_H

#include "base/alloc.h"
#include "base/cursor.h"

/* The bytes of the functions' section from one that the table lists to the next. */
struct stretch {
	uint64_t function;
	size_t start, end;
};

typedef ARRAY(struct stretch) stretch_list;

/* By rising start. It leaves out those that are not within a section of this size. */
stretch_list offsets_read(struct cursor *table, size_t size);

/* Fails unless each offset leads to its function. */
void offsets_check(struct cursor *table, size_t nfunctions, struct cursor functions);

/* Whether they are all of the section, and each starts with its function. Sets no error. */
bool stretches_cover(const stretch_list *stretches, struct cursor functions);

void stretches_sort_by_function(stretch_list *stretches);

#endif
