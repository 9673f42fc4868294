/* Finds the functions that counters call cold and samples do not, and warms them. */
#ifndef PROF_SUPPLEMENT_WARM_H
#define PROF_SUPPLEMENT_WARM_H

#include "profile/profile.h"
#include "profile/summary.h"
#include "samples/tree.h"

struct rules {
	uint64_t min_counters;
	struct ratio zero_ratio;
	struct threshold cold;
	bool verbose;
};

/* Changes the profile's records in place. */
void supplement(struct profile *profile, const struct trees *samples, const struct rules *rules);

#endif
