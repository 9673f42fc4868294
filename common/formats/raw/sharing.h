/*
 * Function records that point at the same counters. Some LTO builds write one function's record
 * several times, and a linker may point the records of several weak functions at one's counters.
 */
#ifndef FORMATS_RAW_SHARING_H
#define FORMATS_RAW_SHARING_H

#include "formats/raw/layout.h"

/*
 * Marks the records that repeat an earlier one, so that their function counts once. Fails if the
 * rest share so much that they would make far more output than there is input. The functions have
 * been checked.
 */
bool raw_resolve_sharing(struct raw_layout *layout, struct error *error);

#endif
