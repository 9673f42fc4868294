/* The pieces of a listing. depth is the number of boxes that a piece is inside. */
#ifndef PROF_LLVM_COV_ANNOTATION_H
#define PROF_LLVM_COV_ANNOTATION_H

#include "lister.h"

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

#endif
