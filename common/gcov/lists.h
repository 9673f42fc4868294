/*
 * Most fields of GCC's records add by a rule in tags.def. The values of a site and the buckets of a
 * histogram do not: each is a list that libgcov combines as a whole.
 */
#ifndef GCOV_LISTS_H
#define GCOV_LISTS_H

#include "gcov/value-site.h"

bool gcov_has_lists(const struct record *record);

/*
 * Prepares to add a record to a sum; the fields of both must be in order. It removes the lists from
 * the sum, and fills fields with those of the record, in which the lists are now the combined ones.
 * Adding those fields to the sum by the ordinary rules then gives libgcov's result.
 */
void gcov_combine_lists(struct record *sum, const struct record *record, field_list *fields);

#endif
