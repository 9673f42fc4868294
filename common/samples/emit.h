/* Turns the frames of trees into records of the stream. */
#ifndef SAMPLES_EMIT_H
#define SAMPLES_EMIT_H

#include "samples/tree.h"
#include "stream/writer.h"

/* Set type, output or sink, and any options. Zero the rest. */
struct tree_writer {
	struct type type;
	struct frame_output *output; /* where frames are written; if NULL, they go to the sink */
	struct sink sink;
	bool omits_implied; /* emit only the frames that had a line of their own */
	bool orders_fields; /* put the fields, which must be settled, in canonical order */
	uint64_t frames;    /* emitted so far */

	/* The way to the last frame: its root, and by depth the frames from there on. */
	const struct frame *root;
	ARRAY(const struct frame *) open;
	struct path path;
	struct buf checksums;
	ARRAY(struct field) fields;
};

/* Emits one frame. The sink may change the frame's samples. */
void frame_emit(struct tree_writer *writer, const struct frame *frame);

/* Call this before frame_emit if the last frame has since been changed or freed. */
static inline void
tree_writer_forget(struct tree_writer *writer)
{
	writer->open.len = 0;
}

/* Emits each frame before its inlinees. Samples and fields may be in any order. */
void tree_emit(struct tree_writer *writer, struct frame *root);

/* Writes all the trees, and warns if a sum has saturated. */
void trees_write(const struct trees *trees, struct frame_output *output);

void tree_writer_free(struct tree_writer *writer);

#endif
