/*
 * A .gcda file has two kinds of list: the values of a site, each in a slot, and GCC 8's histogram.
 * libgcov combines either in a way that depends on the order of the runs. So that our sums do not,
 * a sum keeps every value, all in slot 0, and has no histogram. The writer of a file then picks the
 * commonest values, and makes the histogram from the counters.
 */
#ifndef GCOV_LISTS_H
#define GCOV_LISTS_H

#include "stream/record.h"

/* Whether gcov_dissolve_lists would change the record. */
bool gcov_has_lists(const struct record *record);

/* Gives a record the form of a sum. Its fields must then be normalised again. */
void gcov_dissolve_lists(struct record *record);

#endif
