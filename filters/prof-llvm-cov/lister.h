/*
 * llvm-cov's annotated source text. A listing shows a file, a function or one use of a macro.
 * Below a line it may show boxes, which hold branches, decisions or further listings.
 */
#ifndef PROF_LLVM_COV_LISTER_H
#define PROF_LLVM_COV_LISTER_H

#include "colour.h"
#include "job.h"
#include "report/coverage/source-text.h"

/* What the listings of one run share: their options, their output and the text of the sources. */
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

/* annotation.c: the pieces of a listing. depth is the number of boxes that a piece is inside. */
void put_margin(const struct lister *lister, unsigned depth);

/* The rule above or below a box, for a line at this depth. */
void put_box_rule(const struct lister *lister, unsigned depth);

/*
 * Writes a line of source with its number and its count, and the counts of its regions below it.
 * macro_column is where the use of a macro is to be highlighted, or 0.
 */
void put_source_line(const struct lister *lister, const struct cov_line_view *line,
		     struct span text, uint32_t macro_column, unsigned depth);

/* Writes the text alone, to show which of a line's macros the next box is about. */
void put_repeated_line(const struct lister *lister, const struct cov_line_view *line,
		       struct span text, uint32_t macro_column, unsigned depth);

void put_branch(const struct lister *lister, const struct cov_branch *branch, unsigned depth);
void put_decision(const struct lister *lister, const struct cov_function *function,
		  const struct cov_decision *decision, unsigned depth);

/* listing.c. The text of the file, or of the one that defines the function, must be readable. */
void list_file(struct lister *lister, const struct cov_file *file, bool with_name);
void list_function(struct lister *lister, const struct cov_function *function, unsigned depth);

#endif
