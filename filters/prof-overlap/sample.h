#ifndef PROF_OVERLAP_SAMPLE_H
#define PROF_OVERLAP_SAMPLE_H

#include "overlap.h"
#include "profile/profile.h"
#include "report.h"

/* Uses up two sample profiles to write the whole report. Gives their similarity, from 0 to 1. */
double sample_overlap(struct report *report, struct profile profiles[SIDES],
		      const struct overlap_options *options, struct error *error);

#endif
