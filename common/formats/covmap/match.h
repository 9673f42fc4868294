/*
 * Decides what a profile has to say about a map. One name can have several maps and several
 * records: each program has its own main, each unit may have a copy of an inline function, and a
 * build that changed a function gave it another hash.
 */
#ifndef FORMATS_COVMAP_MATCH_H
#define FORMATS_COVMAP_MATCH_H

#include "formats/covmap/counters.h"

enum match {
	MATCH_WANTED,	   /* it belongs in the report, whether it ran or not */
	MATCH_SUPERFLUOUS, /* another copy of the function is the one that counts */
	MATCH_STALE,	   /* the function ran, but as it was in another build */
};

/* *profiled becomes the map's record, or NULL if the profile has none. */
enum match match_map(const struct covmap_counters *counters, const struct function_map *map,
		     const struct profiled **profiled);

#endif
