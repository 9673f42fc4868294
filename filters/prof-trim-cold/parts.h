/* A profile as the parts that can be dropped whole: trees, and records of other families. */
#ifndef PROF_TRIM_COLD_PARTS_H
#define PROF_TRIM_COLD_PARTS_H

#include "formats/shared/format.h"
#include "samples/emit.h"
#include "samples/merge.h"

struct part {
	struct span name;
	uint64_t heat;
	struct frame *root;    /* or NULL */
	struct record *record; /* or NULL */
	enum kind kind;
	bool is_dropped;
};

struct parts {
	struct profile *profile;
	const struct trees *trees;
	ARRAY(struct part) list; /* in the order of the stream */
};

/* Fills the list. */
void parts_gather(struct parts *parts);

/*
 * Emits the profile's facts, and the parts that are not dropped. Frames go to the output instead of
 * the sink, unless that is NULL.
 */
void parts_emit(const struct parts *parts, struct sink sink, struct frame_output *output);

/* Drops all but the count hottest functions of a family. */
void parts_keep_top(struct parts *parts, enum family family, uint64_t count);

/* Drops the coldest parts, as few as will do, until the format writes size bytes at most. */
bool parts_fit(struct parts *parts, uint64_t size, const struct format *format,
	       const struct write_options *options, struct error *error);

#endif
