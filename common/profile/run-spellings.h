/* Matching names with their MD5s in a merge that has spilled, within its bound on memory. */
#ifndef PROFILE_RUN_SPELLINGS_H
#define PROFILE_RUN_SPELLINGS_H

#include "profile/merge.h"

/*
 * Fills the merge's spellings, for spellings_apply. It uses about the merge's memory, besides the
 * spellings that it finds. A call target can be respelled as runs merge, but a name that orders
 * the runs cannot, so to find the spelling of such a name is an error.
 */
bool find_spellings_in_runs(struct merge *merge, struct error *error);

#endif
