/*
 * From addresses to items: add every range, finish, then find. Where ranges overlap, the one that
 * starts later wins, so inner ranges hide outer ones. A map starts zeroed.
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
};

/* Which of the ranges that start together wins. */
enum range_tie { FIRST_ADDED_WINS, LAST_ADDED_WINS };

/* end is not included; an empty or backward range is ignored. */
void range_map_add(struct range_map *map, uint64_t start, uint64_t end, void *item);

/* Moves the map into the arena, so that nothing is left to free. */
void range_map_finish(struct range_map *map, enum range_tie tie, struct arena *arena);
void *range_map_find(const struct range_map *map, uint64_t address);

#endif
