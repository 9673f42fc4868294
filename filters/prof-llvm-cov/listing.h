/*
 * llvm-cov's annotated source text. A listing shows a file, a function or one use of a macro.
 * Below a line it may show boxes, which hold branches, decisions or further listings.
 */
#ifndef PROF_LLVM_COV_LISTING_H
#define PROF_LLVM_COV_LISTING_H

#include "lister.h"

/* The text of the file, or of the one that defines the function, must be readable. */
void list_file(struct lister *lister, const struct cov_file *file, bool with_name);
void list_function(struct lister *lister, const struct cov_function *function, unsigned depth);

#endif
