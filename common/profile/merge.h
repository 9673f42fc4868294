/* From any stream to the canonical one: the whole of what prof-merge does. */
#ifndef PROFILE_MERGE_H
#define PROFILE_MERGE_H

#include "profile/mix.h"
#include "profile/runs.h"
#include "profile/shapes.h"
#include "profile/spelling.h"

struct merge_rules {
	/* Unless it is SHAPES_ALL, every record also gets all the suffixes of its family. */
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
	/* In a merge of sorted streams: two that have hashed names, and two that have real ones. */
	const char *hashed_in[2], *real_in[2];
};

void merge_init(struct merge *merge, struct merge_rules rules);

/* Takes any record or comment, and may reorder its parts. The error does not name the line. */
bool merge_add(struct merge *merge, struct record *record, struct error *error);

/* Adds all that a reader has. */
bool merge_read(struct merge *merge, struct reader *reader);

/* Instead of those two: adds a canonical stream, which is not read into memory. */
bool merge_add_sorted(struct merge *merge, char *path, struct reader_rules rules,
		      struct error *error);

/* Sends the result to the sink. If nothing was spilled or sorted, it lasts until merge_free. */
bool merge_finish(struct merge *merge, struct sink sink, struct error *error);

void merge_free(struct merge *merge);

#endif
