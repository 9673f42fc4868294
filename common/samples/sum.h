/*
 * Adds up a sample profile in trees, from whole trees or from the records of single frames, in any
 * order. It takes everything: frames that differ in checksum stay side by side as rival shapes, and
 * it remembers the order in which frames first came, so that a later stage can choose among them.
 */
#ifndef SAMPLES_SUM_H
#define SAMPLES_SUM_H

#include "samples/emit.h"

/* The file that the frames came from, from one arrival on. */
struct sum_source {
	size_t first_arrival;
	struct span label; /* see stream/source-comment.h */
};

/* A frame's name or a field's text that is still a temporary copy, and not yet the pool's. */
struct waiting_name {
	struct span *name;
	uint8_t use; /* see name_uses */
};

/* Set names and trees.type, and zero the rest. */
struct tree_sum {
	struct trees trees;
	struct name_pool *names;
	bool has_real_names;  /* some name is not an MD5 */
	bool is_out_of_order; /* the roots did not come in canonical order */
	bool has_checksums;   /* without any, there are no rivals */
	bool lacks_samples;   /* some call may have no sample at its place */
	size_t implied_frames;
	ARRAY(struct frame *) arrivals; /* the frames that have counts of their own, oldest first */
	ARRAY(struct sum_source) sources;

	/* Neighbouring records mostly share all but the last step of their paths. */
	struct frame *last, *last_root;
	struct buf last_checksums;

	/* Room for the parts of one record. */
	ARRAY(struct caller) callers;
	ARRAY(struct field) fields;

	/* A look-up in a large pool misses the cache, so names are looked up many at a time. */
	ARRAY(struct waiting_name) waiting;
	struct arena waiting_texts;
};

/* Says which file the next frames come from. */
void tree_sum_begin_source(struct tree_sum *sum, struct span label);

/*
 * These two return false if a count saturated. They may reorder the samples and fields that they
 * are given. The names of a tree must be from the sum's pool.
 *
 * A record's key is given as a path, which must be the same for all records. are_pooled says that
 * the names of both are already from the sum's pool.
 */
bool tree_sum_add_tree(struct tree_sum *sum, struct frame *root);
bool tree_sum_add_record(struct tree_sum *sum, struct record *record, struct path *path,
			 bool are_pooled);

/* Puts the waiting names in the pool. Call it after adding records, before using the trees. */
void tree_sum_pool_names(struct tree_sum *sum);

/* Whether trees can give a record's cfg field back: one checksum a frame if it has probes. */
bool has_regular_checksums(const struct record *record, const struct path *path);

/*
 * Emits, in their order of arrival, the frames whose roots pass the test, if there is one.
 * #source comments, which go to the writer's sink, say where they first came from.
 */
void tree_sum_replay(struct tree_sum *sum, frame_test *passes, void *context,
		     struct tree_writer *writer);

/* Keeps only the roots that pass. Other functions may then be added, but none replayed. */
void tree_sum_keep(struct tree_sum *sum, frame_test *passes, void *context);

/* Returns roughly how many bytes the trees and their names occupy. */
size_t tree_sum_size(const struct tree_sum *sum);

/*
 * Moves the trees out, made fit for a compiler: every call has a sample at its place, and a frame
 * that had no line has the sum of its inlinees' totals. It frees the rest of the sum.
 */
void tree_sum_finish(struct tree_sum *sum, struct trees *trees);

/* Frees the trees but not the pool. The sum is then empty, and may be used again. */
void tree_sum_free(struct tree_sum *sum);

#endif
