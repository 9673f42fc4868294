/* Orders functions so that a program touches few pages as it starts. */
#ifndef PROF_ORDER_PARTITION_H
#define PROF_ORDER_PARTITION_H

#include "traces.h"

/*
 * Lays out the functions of the training traces so that those traces touch few pages, and touch
 * them late. Writes their indices to order, which has room for every name, and returns how many.
 */
size_t partition(const struct traces *traces, uint32_t *order);

#endif
