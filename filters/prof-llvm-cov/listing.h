/*
 * llvm-cov's annotated source text. A listing shows a file, a function or one use of a macro.
 * Below a line it may show boxes, which hold branches, decisions or further listings.
 */
#ifndef PROF_LLVM_COV_LISTING_H
#define PROF_LLVM_COV_LISTING_H

#include "colour.h"
#include "job.h"
#include "report/coverage/text.h"

/* What the listings of one run share. */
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

/* The text of the file, or of the one that defines the function, must be readable. */
void list_file(struct lister *lister, const struct cov_file *file, bool with_name);
void list_function(struct lister *lister, const struct cov_function *function, unsigned depth);

static inline enum colour
lister_colour(const struct lister *lister, enum colour colour)
{
	return lister->job->request->colours ? colour : COLOUR_NONE;
}

#endif
