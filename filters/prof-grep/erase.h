/* prof-grep -v --deep: removes functions wherever they appear. */
#ifndef PROF_GREP_ERASE_H
#define PROF_GREP_ERASE_H

#include "filter/filter.h"
#include "matcher.h"

void erase_everywhere(struct filter *filter, struct matcher *matcher);

#endif
