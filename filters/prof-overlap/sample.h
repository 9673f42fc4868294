/* The overlap of two sample profiles. */
#ifndef PROF_OVERLAP_SAMPLE_H
#define PROF_OVERLAP_SAMPLE_H

#include "overlap.h"
#include "profile/profile.h"
#include "report.h"

/*
 * Writes the whole report, and returns the profiles' similarity, from 0 to 1. It alters their
 * records, so they can only be freed afterwards.
 */
double sample_overlap(struct report *report, struct profile profiles[SIDES],
		      const struct overlap_options *options, struct error *error);

#endif
