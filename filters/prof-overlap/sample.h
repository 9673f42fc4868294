/* The overlap of two sample profiles. */
#ifndef PROF_OVERLAP_SAMPLE_H
#define PROF_OVERLAP_SAMPLE_H

#include "overlap.h"
#include "profile/profile.h"
#include "report.h"
#include "samples/tree.h"

/*
 * Writes the whole report, and returns the profiles' similarity, from 0 to 1. The trees must have
 * one shape of each frame, and those of both sides must have their names in the base's pool.
 */
double trees_overlap(struct report *report, struct profile profiles[SIDES],
		     struct trees trees[SIDES], const struct overlap_options *options,
		     struct error *error);

#endif
