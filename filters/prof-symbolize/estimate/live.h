/*
 * Decides which blocks ran at all. Every block has some flow, but a compiler takes a count of 0 for
 * cold code, and moves it out of the way.
 */
#ifndef PROF_SYMBOLIZE_ESTIMATE_LIVE_H
#define PROF_SYMBOLIZE_ESTIMATE_LIVE_H

#include "routine.h"

/* Sets is_live from the samples and the flows. In a partial profile, less is taken for cold. */
void find_live_arcs(struct routine *routine, bool is_partial);

#endif
