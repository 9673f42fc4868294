/* prof-grep -v --deep: removes functions wherever they appear. */
#ifndef PROF_GREP_ERASE_H
#define PROF_GREP_ERASE_H

#include "filter/filter.h"
#include "matcher.h"

/* Whether the function, or a frame on its path, matches. */
bool matches_path(struct matcher *matcher, const struct record *record);

bool matches_field(struct matcher *matcher, const struct field *field);

void erase_everywhere(struct filter *filter, struct matcher *matcher);

#endif
