/*
 * Turns any stream into the canonical one, which is summed and sorted. This is the work of
 * prof-merge.
 */
#ifndef PROFILE_MERGE_H
#define PROFILE_MERGE_H

#include "profile/mix.h"
#include "profile/runs.h"
#include "profile/shapes.h"
#include "profile/spelling.h"

struct merge_rules {
	/*
	 * Which shapes of a function to keep. Unless it is SHAPES_ALL, every record also gets all
	 * the suffixes that its family has shown, since a file has only one set of flags.
	 */
	enum shape_policy shapes;
	uint64_t memory; /* beyond these bytes, spill to temporary files; 0 for never */
};

/* Must not move once it is initialised. */
struct merge {
	struct merge_rules rules;
	struct mix mix;
	struct table table;

	struct buf source;	 /* from the last #source comment */
	struct buf first_source; /* the first that had records, once another has followed it */
	struct recurring overflows;
	struct shapes shapes;
	struct sink sink;
	struct runs runs;
	struct spellings spellings;
	bool spilled_hashed_names;
	/*
	 * In a merge of sorted streams, the paths of up to two inputs that have MD5 names, and of
	 * up to two that have real names. They tell whether the two spellings occur in different
	 * inputs.
	 */
	const char *hashed_in[2], *real_in[2];
};

void merge_init(struct merge *merge, struct merge_rules rules);

/* Takes any record or comment, and may reorder its parts. The error does not name the line. */
bool merge_add(struct merge *merge, struct record *record, struct error *error);

/* Adds all that a reader has. */
bool merge_read(struct merge *merge, struct reader *reader);

/*
 * An alternative to merge_add and merge_read: adds a canonical stream, without loading it into
 * memory.
 */
bool merge_add_sorted(struct merge *merge, char *path, struct reader_rules rules,
		      struct error *error);

/*
 * Emits the result to the sink. If nothing was spilled and merge_add_sorted was not used, the
 * records stay valid until merge_free.
 */
bool merge_finish(struct merge *merge, struct sink sink, struct error *error);

void merge_free(struct merge *merge);

#endif
