/*
 * Function records that point at the same counters. Some LTO builds write one function's record
 * several times, and a linker may point the records of several weak functions at one's counters.
 */
#ifndef FORMATS_RAW_SHARING_H
#define FORMATS_RAW_SHARING_H

#include "formats/raw/layout.h"

/*
 * Marks each record that repeats an earlier one, so that its function is counted once. Fails if the
 * other records share so many counters or names that the output would be far larger than the input.
 * The functions must already have been checked against the profile.
 */
bool raw_resolve_sharing(struct raw_layout *layout, struct error *error);

#endif
