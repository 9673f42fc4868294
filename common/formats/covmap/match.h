/*
 * Decides what a profile has to say about a map. One name can have several maps and several
 * records: each program has its own main, each unit may have a copy of an inline function, and
 * builds with other flags have other versions of a function, which may even share a hash.
 */
#ifndef FORMATS_COVMAP_MATCH_H
#define FORMATS_COVMAP_MATCH_H

#include "formats/covmap/counters.h"

enum match_verdict {
	MATCH_WANTED,	   /* it belongs in the report, whether it ran or not */
	MATCH_SUPERFLUOUS, /* another copy of the function is the one that counts */
	MATCH_STALE,	   /* llvm-cov leaves it out, since the profile has another hash */
	MATCH_AMBIGUOUS,   /* its counters may as well be those of another version */
};

struct match {
	enum match_verdict verdict;
	bool has_record;		 /* the profile has the map's name and hash */
	const struct profiled *profiled; /* the map's counters, or NULL */
};

/* The arena gets the map's counters, if they are a new sum. */
struct match match_map(const struct covmap_counters *counters, const struct function_map *map,
		       struct arena *arena);

/* Whether these counters of the map's name are among those that match_map gives it. */
bool match_takes(const struct covmap_counters *counters, const struct profiled *profiled,
		 const struct function_map *map);

#endif
