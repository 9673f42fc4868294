/* What the listings of one run share: their options, their output and the text of the sources. */
#ifndef PROF_LLVM_COV_LISTER_H
#define PROF_LLVM_COV_LISTER_H

#include "colour.h"
#include "job.h"
#include "report/coverage/source-text.h"

struct lister {
	struct job *job;
	const struct show_options *options;
	struct output *out;
	bool has_line_counts, has_region_counts;
	bool counts_are_binary;
	struct cached_text *texts; /* one for each of the set's sources */
};

void lister_init(struct lister *lister, struct job *job);
void lister_free(struct lister *lister);

/* The text of a source. If it cannot be read, this says why, once, and returns NULL. */
const struct source_text *lister_text(struct lister *lister, const struct cov_source *source);

static inline enum colour
lister_colour(const struct lister *lister, enum colour colour)
{
	return lister->job->request->colours ? colour : COLOUR_NONE;
}

#endif
