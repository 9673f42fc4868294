#include "formats/raw/correlate.h"

bool
raw_correlate(struct raw_layout *layout, const struct raw_profile *profile,
	      const struct import *import)
{
	(void)layout, (void)profile;
	return fail(import->error, "it holds only counters, and needs its binary");
}
