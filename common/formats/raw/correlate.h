/*
 * Correlation. A program built with -profile-correlate writes raw profiles that hold only counters.
 * The function records and names are then read from its binary.
 */
#ifndef FORMATS_RAW_CORRELATE_H
#define FORMATS_RAW_CORRELATE_H

#include "formats/raw/layout.h"

/*
 * Finds the profile's binary by the binary ids, which must already be in the layout, and appends
 * its functions to layout->functions. Their names live in layout->names or layout->arena. The
 * caller must still check that the functions fit the profile. Only one thread may call this at a
 * time.
 */
bool raw_correlate(struct raw_layout *layout, const struct raw_profile *profile,
		   const struct import *import);

#endif
