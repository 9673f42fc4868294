/* Many small allocations that are released together. An arena starts zeroed. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/span.h"

struct arena {
	struct arena_chunk *chunks;
	char *next;
	size_t left;
	size_t size; /* the room in all chunks */
};

void arena_grow(struct arena *arena, size_t wanted);
void arena_free(struct arena *arena);

/* Releases every allocation, but keeps the newest chunk of memory for reuse. */
void arena_reset(struct arena *arena);

static inline bool
arena_is_empty(const struct arena *arena)
{
	return arena->left == arena->size;
}

/* Releases an allocation and all later ones. Does nothing if it is not in the newest chunk. */
void arena_take_back(struct arena *arena, void *allocation);

/* Frees all the chunks that are older than the one which holds this allocation. */
void arena_free_before(struct arena *arena, const void *allocation);

/* Returns memory that is aligned to 8 bytes, and not zeroed. */
static inline void *
arena_alloc(struct arena *arena, size_t size)
{
	if (UNLIKELY(size >= arena->left))
		arena_grow(arena, size);

	char *memory = arena->next;

	size = (size + 7) & ~(size_t)7;
	arena->next += size;
	arena->left -= size;
	return memory;
}

static inline void *
arena_copy(struct arena *arena, const void *from, size_t size)
{
	void *copy = arena_alloc(arena, size);

	return size ? memcpy(copy, from, size) : copy;
}

static inline struct span
arena_span(struct arena *arena, struct span span)
{
	return (struct span){arena_copy(arena, span.ptr, span.len), span.len};
}

/* Returns zeroed memory for count items. */
void *arena_array(struct arena *arena, size_t count, size_t size);

/* Returns a copy of the span that ends in NUL. */
char *arena_string(struct arena *arena, struct span span);

#endif
