/*
 * Line records as bytes, which take a fifth of the memory of their lines. Packing sums nothing:
 * that is left to cov_lines_finish, as it is for the lines of objects and of tracefiles.
 */
#ifndef COVERAGE_PACKED_LINES_H
#define COVERAGE_PACKED_LINES_H

#include "coverage/lines.h"
#include "stream/record.h"

/* Starts zeroed, and must outlive what it has packed. */
struct line_packer {
	bool has_escapes; /* without them, no name of a function has a line break */

	struct map input_names; /* of by fields, each kept once, since they repeat on many lines */
	struct buf raw_name;
	struct arena arena;
};

/* Appends a record of the type line or uncounted, less the name of its file. */
void line_packer_add(struct line_packer *packer, struct buf *packed, const struct record *record);
void line_packer_free(struct line_packer *packer);

/* Pushes what the records held. Names and texts point into the bytes. */
void cov_lines_add_packed(struct cov_lines *lines, struct span bytes);

#endif
