/*
 * Chooses among the outcomes that several tools give for the same branches, where it is not known
 * which outcome is which. cov_lines_reconcile_branches() has the rules.
 */
#ifndef COVERAGE_RIVAL_BRANCHES_H
#define COVERAGE_RIVAL_BRANCHES_H

#include "coverage/line-outcomes.h"

/* The lines must be finished before, and again afterwards. */
void keep_best_numberings(struct cov_lines *lines, bool counts_macros_once);

#endif
