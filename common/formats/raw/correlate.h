/* Raw profiles that hold only counters: their binary has the functions and names. */
#ifndef FORMATS_RAW_CORRELATE_H
#define FORMATS_RAW_CORRELATE_H

#include "formats/raw/layout.h"

/*
 * Appends to layout->functions, with names that live in layout->names or layout->arena; the
 * layout's binary ids are already read. The caller then checks that the functions fit the
 * profile. Only one thread calls it at a time.
 */
bool raw_correlate(struct raw_layout *layout, const struct raw_profile *profile,
		   const struct import *import);

#endif
