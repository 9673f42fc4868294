/* Stores each name once. */
#include "stream/name-pool.h"

struct span
name_pool_add(struct name_pool *pool, struct span name)
{
	struct probe probe = map_probe(&pool->index, hash_span(0, name));
	struct pooled_name *pooled;

	while ((pooled = map_next(&pool->index, &probe)))
		if (span_equal(pooled->text, name))
			return pooled->text;
	pooled = *ARRAY_PUSH(pool->list) = arena_alloc(&pool->arena, sizeof *pooled + name.len);
	*pooled = (struct pooled_name){.text = {pooled->bytes, name.len}};
	memcpy(pooled->bytes, name.ptr, name.len);
	map_insert(&pool->index, probe.hash, pooled);
	return pooled->text;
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
