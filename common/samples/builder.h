/*
 * Adds sample records to trees, in any order. A record's path becomes a chain of frames and its
 * names go into a pool, so nothing of the line's text is kept twice. Consecutive lines mostly share
 * all but the last step of their paths, and only the steps that are new are looked up.
 */
#ifndef SAMPLES_BUILDER_H
#define SAMPLES_BUILDER_H

#include "samples/tree.h"
#include "stream/name-pool.h"
#include "stream/parse.h"
#include "stream/path.h"

/* The bits of a pooled name's uses. A function is a frame or the target of a call. */
enum name_use { NAME_OF_FUNCTION = 1, NAME_OF_TYPE = 2 };

/* A frame's name or a field's text that is still a temporary copy, and not yet the pool's. */
struct waiting_name {
	struct span *name;
	enum name_use use;
};

/* Set names, refuses_conflicts and trees.one_shape, and zero the rest. */
struct tree_builder {
	struct trees trees;
	struct name_pool *names;
	bool refuses_conflicts; /* see tree_builder_add */
	uint32_t rank;		/* a frame takes this rank when it gets its first counts */

	bool has_hashed_names, has_real_names; /* whether any name is, or is not, an MD5 */
	struct frame *last;		       /* the frame of the last record, or NULL */

	struct frame *last_root;
	/* Each look-up in a large pool misses the cache, so names are looked up many at a time. */
	ARRAY(struct waiting_name) waiting;
	struct arena waiting_texts;
	size_t implied_frames;
	bool lacks_samples; /* some call may have no sample at its place */

	struct path path;	      /* of the last record that came with its key spelled out */
	ARRAY(struct caller) callers; /* scratch space */
	struct buf last_checksums;    /* the last record's cfg field */
	ARRAY(struct field) fields;   /* scratch space */
};

enum addition {
	ADDED,
	ADDED_SATURATED, /* a count reached its maximum */
	NOT_ADDED,
};

/*
 * Adds a sample record, whose samples and fields it may reorder. With one_shape and
 * refuses_conflicts, a record is NOT_ADDED, and the trees do not change, if they could not give it
 * back as it is. That is so if it has another checksum for a frame than the trees have, or has not
 * one checksum for each frame if its type says probe, and none otherwise.
 */
enum addition tree_builder_add(struct tree_builder *builder, struct record *record);

/*
 * The same for the record that a parser holds, whose key need not be spelled out. The parser must
 * share the builder's pool, and the builder must take no records from elsewhere.
 */
enum addition tree_builder_add_parsed(struct tree_builder *builder, struct line_parser *parser);

/*
 * Adds a whole tree, whose names are in the builder's pool, and marks each frame that it has added
 * as implied. It stops at the first checksum that conflicts with the trees', and returns false.
 * Trees that are built so are only fit to be emitted, not for tree_builder_finish.
 */
bool tree_builder_add_tree(struct tree_builder *builder, struct frame *root, bool *saturated);

/* Puts the waiting names in the pool. Call it before using the builder's trees directly. */
void tree_builder_pool_names(struct tree_builder *builder);

/* Notes whether a name that the trees do not hold is an MD5. */
void tree_builder_note_name(struct tree_builder *builder, struct span name);

/* Returns roughly how many bytes the trees and their names occupy. */
size_t tree_builder_size(const struct tree_builder *builder);

/*
 * Moves the trees out, made fit for a compiler: every call has a sample at its place, and a frame
 * that had no line has the sum of its inlinees' totals.
 */
void tree_builder_finish(struct tree_builder *builder, struct trees *trees);

/* Frees the trees but not the pool. The builder is then empty, and may be used again. */
void tree_builder_free(struct tree_builder *builder);

#endif
