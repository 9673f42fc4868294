/*
 * Compilers order a line's arcs differently, but a tracefile gives all of them the block 0. So ours
 * name the compiler in the TN line, after a comma, where lcov's name of a test ends. This says that
 * block 0 is GCC's from line 3 on, and clang's from line 40 on:
 *
 *	TN:,3=gcc,40=clang
 *
 * The branches that only an exception takes follow, each as the line, block and branch of its BRDA
 * line. Every reader skips them there, whereas lcov 1 skips a whole branch that has lcov 2's mark.
 *
 *	TN:,3=gcc,throws=3.0.1+7.0.1
 */
#ifndef FORMATS_LCOV_MAKERS_H
#define FORMATS_LCOV_MAKERS_H

#include "base/buf.h"
#include "coverage/lines.h"

/* Appends what follows "TN:", which is nothing if no compiler is known. */
void lcov_put_makers(struct buf *out, const struct cov_lines *lines);

/* Gives the finished outcomes of column 0 the columns of the compilers that such a text names. */
void lcov_apply_makers(struct cov_lines *lines, struct span text);

/* Appends the list of exceptions' branches, if there are any. */
void lcov_put_throws(struct buf *out, const struct cov_lines *lines);

/*
 * Marks the finished outcomes that a text lists, while their columns are still the tracefile's
 * blocks. Returns the text before the list.
 */
struct span lcov_apply_throws(struct cov_lines *lines, struct span text);

#endif
