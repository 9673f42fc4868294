/* Between trees and the records of the stream. */
#ifndef SAMPLES_RECORDS_H
#define SAMPLES_RECORDS_H

#include "profile/profile.h"
#include "samples/tree.h"

/*
 * Initialises trees from the sample records of a finished profile. It takes over their counts and
 * fields, so those records are of no further use, and the profile must outlive the trees. A frame
 * that has no line gets the sum of its inlinees' totals.
 */
void trees_build(struct trees *trees, struct profile *profile);

/* Emits a record for every frame, and warns if a sum has saturated. */
void trees_write(const struct trees *trees, struct sink sink);
void trees_warn_of_overflow(const struct trees *trees);

/*
 * Emits the records that trees_build left alone: facts, and other families. The format record of
 * samples is changed to describe type.
 */
void profile_write_rest(const struct profile *profile, struct type type, struct sink sink);

/* Emits trees one at a time. Set type and sink, and zero the rest. */
struct tree_writer {
	struct type type;
	struct sink sink;
	struct buf key, checksums;
	ARRAY(struct field) fields;
};

/* The sink may change the tree's samples. Samples and fields may be in any order. */
void tree_write(struct tree_writer *writer, struct frame *root);
void tree_writer_free(struct tree_writer *writer);

#endif
