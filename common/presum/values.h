/* The value data of a raw profile, whose addresses mean something only in their own run. */
#ifndef PRESUM_VALUES_H
#define PRESUM_VALUES_H

#include "presum/fold.h"

/*
 * Appends the part's values to the folder's, named, and moves the folder's end past the part. It
 * needs the function records only if the targets have moved.
 */
bool fold_check_values(struct folder *folder, struct part *part, const struct import *import);

/* Appends the values in the folder's block, as those of a function. */
void fold_keep_block(struct folder *folder, uint32_t function);

#endif
