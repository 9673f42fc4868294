/*
 * Compilers order a line's arcs differently, but a tracefile gives all of them the block 0. So ours
 * name the compiler in the TN line, after a comma, where lcov's name of a test ends. This says that
 * block 0 is GCC's from line 3 on, and clang's from line 40 on:
 *
 *	TN:,3=gcc,40=clang
 */
#ifndef FORMATS_LCOV_MAKERS_H
#define FORMATS_LCOV_MAKERS_H

#include "base/buf.h"
#include "coverage/lines.h"

/* Appends what follows "TN:", which is nothing if no compiler is known. */
void lcov_put_makers(struct buf *out, const struct cov_lines *lines);

/* Gives the finished outcomes of column 0 the columns of the compilers that such a text names. */
void lcov_apply_makers(struct cov_lines *lines, struct span text);

#endif
