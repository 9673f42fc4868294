/* Multiplying the counts of a record, for weights and for decay. */
#ifndef PROFILE_SCALE_H
#define PROFILE_SCALE_H

#include "stream/record.h"

/*
 * Multiplies everything in a record that adds, and rounds to the nearest, but not to 0. Returns
 * false if a count saturated. GCC accepts only whole factors; see gcov/fraction.h.
 */
bool record_scale(struct record *record, struct ratio factor);

/*
 * Like record_scale, but rounds down, except for the entry count of a function that keeps other
 * counts. A trace or heap block that falls below one occurrence gets a times field of 0. The
 * dither, which is less than 1, is added to each product first. Decay that varies it has no bias.
 */
bool record_scale_down(struct record *record, struct ratio factor, struct ratio dither);

/*
 * As record_scale, for the counts of a mem record, which record_scale changes only if it must. At
 * least one allocation remains, and the means that make it hot or cold stay as they were.
 */
bool block_scale(uint64_t *numbers, uint32_t count, struct ratio factor);

/* The sum of a record's own counts, inlined callees apart: what --total normalises. */
uint64_t record_weight(const struct record *record);

#endif
