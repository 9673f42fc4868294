/* An arena hands out memory from a list of chunks, which grow as it does. */
#include "base/arena.h"

#include "base/alloc.h"
#include "base/diag.h"

enum { FIRST_CHUNK = 16 << 10, SMALL_ARENA = 256 << 10, FULL_CHUNK = 2 << 20 };

struct arena_chunk {
	struct arena_chunk *older;
	size_t size;
	_Alignas(8) char bytes[];
};

static void
start_chunk(struct arena *arena, struct arena_chunk *chunk)
{
	chunk->older = arena->chunks;
	arena->chunks = chunk;
	arena->next = chunk->bytes;
	arena->left = chunk->size - sizeof *chunk;
	arena->size += arena->left;
}

void
arena_grow(struct arena *arena, size_t wanted)
{
	if (wanted > SIZE_MAX / 2)
		die("out of memory");

	size_t usual = arena->size < SMALL_ARENA ? MAX(arena->size, FIRST_CHUNK) : FULL_CHUNK;
	size_t size = MAX(usual, sizeof(struct arena_chunk) + (wanted | 7) + 1);
	struct arena_chunk *chunk = xmalloc(size);

	chunk->size = size;
	start_chunk(arena, chunk);
}

void
arena_free(struct arena *arena)
{
	for (struct arena_chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
		older = chunk->older;
		free(chunk);
	}
	*arena = (struct arena){0};
}

void
arena_reset(struct arena *arena)
{
	struct arena_chunk *newest = arena->chunks;

	if (!newest)
		return;
	arena->chunks = newest->older;
	arena_free(arena);
	start_chunk(arena, newest);
}

static bool
holds(const struct arena_chunk *chunk, const void *allocation)
{
	return (uintptr_t)allocation - (uintptr_t)chunk < chunk->size;
}

void
arena_take_back(struct arena *arena, void *allocation)
{
	if (!holds(arena->chunks, allocation))
		return;
	arena->left += (size_t)(arena->next - (char *)allocation);
	arena->next = allocation;
}

void
arena_free_before(struct arena *arena, const void *allocation)
{
	struct arena_chunk *chunk = arena->chunks;

	while (!holds(chunk, allocation))
		chunk = chunk->older;
	for (struct arena_chunk *old; (old = chunk->older); free(old)) {
		chunk->older = old->older;
		arena->size -= old->size - sizeof *old;
	}
}

void *
arena_array(struct arena *arena, size_t count, size_t size)
{
	if (size && count > SIZE_MAX / size)
		die("out of memory");
	return memset(arena_alloc(arena, count * size), 0, count * size);
}

char *
arena_string(struct arena *arena, struct span span)
{
	char *copy = arena_alloc(arena, span.len + 1);

	if (span.len)
		memcpy(copy, span.ptr, span.len);
	copy[span.len] = '\0';
	return copy;
}
