/*
 * Joins the counters of a profile to the maps of an index. A plan chooses the maps that belong in
 * the report, but decodes none. Decoded functions are several times as large as their maps, so its
 * user decodes a few at a time, uses them, and reuses their memory.
 */
#ifndef FORMATS_COVMAP_PLAN_H
#define FORMATS_COVMAP_PLAN_H

#include "formats/covmap/counters.h"

enum covmap_finding {
	FINDING_NONE,
	FINDING_OTHER_HASH,	/* the profile has the name only with other hashes */
	FINDING_FEW_COUNTERS,	/* it has the name and hash, with too few counters for the map */
	FINDING_DAMAGED,	/* the map cannot be decoded */
	FINDING_NEGATIVE_COUNT, /* this one alone leaves the function in the report */
};

/* What the plan knows of one map. Decoding may add a finding. */
struct planned_map {
	const struct function_map *map;
	const struct profiled *profiled; /* or NULL */
	struct span name;		 /* as reports show it */
	struct planned_map *spare;	 /* the next copy of the function, in case this one fails */
	char *damage;			 /* the reason for FINDING_DAMAGED */
	enum covmap_finding finding;
};

struct covmap_plan {
	const struct covmap_counters *counters;
	struct planned_map *maps; /* one for each map of the index, in the same order */
	size_t nmaps;
	size_t nmatched;		    /* maps that the profile has a record for */
	ARRAY(struct planned_map *) chosen; /* one for each function, in llvm-cov's order */
	struct arena arena;
};

/* The counters, and their index, must outlive the plan. */
void covmap_plan_make(struct covmap_plan *plan, const struct covmap_counters *counters);

/*
 * Decodes a chosen map, or else the first of its spares that is sound. Returns false if none gives
 * a function. Threads may decode different maps at once.
 */
bool covmap_plan_decode(const struct covmap_plan *plan, struct planned_map *chosen,
			struct map_decoder *decoder, struct cov_function *function);

void covmap_plan_free(struct covmap_plan *plan);

#endif
