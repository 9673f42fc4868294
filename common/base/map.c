/* A hash table with linear probing, which grows when it is two thirds full. */
#include "base/map.h"

#include "base/alloc.h"

static void
place(struct map *map, struct map_slot slot)
{
	size_t at = map_probe(map, slot.hash).at;

	while (map->slots[at].item)
		at = (at + 1) & (map->cap - 1);
	map->slots[at] = slot;
}

void
map_reserve(struct map *map, size_t count)
{
	struct map old = *map;

	if (count < map->cap - map->cap / 3)
		return;
	map->cap = MAX(map->cap, 16);
	while (count >= map->cap - map->cap / 3)
		map->cap *= 2;
	map->slots = xcalloc(map->cap, sizeof *map->slots);
	for (size_t i = 0; i < old.cap; i++)
		if (old.slots[i].item)
			place(map, old.slots[i]);
	free(old.slots);
}

void
map_insert(struct map *map, uint64_t hash, void *item)
{
	map_reserve(map, map->len + 1);
	place(map, (struct map_slot){hash, item});
	map->len++;
}

void
map_free(struct map *map)
{
	free(map->slots);
	*map = (struct map){0};
}

void
map_set_id(struct map *map, uint64_t id, void *item)
{
	struct map_probe probe = map_probe(map, hash_id(id));

	if (map_next(map, &probe))
		map->slots[(probe.at - 1) & (map->cap - 1)].item = item;
	else
		map_insert(map, probe.hash, item);
}

void *
map_get_text(const struct map *map, struct span key)
{
	struct map_probe probe = map_probe(map, hash_span(0, key));

	for (struct span *item; (item = map_next(map, &probe));)
		if (span_equal(*item, key))
			return item;
	return NULL;
}

void
map_put_text(struct map *map, void *item)
{
	map_insert(map, hash_span(0, *(const struct span *)item), item);
}
