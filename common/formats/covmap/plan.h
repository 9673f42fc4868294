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
	FINDING_NEGATIVE_COUNT,
	FINDING_FEW_COUNTERS, /* its record has too few counters, so it is of another build */
	/* The rest leave the function out of the report. */
	FINDING_OTHER_HASH, /* for llvm-cov: the profile has the name only with other hashes */
	FINDING_AMBIGUOUS,  /* its counters may as well be those of another version */
	FINDING_DAMAGED,    /* the map cannot be decoded */
};

/* What the plan knows of one map. Decoding may add a finding. */
struct planned_map {
	const struct function_map *map;
	const struct profiled *profiled; /* or NULL */
	struct span name;		 /* as reports show it */
	struct planned_map *spare;	 /* the copy that llvm-cov tries if this one fails */
	char *damage;			 /* the reason for FINDING_DAMAGED */
	enum covmap_finding finding;
	bool is_chosen;
	uint32_t version; /* how many other versions of the function were chosen before it */
};

struct covmap_plan {
	const struct covmap_counters *counters;
	struct planned_map *maps; /* one for each map of the index, in the same order */
	size_t nmaps;
	size_t nmatched; /* maps that the profile has a record for */
	/* One for each version of a function, in llvm-cov's order. */
	ARRAY(struct planned_map *) chosen;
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
