/* Between trees and the records of the stream. */
#ifndef SAMPLES_RECORDS_H
#define SAMPLES_RECORDS_H

#include "profile/profile.h"
#include "samples/tree.h"

/* Returns the type of a profile's trees, which is plain sample if it has no samples. */
struct type profile_sample_type(const struct profile *profile);

/*
 * Initialises trees from the sample records of a finished profile, or takes profile->trees. Their
 * names are in the profile's pool, so the profile must outlive them. A frame that has no line gets
 * the sum of its inlinees' totals.
 */
void trees_build(struct trees *trees, struct profile *profile);

/* Emits a record for every frame, and warns if a sum has saturated. */
void trees_emit(const struct trees *trees, struct sink sink);
void trees_warn_of_overflow(const struct trees *trees);

/*
 * Emits the records that trees_build left alone: facts, and other families. The format record of
 * samples is changed to describe type.
 */
void profile_emit_rest(const struct profile *profile, struct type type, struct sink sink);

/* Emits trees one at a time. Set type, sink and any options, and zero the rest. */
struct tree_writer {
	struct type type;
	struct sink sink;
	bool omits_implied;	   /* emit only the frames that had a line of their own */
	bool orders_fields;	   /* put the fields, which must be settled, in canonical order */
	const struct frame *frame; /* the one being emitted, for the sink to look at */

	struct buf key, checksums;
	ARRAY(struct field) fields;
};

/* The sink may change the tree's samples. Samples and fields may be in any order. */
void tree_emit(struct tree_writer *writer, struct frame *root);

/*
 * The two halves of emitting one frame, for a caller that has its own order. The first appends the
 * frame to the key and checksums of its parent. The second emits its record, under the root's name.
 */
void tree_writer_enter(struct tree_writer *writer, const struct frame *frame);
void tree_writer_emit(struct tree_writer *writer, struct span name, const struct frame *frame);

void tree_writer_free(struct tree_writer *writer);

#endif
