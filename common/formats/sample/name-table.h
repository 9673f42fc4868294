/* The names that a binary sample profile uses, numbered in sorted order. */
#ifndef FORMATS_SAMPLE_NAME_TABLE_H
#define FORMATS_SAMPLE_NAME_TABLE_H

#include "formats/sample/writer.h"

struct listed_name {
	struct span name;
	size_t number;
};

/* Starts zeroed. */
struct name_table {
	ARRAY(struct listed_name *) names;
	struct map index;
	struct arena arena;
};

/* Finds a name, or adds it. Until the table is built, names are numbered as they arrive. */
struct listed_name *name_table_add(struct name_table *table, struct span name);

/* Adds every name in the writer's trees, their callers apart, and numbers them all. */
void name_table_build(struct name_table *table, const struct sample_writer *w);
void name_table_free(struct name_table *table);

static inline size_t
name_number(const struct name_table *table, struct span name)
{
	return ((const struct listed_name *)map_get_text(&table->index, name))->number;
}

/* Appends a raw name and a NUL, or fails if the name holds one. */
bool put_terminated(struct buf *out, struct span name, struct error *error);

#endif
