/* The names that a binary sample profile uses, numbered in sorted order. */
#ifndef FORMATS_SAMPLE_NAME_TABLE_H
#define FORMATS_SAMPLE_NAME_TABLE_H

#include "formats/sample/writer.h"

/* Starts zeroed. The names themselves are in the pool of the writer's profile. */
struct name_table {
	ARRAY(struct pooled_name *) names;
	uint32_t *numbers; /* by name_index */
};

/* Lists and numbers the names in the writer's trees, and sets its name_numbers. */
void name_table_build(struct name_table *table, struct sample_writer *w);
void name_table_free(struct name_table *table);

/* The number of the name of a frame or target, once the table is built. */
static inline uint32_t
name_number(const struct sample_writer *w, struct span name)
{
	return w->name_numbers[name_index(name)];
}

/* Appends a raw name and a NUL, or fails if the name holds one. */
bool put_terminated(struct buf *out, struct span name, struct error *error);

#endif
