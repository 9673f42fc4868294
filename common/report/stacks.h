/*
 * A profile of any family as one tree of calls, outermost first: inline trees, contexts or
 * allocation stacks. An instrumented function is a stack of one. Call sites are not told apart.
 */
#ifndef REPORT_STACKS_H
#define REPORT_STACKS_H

#include "formats/shared/format.h"
#include "report/labels.h"

struct call {
	const struct label *label;
	uint64_t own, total; /* without and with its callees */
	size_t depth;	     /* 0 if nothing calls it */
};

struct stacks {
	/* Each is followed by its callees, heaviest first. None has a total of 0. */
	ARRAY(struct call) calls;
	struct labels labels;
	uint64_t total;
	size_t height;	  /* the greatest depth, plus 1 */
	const char *unit; /* what is counted, such as "samples" */
};

typedef void stacks_writer(const struct stacks *stacks, const struct write_options *options,
			   struct output *out);

/*
 * Builds the tree, demangles its names, and calls writer. A format's write function can be just
 * this.
 */
bool write_stacks(stacks_writer *writer, struct profile *profile,
		  const struct write_options *options, struct output *out, struct error *error);

#endif
