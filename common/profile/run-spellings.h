/* Matching names with their MD5s in a merge that has spilled, within its bound on memory. */
#ifndef PROFILE_RUN_SPELLINGS_H
#define PROFILE_RUN_SPELLINGS_H

#include "profile/runs.h"
#include "profile/spelling.h"

/* An empty merge, lent by the caller. It sums the records added to it, and emits them in order. */
struct summer {
	bool (*add)(void *context, struct record *record, struct error *error);
	bool (*finish)(void *context, struct sink sink, struct error *error);
	void *context;
};

/*
 * Fills spellings, which start zeroed, for spellings_apply. It uses about memory bytes, besides the
 * spellings that it finds. A call target can be respelled as runs merge, but a name that orders
 * the runs cannot, so to find the spelling of such a name is an error.
 */
bool find_spellings_in_runs(struct spellings *spellings, const struct runs *runs, uint64_t memory,
			    struct summer uses, struct error *error);

#endif
