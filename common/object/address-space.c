#include "object/address-space.h"

/* /proc/self/maps gives the offset of a mapping in its file, and not the load bias. */
static uint64_t
bias_from_file_offset(const struct elf *elf, const struct mapped_code *mapping)
{
	for (size_t i = 0; elf->type == ELF_SHARED && i < elf->segment_count; i++) {
		const struct elf_segment *load = &elf->segments[i];

		if (load->type == ELF_SEGMENT_LOAD && load->executable)
			return mapping->start - mapping->offset - (load->address - load->offset);
	}
	return 0;
}

/*
 * A library is used only if the user named it, since the system's are not the user's to optimise.
 */
static struct binary *
find_binary(const struct address_space *space, struct span id)
{
	if (!span_equal(id, space->mappings.items[0].id) &&
	    !binaries_find(space->binaries, id, false, space->error))
		return NULL;
	return binaries_find(space->binaries, id, true, space->error);
}

/*
 * When no mapping matches a binary by build id, a sole binary is assumed to be the program if
 * nothing contradicts that. Otherwise this fails with the reason.
 */
static bool
assume_program(struct address_space *space, bool has_file_offsets)
{
	struct mapped_code *first = space->mappings.items;
	struct binary *program =
	    binaries_match(space->binaries, &first->id, first->id.len > 0, space->error);

	first->binary = program ? binary_with_dwarf(program, space->error) : NULL;
	if (first->binary && has_file_offsets)
		first->bias = bias_from_file_offset(&program->elf, first);
	return first->binary != NULL;
}

bool
address_space_attach(struct address_space *space, bool has_file_offsets)
{
	bool has_binary = false;

	for (size_t i = 0; i < space->mappings.len && !failed(space->error); i++) {
		struct mapped_code *mapping = &space->mappings.items[i];
		struct binary *binary = find_binary(space, mapping->id);

		mapping->binary = binary ? binary_with_dwarf(binary, space->error) : NULL;
		mapping->bias = mapping->offset;
		has_binary = has_binary || binary;
	}
	if (failed(space->error) || !(has_binary || assume_program(space, has_file_offsets)))
		return false;
	map_free(&space->notes);
	space->code = (struct range_map){0};
	for (size_t i = 0; i < space->mappings.len; i++) {
		struct mapped_code *mapping = &space->mappings.items[i];

		if (mapping->binary)
			range_map_add(&space->code, mapping->start, mapping->end, mapping);
	}
	range_map_finish(&space->code, FIRST_ADDED_WINS, space->arena);
	return true;
}

void *
address_space_note(struct address_space *space, uint64_t address, size_t size, bool *is_new)
{
	void *note = map_get_id(&space->notes, address);

	*is_new = !note;
	if (!note) {
		note = arena_array(space->arena, 1, size);
		map_put_id(&space->notes, address, note);
	}
	return note;
}

bool
address_space_look_up(struct address_space *space, uint64_t address)
{
	const struct mapped_code *mapping = range_map_find(&space->code, address);

	space->stack.frames.len = 0;
	if (!mapping)
		return true;
	symbolize(mapping->binary->dwarf, address - mapping->bias, &space->stack);
	return binary_check(mapping->binary, space->error);
}

void
address_space_free(struct address_space *space)
{
	free(space->mappings.items);
	free(space->stack.frames.items);
	map_free(&space->notes);
}
