/*
 * Adds up the sample records of many inputs before they are printed. With writes_early, a function
 * is held only once a second input has it. Inputs that have little in common, such as the profiles
 * of different libraries, then go straight to the next stage and take no memory here.
 */
#ifndef SAMPLES_SUMS_H
#define SAMPLES_SUMS_H

#include "samples/builder.h"
#include "samples/emit.h"
#include "stream/writer.h"

/* Starts zeroed, except for writes_early and the abbreviator, and must not move. */
struct sample_sums {
	bool writes_early;
	/* A frame's rank, and a name's number, is that of the first input to have it, from 1 on. */
	struct tree_builder builder;
	struct name_pool names;
	struct abbreviator abbreviator; /* of those names */
	ARRAY(char *) labels;		/* how a #source comment names each input so far */
};

/* Announces the next input. */
void sample_sums_begin(struct sample_sums *sums, const char *label);

/* Whether to hold the function of this name, which must be in the pool. */
bool sample_sums_wants(struct sample_sums *sums, struct span name);

/* Adds the record, unless its type or checksums do not agree with those that are held. */
enum addition sample_sums_add(struct sample_sums *sums, struct record *record);

/* The same for a tree, as tree_builder_add_tree does. */
bool sample_sums_add_tree(struct sample_sums *sums, struct type type, struct frame *root,
			  bool *saturated);

/* Takes a sum, the label of the first input that it includes, and whether it includes others. */
typedef void sum_writer(void *context, struct record *record, const char *label, bool is_sum);

/* Passes each sum to write, and frees the sums. The pool stays, since a reader may use it. */
void sample_sums_finish(struct sample_sums *sums, sum_writer *write, void *context);

/*
 * Whether one frame may be held twice, by name and by MD5, with checksums that differ. The sums
 * must then be finished before another input begins, or the order of the inputs would be lost.
 */
bool sample_sums_may_hide_conflicts(const struct sample_sums *sums);

void sample_sums_free(struct sample_sums *sums);

#endif
