/* prof-grep -v --deep: removes functions wherever they appear. */
#ifndef PROF_GREP_ERASE_H
#define PROF_GREP_ERASE_H

#include "filter/filter.h"
#include "matcher.h"

/*
 * Copies the filter's input to its output, without the matching functions, their inlined copies,
 * and the call targets and trace entries that name them.
 */
void erase_everywhere(struct filter *filter, struct matcher *matcher);

#endif
