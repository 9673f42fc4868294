/* Stores each name once. */
#include "stream/name-pool.h"

enum { BATCH = 16 };

static struct span
find_or_add(struct name_pool *pool, struct span name, uint64_t hash)
{
	struct map_probe probe = map_probe(&pool->index, hash);
	struct pooled_name *pooled;

	while ((pooled = map_next(&pool->index, &probe)))
		if (span_equal(pooled->text, name))
			return pooled->text;
	pooled = *ARRAY_PUSH(pool->list) = arena_alloc(&pool->arena, sizeof *pooled + name.len);
	*pooled =
	    (struct pooled_name){{pooled->bytes, name.len}, .index = (uint32_t)pool->list.len - 1};
	memcpy(pooled->bytes, name.ptr, name.len);
	map_insert(&pool->index, probe.hash, pooled);
	return pooled->text;
}

struct span
name_pool_add(struct name_pool *pool, struct span name)
{
	return find_or_add(pool, name, hash_span(0, name));
}

/* A look-up misses the cache for its slot, and again for the name. In a batch the waits overlap. */
void
name_pool_add_all(struct name_pool *pool, struct span *names, size_t count)
{
	for (size_t size; (size = MIN(count, BATCH)); names += size, count -= size) {
		uint64_t hashes[BATCH];

		map_reserve(&pool->index, pool->index.len + size);
		for (size_t i = 0; i < size; i++) {
			hashes[i] = hash_span(0, names[i]);
			PREFETCH(&pool->index.slots[map_probe(&pool->index, hashes[i]).at]);
		}
		for (size_t i = 0; i < size; i++) {
			struct map_probe probe = map_probe(&pool->index, hashes[i]);
			const struct pooled_name *likely = map_next(&pool->index, &probe);

			if (likely)
				prefetch_bytes(likely, sizeof *likely + names[i].len);
		}
		for (size_t i = 0; i < size; i++)
			names[i] = find_or_add(pool, names[i], hashes[i]);
	}
}

size_t
name_pool_size(const struct name_pool *pool)
{
	return pool->arena.size - pool->arena.left + pool->index.cap * sizeof(struct map_slot) +
	       pool->list.cap * sizeof(struct pooled_name *);
}

void
name_pool_free(struct name_pool *pool)
{
	map_free(&pool->index);
	arena_free(&pool->arena);
	free(pool->list.items);
	*pool = (struct name_pool){0};
}
