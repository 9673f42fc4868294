/* Turns the frames of trees into records of the stream. */
#ifndef SAMPLES_EMIT_H
#define SAMPLES_EMIT_H

#include "samples/tree.h"
#include "stream/abbreviate.h"
#include "stream/writer.h"

/* A frame on the way from a root to the last one that was emitted. */
struct open_frame {
	const struct frame *frame;
	size_t key_end; /* where its step ends in the key, if that is spelled out */
};

/* Set type, sink and any options, and zero the rest. */
struct tree_writer {
	struct type type;
	struct sink sink;
	bool omits_implied; /* emit only the frames that had a line of their own */
	bool orders_fields; /* put the fields, which must be settled, in canonical order */
	/* If this has an output, records are abbreviated, and the sink must write them there. */
	struct abbreviator *abbreviator;

	ARRAY(struct open_frame) open;
	struct buf key, checksums, references;
	ARRAY(struct field) fields;
};

/*
 * Emits one frame. Between frames of different trees, or of a tree that has changed, call
 * tree_writer_forget. The sink may change the frame's samples.
 */
void frame_emit(struct tree_writer *writer, const struct frame *frame);

static inline void
tree_writer_forget(struct tree_writer *writer)
{
	writer->open.len = 0;
}

/* Emits each frame before its inlinees. Samples and fields may be in any order. */
void tree_emit(struct tree_writer *writer, struct frame *root);

/* Emits all the trees, and warns if a sum has saturated. */
void trees_emit(const struct trees *trees, struct sink sink, struct abbreviator abbreviator);

void tree_writer_free(struct tree_writer *writer);

#endif
