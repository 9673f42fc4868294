/* Matches a process's segments with binaries, and symbolizes addresses; see process.h. */
#include "formats/heap/process.h"

#include "formats/heap/memprof.h"
#include "stream/name.h"

/* Computes the load bias for version 2, which copies /proc/self/maps and so has file offsets. */
static uint64_t
bias_from_file_offset(const struct elf *elf, const struct segment *segment)
{
	for (size_t i = 0; elf->type == ELF_SHARED && i < elf->segment_count; i++) {
		const struct elf_segment *load = &elf->segments[i];

		if (load->type == ELF_SEGMENT_LOAD && load->executable)
			return segment->start - segment->offset - (load->address - load->offset);
	}
	return 0;
}

/*
 * Finds a segment's binary. A library is used only if the user named it, since the system's
 * libraries are not the user's to optimise.
 */
static struct binary *
find_binary(const struct process *process, struct span id)
{
	struct binaries *set = process->import->options->binaries;
	struct error *error = process->import->error;

	if (!span_equal(id, process->segments.items[0].id) && !binaries_find(set, id, false, error))
		return NULL;
	return binaries_find(set, id, true, error);
}

/*
 * Handles a profile in which no segment matches a binary by build id. A sole binary is assumed to
 * be the program if nothing contradicts that; otherwise this fails with the reason.
 */
static bool
assume_program(const struct import *import, struct segment *first, uint64_t version)
{
	struct binary *program =
	    binaries_match(import->options->binaries, &first->id, first->id.len > 0, import->error);

	first->binary = program ? binary_with_dwarf(program, import->error) : NULL;
	if (first->binary && version == 2)
		first->bias = bias_from_file_offset(&program->elf, first);
	return first->binary != NULL;
}

static bool
find_binaries(struct process *process, uint64_t version)
{
	struct error *error = process->import->error;
	bool any = false;

	for (size_t i = 0; i < process->segments.len && !failed(error); i++) {
		struct segment *segment = &process->segments.items[i];
		struct binary *binary = find_binary(process, segment->id);

		segment->binary = binary ? binary_with_dwarf(binary, error) : NULL;
		segment->bias = segment->offset;
		any = any || binary;
	}
	return !failed(error) &&
	       (any || assume_program(process->import, process->segments.items, version));
}

bool
process_attach(struct process *process, uint64_t version)
{
	if (!find_binaries(process, version))
		return false;
	map_free(&process->points);
	process->code = (struct range_map){0};
	for (size_t i = 0; i < process->segments.len; i++) {
		struct segment *segment = &process->segments.items[i];

		if (segment->binary)
			range_map_add(&process->code, segment->start, segment->end, segment);
	}
	range_map_finish(&process->code, FIRST_ADDED_WINS, &process->import->arena);
	return true;
}

static bool
is_in_profiler(const struct source_frame *frame)
{
	const size_t slash = span_find_last(frame->file.name, '/');
	const struct span file = span_after(frame->file.name, slash == SPAN_ABSENT ? 0 : slash + 1);

	return span_is(file, "memprof_malloc_linux.cpp") ||
	       span_is(file, "memprof_interceptors.cpp") || span_is(file, "memprof_new_delete.cpp");
}

static bool
describe_frames(struct process *process, struct code_point *point)
{
	struct arena *arena = &process->import->arena;
	const struct source_frame *frames = process->frames.frames.items;
	const size_t depth = process->frames.frames.len;

	if (!depth || !frames[0].function.len || is_in_profiler(&frames[0]))
		return true;
	if (!heap_check_depth(depth, process->import->error))
		return false;
	point->depth = point->first_listed = (uint32_t)depth;
	point->functions = arena_array(arena, depth, sizeof *point->functions);
	process->key.len = 0;
	for (size_t i = 0; i < depth; i++) {
		/*
		 * A line before the function's first gives an offset that wraps, as compilers
		 * expect.
		 */
		const uint64_t place =
		    place_of(frames[i].line - frames[i].start_line, frames[i].column);

		if (!name_import(arena, heap_strip_function_name(frames[i].function),
				 &point->functions[i], process->import->error))
			return false;
		path_push(&process->key,
			  (struct step){i + 1 < depth ? '~' : '^', place, point->functions[i]});
	}
	point->key = arena_span(arena, buf_view(&process->key));
	return true;
}

struct code_point *
process_point(struct process *process, uint64_t address)
{
	struct code_point *point = map_get_id(&process->points, address);

	if (point)
		return point;

	const struct segment *segment = range_map_find(&process->code, address);

	point = arena_array(&process->import->arena, 1, sizeof *point);
	map_put_id(&process->points, address, point);
	if (!segment)
		return point;
	symbolize(segment->binary->dwarf, address - segment->bias, &process->frames);
	if (!binary_check(segment->binary, process->import->error))
		return NULL;
	return describe_frames(process, point) ? point : NULL;
}

void
process_free(struct process *process)
{
	free(process->segments.items);
	free(process->frames.frames.items);
	map_free(&process->points);
	buf_free(&process->key);
}
