/*
 * Maps addresses to items. Start with a map zeroed, add every range, call range_map_finish, and
 * then search it. Where ranges overlap, the one that starts later wins, so inner ranges hide outer
 * ones.
 */
#ifndef OBJECT_RANGE_MAP_H
#define OBJECT_RANGE_MAP_H

#include "base/alloc.h"
#include "base/arena.h"

struct range {
	uint64_t start, end;
	void *item;
};

struct range_map {
	ARRAY(struct range) ranges;
	size_t last_found; /* tried first, since addresses mostly come in order */
};

/* Which of the ranges that start together wins. */
enum range_tie { FIRST_ADDED_WINS, LAST_ADDED_WINS };

/* end is not included; an empty or backward range is ignored. */
void range_map_add(struct range_map *map, uint64_t start, uint64_t end, void *item);

/* Prepares the map for searching, and moves it into the arena, so it need not be freed. */
void range_map_finish(struct range_map *map, enum range_tie tie, struct arena *arena);
void *range_map_find(struct range_map *map, uint64_t address);

#endif
