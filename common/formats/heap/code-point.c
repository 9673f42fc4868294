#include "formats/heap/code-point.h"

#include "formats/heap/memprof.h"
#include "stream/name.h"

static bool
is_in_profiler(const struct source_frame *frame)
{
	const size_t slash = span_find_last(frame->file.name, '/');
	const struct span file = span_after(frame->file.name, slash == SPAN_ABSENT ? 0 : slash + 1);

	return span_is(file, "memprof_malloc_linux.cpp") ||
	       span_is(file, "memprof_interceptors.cpp") || span_is(file, "memprof_new_delete.cpp");
}

static bool
describe_frames(struct address_space *space, struct code_point *point, struct buf *key)
{
	struct arena *arena = space->arena;
	const struct source_frame *frames = space->stack.frames.items;
	const size_t depth = space->stack.frames.len;

	if (!depth || !frames[0].function.len || is_in_profiler(&frames[0]))
		return true;
	if (!heap_check_depth(depth, space->error))
		return false;
	point->depth = point->first_listed = (uint32_t)depth;
	point->functions = arena_array(arena, depth, sizeof *point->functions);
	for (size_t i = 0; i < depth; i++) {
		/*
		 * A line before the function's first gives an offset that wraps, as compilers
		 * expect.
		 */
		const uint64_t place =
		    place_of(frames[i].line - frames[i].start_line, frames[i].column);

		if (!name_import(arena, heap_strip_function_name(frames[i].function),
				 &point->functions[i], space->error))
			return false;
		path_push(key,
			  (struct step){i + 1 < depth ? '~' : '^', place, point->functions[i]});
	}
	point->key = arena_span(arena, buf_view(key));
	return true;
}

struct code_point *
code_point_at(struct address_space *space, uint64_t address)
{
	bool is_new;
	struct code_point *point = address_space_note(space, address, sizeof *point, &is_new);
	struct buf key = {0};
	const bool ok = !is_new || (address_space_look_up(space, address) &&
				    describe_frames(space, point, &key));

	buf_free(&key);
	return ok ? point : NULL;
}
