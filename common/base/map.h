/*
 * The one hash table. It files pointers under a hash and leaves keys to its user:
 *
 *	struct probe probe = map_probe(&map, hash);
 *	while ((item = map_next(&map, &probe)))
 *		if (is_wanted(item))
 *			return item;
 *	map_insert(&map, hash, new_item);
 *
 * Its order differs from run to run, so it offers no iteration. A map starts zeroed.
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

struct probe {
	uint64_t hash;
	size_t at;
};

static inline struct probe
map_probe(const struct map *map, uint64_t hash)
{
	return (struct probe){hash, (size_t)hash & (map->cap - 1)};
}

/* The next item filed under the probe's hash, or NULL. */
static inline void *
map_next(const struct map *map, struct probe *probe)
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

/* A seeded one-to-one mix: equal hashes mean equal ids, so no key need be compared. */
static inline uint64_t
hash_id(uint64_t id)
{
	id ^= hash_secret[0];
	return random_next(&id);
}

/* A map keyed by a 64-bit id, such as an MD5 or an address. Of equal ids, get finds one. */
static inline void *
map_get_id(const struct map *map, uint64_t id)
{
	struct probe probe = map_probe(map, hash_id(id));

	return map_next(map, &probe);
}

/* For a map that has room reserved. */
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
