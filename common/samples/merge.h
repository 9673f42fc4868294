/*
 * How filters read a stream that may hold samples. Frames are summed in trees, where a name is
 * stored once and a path is a chain of frames. All other records go to a struct merge.
 *
 * Trees only add. Choosing among rival shapes, matching a name with its MD5 and spilling to disk
 * are the same for every family, so they are written once, in the merge. Frames that need one of
 * those are handed over to it as records:
 *
 *	the functions that have rivals	at the end
 *	all functions			at the end, if some names are MD5s and some are not
 *	all, and the rest of the input	in merge_streams, when the trees outgrow their memory, or
 *					meet a frame that they could not give back unchanged
 */
#ifndef SAMPLES_MERGE_H
#define SAMPLES_MERGE_H

#include "profile/profile.h"
#include "samples/sum.h"

/* Fills trees with the sample records of a profile. It must not move once it is started. */
struct tree_loader {
	struct merge *merge;
	struct tree_sum sum;
	struct path path;	  /* the parsed key of a record that has no reader */
	bool shares_names;	  /* the reader has been told of the pool */
	bool is_for_stream;	  /* memory is bounded, and records must come out unchanged */
	bool has_handed_over_all; /* later frames are for the merge too */
	bool has_real_sources;	  /* a source fact names a function in the clear */
	bool has_hashed_sources;  /* or by its MD5 */
};

/* The profile must be initialised. The pool must outlive the trees; it is usually the profile's. */
void tree_loader_start(struct tree_loader *loader, struct profile *profile,
		       struct name_pool *names);

/*
 * Returns the next record or comment that is not for the trees, for the caller to add to the
 * profile. It adds the frames before that to the trees. The reader must not have been read from
 * otherwise.
 */
struct record *tree_loader_next(struct tree_loader *loader, struct reader *reader);

/* For records that have no reader. Returns false if the record is not taken, as above. */
bool tree_loader_take(struct tree_loader *loader, struct record *record);

/*
 * Finishes the profile, and initialises the trees, whose roots are in canonical order. A frame that
 * had no line gets the sum of its inlinees' totals. Ignore any samples among the profile's records.
 */
void tree_loader_finish(struct tree_loader *loader, struct profile *profile, struct trees *trees);

/* It may be called after tree_loader_finish, and must be otherwise. */
void tree_loader_free(struct tree_loader *loader);

/* All of the above, like profile_read. Free both the profile and the trees either way. */
bool profile_read_trees(struct profile *profile, struct trees *trees, enum shape_policy shapes,
			struct reader *reader);

/* Emits the records that are not in the trees. The format record of samples gets this type. */
void profile_emit_rest(const struct profile *profile, struct type type, struct sink sink);

/*
 * Adds all that a reader has to a merge that has just been initialised, and emits the canonical
 * stream. Frames go to the output instead of the sink, unless that is NULL.
 */
bool merge_streams(struct merge *merge, struct reader *reader, struct sink sink,
		   struct frame_output *output);

#endif
