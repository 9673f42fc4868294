/* Replaces the library's arenas with ones that pool nothing, so that ASan sees every overrun. */
#include "base/arena.h"

void pooled_grow(struct arena *arena, size_t wanted);
void pooled_reset(struct arena *arena);

#define arena_grow pooled_grow
#define arena_reset pooled_reset
#include "base/arena.c" /* NOLINT(bugprone-suspicious-include) */
#undef arena_grow
#undef arena_reset

void
arena_grow(struct arena *arena, size_t wanted)
{
	struct arena_chunk *chunk = xmalloc(sizeof *chunk + wanted);

	chunk->size = sizeof *chunk + wanted;
	start_chunk(arena, chunk);
	arena->left = (wanted + 7) & ~(size_t)7; /* all of which arena_alloc now takes */
}

void
arena_reset(struct arena *arena)
{
	arena_free(arena);
}
