/* The parts that LLVM's binary and extbinary formats share, for their writers. */
#ifndef FORMATS_SAMPLE_BINARY_WRITE_H
#define FORMATS_SAMPLE_BINARY_WRITE_H

#include "formats/sample/name-table.h"

void put_version(struct buf *out, unsigned magic, uint64_t version);
void put_summary(struct buf *out, const struct sample_writer *w);
void put_names(struct buf *out, const struct name_table *table, struct error *error);

static inline void
put_place(struct buf *out, uint64_t place)
{
	buf_uleb(out, place_major(place));
	buf_uleb(out, place_minor(place));
}

/* number is the function's in the table of names or of contexts. */
void put_tree(struct buf *out, struct sample_writer *w, struct frame *root, size_t number);

#endif
