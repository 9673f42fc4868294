/* The names that a binary sample profile uses, numbered in sorted order. */
#ifndef FORMATS_SAMPLE_NAME_TABLE_H
#define FORMATS_SAMPLE_NAME_TABLE_H

#include "formats/sample/writer.h"

struct listed_name {
	struct span name;
	uint32_t arrival;
};

enum { NAME_BATCH = 32 };

/* Starts zeroed. */
struct name_table {
	ARRAY(struct listed_name *) names;
	uint32_t *numbers; /* by order of arrival */

	struct map index;
	struct arena arena;
	struct name_request {
		struct span name;
		uint32_t *arrival;
	} requests[NAME_BATCH];
	size_t nrequests;
};

/* Adds a name. Once the table is built, *arrival is its index into numbers. */
void name_table_add(struct name_table *table, struct span name, uint32_t *arrival);

/* Adds every name in the writer's trees, their callers apart, and numbers them all. */
void name_table_build(struct name_table *table, const struct sample_writer *w);
void name_table_free(struct name_table *table);

/* The table uses the ranks of frames and fields. */
static inline uint32_t
frame_name_number(const struct name_table *table, const struct frame *frame)
{
	return table->numbers[frame->rank];
}

static inline uint32_t
target_number(const struct name_table *table, const struct field *target)
{
	return table->numbers[target->rank];
}

/* Appends a raw name and a NUL, or fails if the name holds one. */
bool put_terminated(struct buf *out, struct span name, struct error *error);

#endif
