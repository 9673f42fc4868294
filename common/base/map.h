/*
 * A hash table. It stores pointers under a hash, and leaves comparing keys to the caller:
 *
 *	struct map_probe probe = map_probe(&map, hash);
 *	while ((item = map_next(&map, &probe)))
 *	\tif (is_wanted(item))
 *	\t\treturn item;
 *	map_insert(&map, hash, new_item);
 *
 * The order of items differs from run to run, so there is no way to iterate over them. Start with a
 * map zeroed.
 */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/hash.h"

struct map_slot {
	uint64_t hash;
	void *item;
};

struct map {
	struct map_slot *slots;
	size_t len, cap; /* cap is 0 or a power of two */
};

/* The state of a search for the items that have one hash. */
struct map_probe {
	uint64_t hash;
	size_t at;
};

static inline struct map_probe
map_probe(const struct map *map, uint64_t hash)
{
	return (struct map_probe){hash, (size_t)hash & (map->cap - 1)};
}

/* Returns the next item that has the probe's hash, or NULL. */
static inline void *
map_next(const struct map *map, struct map_probe *probe)
{
	while (map->len && map->slots[probe->at].item) {
		const struct map_slot *slot = &map->slots[probe->at];

		probe->at = (probe->at + 1) & (map->cap - 1);
		if (slot->hash == probe->hash)
			return slot->item;
	}
	return NULL;
}

/* item must not be NULL. */
void map_insert(struct map *map, uint64_t hash, void *item);
void map_reserve(struct map *map, size_t count);
void map_free(struct map *map);

/* Hashes an id. Different ids never get the same hash, so no keys need to be compared. */
static inline uint64_t
hash_id(uint64_t id)
{
	id ^= hash_secret[0];
	return random_next(&id);
}

/*
 * These use a map keyed by a 64-bit id, such as an MD5 or an address. If an id was put twice,
 * map_get_id finds either item.
 */
static inline void *
map_get_id(const struct map *map, uint64_t id)
{
	struct map_probe probe = map_probe(map, hash_id(id));

	return map_next(map, &probe);
}

/* Prefetches the slot of an id. The map must already have room reserved. */
static inline void
map_prefetch_id(const struct map *map, uint64_t id)
{
	PREFETCH(&map->slots[map_probe(map, hash_id(id)).at]);
}

static inline void
map_put_id(struct map *map, uint64_t id, void *item)
{
	map_insert(map, hash_id(id), item);
}

/* Replaces the item that has this id, if there is one. */
void map_set_id(struct map *map, uint64_t id, void *item);

/* A map keyed by text: each item is a struct whose first member is its key, a struct span. */
void *map_get_text(const struct map *map, struct span key);
void map_put_text(struct map *map, void *item);

#endif
