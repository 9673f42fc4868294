/*
 * The sections of a WebAssembly module. What other formats call a section is here either a custom
 * section, which has a name, or a data segment, whose name is kept elsewhere: in the "linking"
 * section of an object, or in the "name" section of a linked module.
 */
#include <inttypes.h>

#include "object/sections-private.h"

enum {
	SECTION_CUSTOM = 0,
	SECTION_DATA = 11,
	LINKING_SEGMENT_INFO = 5,
	NAMES_OF_SEGMENTS = 9,
	SEGMENT_PASSIVE = 1,
	SEGMENT_HAS_MEMORY = 2,
	OP_END = 0x0b,
	OP_GLOBAL_GET = 0x23,
	OP_I32_CONST = 0x41,
	OP_I64_CONST = 0x42,
};

/* The data segments, as a run within the object's sections. */
struct segments {
	size_t first, count;
};

/* A component has the magic number of a module, and then a version and the layer 1. */
bool
wasm_is_component(struct span file)
{
	return span_starts(file, SPAN("\0asm")) && file.len >= 8 &&
	       span_starts(span_after(file, 6), SPAN("\1\0"));
}

bool
wasm_is_recognized(struct span file)
{
	return span_starts(file, SPAN("\0asm")) && !wasm_is_component(file);
}

static struct span
read_name(struct cursor *c)
{
	return cur_span(c, cur_uleb(c));
}

/* The rest of the cursor becomes a section. */
static void
add_section(struct object *object, struct span name, const struct cursor *c)
{
	*ARRAY_PUSH(object->sections) =
	    (struct object_section){name, c->origin + c->pos, .size = cur_left(c)};
}

/* The address of a segment is a constant expression. Its other operators have no operand. */
static void
skip_address(struct cursor *c)
{
	for (uint8_t op; (op = cur_u8(c)) != OP_END && cur_ok(c);)
		if (op == OP_GLOBAL_GET || op == OP_I32_CONST || op == OP_I64_CONST)
			cur_sleb(c);
}

static struct segments
read_segments(struct object *object, struct cursor *c)
{
	const size_t first = object->sections.len;
	const uint64_t count = cur_uleb(c);

	for (uint64_t i = 0; i < count && cur_ok(c); i++) {
		const uint64_t flags = cur_uleb(c);

		if (flags & SEGMENT_HAS_MEMORY)
			cur_uleb(c);
		if (!(flags & SEGMENT_PASSIVE))
			skip_address(c);

		const struct cursor contents = cur_section(c, cur_uleb(c), c->section);

		add_section(object, SPAN(""), &contents);
	}
	return (struct segments){first, object->sections.len - first};
}

/* Both kinds of section that name segments are lists of subsections, each with a type. */
static void
name_segments(struct object *object, struct segments segments, struct cursor *c, bool is_linking)
{
	if (is_linking)
		cur_uleb(c); /* the version */
	while (cur_more(c)) {
		const uint8_t type = cur_u8(c);
		struct cursor list = cur_section(c, cur_uleb(c), c->section);

		if (type != (is_linking ? LINKING_SEGMENT_INFO : NAMES_OF_SEGMENTS))
			continue;
		for (uint64_t i = 0, count = cur_uleb(&list); i < count && cur_ok(c); i++) {
			const uint64_t index = is_linking ? i : cur_uleb(&list);
			const struct span name = read_name(&list);

			if (is_linking) {
				cur_uleb(&list); /* the alignment */
				cur_uleb(&list); /* flags */
			}
			if (index < segments.count)
				object->sections.items[segments.first + index].name = name;
		}
	}
}

bool
wasm_list_sections(struct object *object, struct error *error)
{
	struct cursor c = cur_over(object->bytes, "WebAssembly header", error);
	struct segments segments = {0};

	cur_take(&c, 4);

	const uint32_t version = cur_u32(&c);

	if (version != 1)
		return cur_fail(&c, "expected a module of version 1, found 0x%" PRIx32, version);
	c.section = "WebAssembly section";
	while (cur_more(&c)) {
		const uint8_t type = cur_u8(&c);
		struct cursor section = cur_section(&c, cur_uleb(&c), c.section);

		if (type == SECTION_DATA)
			segments = read_segments(object, &section);
		if (type != SECTION_CUSTOM)
			continue;

		const struct span name = read_name(&section);

		add_section(object, name, &section);
		if (span_is(name, "linking") || span_is(name, "name"))
			name_segments(object, segments, &section, span_is(name, "linking"));
	}
	return cur_ok(&c);
}
