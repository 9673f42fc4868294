/* Reads the heap section of an indexed profile; indexed.h describes it. */
#include <inttypes.h>

#include "base/bounds.h"
#include "formats/heap/data-access.h"
#include "formats/heap/indexed.h"
#include "formats/heap/memprof.h"
#include "formats/shared/disk-table.h"
#include "heap/summary.h"

enum { FRAME_BYTES = 17 };

struct section_reader {
	struct import *import;
	struct cursor *file;
	uint64_t version;
	struct heap heap;
	struct heap_function record; /* the record being read; it is kept only if sound */
	const struct block_field *schema[BLOCK_FULL];
	size_t schema_size;
	uint32_t number_count;
	struct map frames_by_id, stacks_by_id; /* in version 2 */
	ARRAY(struct heap_frame *) frames;     /* in later versions */
	struct cursor words;
	struct heap_stack **stacks; /* those read so far, by the position of their first word */
	bool has_summary;
	uint64_t summary[HEAP_FIGURES];
};

static bool
read_schema(struct section_reader *r, struct cursor *c)
{
	const uint64_t size = cur_u64(c);

	if (size > BLOCK_FULL)
		return cur_fail(c, "expected a schema of at most %d numbers, found %" PRIu64,
				BLOCK_FULL, size);
	for (r->number_count = BLOCK_BRIEF; r->schema_size < size; r->schema_size++) {
		const uint64_t tag = cur_u64(c);

		if (tag < 1 || tag > BLOCK_FULL)
			return cur_fail(c, "expected a schema's tag from 1 to %d, found %" PRIu64,
					BLOCK_FULL, tag);
		r->schema[r->schema_size] = &block_fields[tag - 1];
		if (block_fields[tag - 1].number >= BLOCK_BRIEF)
			r->number_count = BLOCK_FULL;
	}
	return cur_ok(c);
}

static void
read_summary(struct section_reader *r, struct cursor *c)
{
	const uint32_t count = cur_u32(c);

	if (count < HEAP_FIGURES)
		cur_error(c, "expected a summary of %d numbers, found %" PRIu32, HEAP_FIGURES,
			  count);
	for (size_t i = 0; i < HEAP_FIGURES; i++)
		r->summary[i] = cur_u64(c);
	cur_take(c, (uint64_t)(count - HEAP_FIGURES) * 8);
	r->has_summary = true;
}

static struct heap_frame *
read_frame(struct section_reader *r, struct cursor *c)
{
	struct heap_function *function = heap_function_by_id(&r->heap, cur_u64(c));
	const uint32_t line = cur_u32(c), column = cur_u32(c);

	return heap_frame(&r->heap, function, place_of(line, column), cur_u8(c));
}

static void
read_frame_item(struct section_reader *r, struct cursor *c, uint64_t id)
{
	struct heap_frame *frame = read_frame(r, c);

	if (map_get_id(&r->frames_by_id, id))
		cur_error(c, "expected a new frame id, found %" PRIu64 " again", id);
	map_put_id(&r->frames_by_id, id, frame);
}

/* Reads the index of a stack's next frame, after following a jump if there is one. */
static uint32_t
read_frame_index(struct cursor *words)
{
	const uint32_t word = cur_u32(words);

	if (word <= INT32_MAX)
		return word;
	cur_take(words, (uint64_t)(UINT32_MAX - word) * 4);
	return cur_u32(words);
}

static struct heap_frame *
read_frame_reference(struct section_reader *r, struct cursor *c)
{
	const uint64_t id = r->version == 2 ? cur_u64(c) : read_frame_index(c);
	struct heap_frame *frame =
	    id < r->frames.len ? r->frames.items[id] : map_get_id(&r->frames_by_id, id);

	if (!frame)
		cur_error(c, "expected a frame that the file has, found %" PRIu64, id);
	return frame;
}

static struct heap_stack *
read_stack(struct section_reader *r, struct cursor *c, uint64_t depth)
{
	struct heap_frame *frames[LIMIT_NESTING];
	struct error bad_depth;

	error_clear(&bad_depth); /* much quicker than zeroing the whole struct */
	if (!heap_check_depth(depth, &bad_depth))
		cur_error(c, "%s", bad_depth.text);
	for (size_t i = 0; cur_ok(c) && i < depth; i++)
		frames[i] = read_frame_reference(r, c);
	return cur_ok(c) ? heap_stack(&r->heap, frames, (size_t)depth) : NULL;
}

static struct heap_stack *
read_stack_reference(struct section_reader *r, struct cursor *c)
{
	const uint64_t id = r->version == 2 ? cur_u64(c) : cur_u32(c);

	if (id >= r->words.len / 4) {
		struct heap_stack *stack = map_get_id(&r->stacks_by_id, id);

		if (!stack)
			cur_error(c, "expected a stack that the file has, found %" PRIu64, id);
		return stack;
	}
	if (!r->stacks[id] && cur_seek(&r->words, id * 4))
		r->stacks[id] = read_stack(r, &r->words, cur_u32(&r->words));
	return r->stacks[id];
}

static struct heap_context
read_context(struct section_reader *r, struct cursor *c)
{
	struct heap_stack *stack = read_stack_reference(r, c);
	uint64_t *numbers = arena_array(&r->heap.arena, r->number_count, sizeof *numbers);

	for (size_t i = 0; i < r->schema_size; i++)
		numbers[r->schema[i]->number] = r->schema[i]->size == 4 ? cur_u32(c) : cur_u64(c);
	return (struct heap_context){stack, numbers, r->number_count};
}

static struct heap_call
read_call(struct section_reader *r, struct cursor *c)
{
	struct heap_call call = {.stack = read_stack_reference(r, c)};

	if (r->version >= 4)
		call.callee_count = cur_backed(c, cur_u64(c), 8, "callees");
	call.callees =
	    arena_array(&r->heap.arena, call.callee_count, sizeof(struct heap_function *));
	for (size_t i = 0; i < call.callee_count; i++)
		call.callees[i] = heap_function_by_id(&r->heap, cur_u64(c));
	return call;
}

static void
expect_end(const struct cursor *c)
{
	if (cur_more(c))
		cur_error(c, "expected the end of an item, found %zu more bytes", cur_left(c));
}

static void
read_record(struct section_reader *r, struct cursor *c, uint64_t id)
{
	struct heap_function *record = &r->record;

	record->contexts.len = record->calls.len = 0;
	for (size_t left = cur_backed(c, cur_u64(c), 4, "contexts"); left && cur_ok(c); left--)
		*ARRAY_PUSH(record->contexts) = read_context(r, c);
	for (size_t left = cur_backed(c, cur_u64(c), 4, "call sites"); left && cur_ok(c); left--)
		*ARRAY_PUSH(record->calls) = read_call(r, c);
	expect_end(c);
	if (cur_ok(c))
		heap_add_record(&r->heap, heap_function_by_id(&r->heap, id), record);
	else if (import_salvage(r->import))
		c->pos = c->len;
}

/* Reads version 2's table of stacks. Its items lack a key size, so read_table cannot be used. */
static bool
read_stack_table(struct section_reader *r, uint64_t payload, uint64_t index)
{
	struct disk_table table;
	struct cursor *c = &table.payload;

	if (!disk_table_open(&table, r->file, payload, index, "heap stacks"))
		return false;
	for (uint16_t in_chain = 0; table.items_left && cur_ok(c); table.items_left--, in_chain--) {
		in_chain = in_chain ? in_chain : cur_u16(c);

		const uint64_t hash = cur_u64(c), size = cur_u64(c), id = cur_u64(c);
		struct cursor frames = cur_section(c, size, c->section);

		if (id != hash)
			return cur_fail(c, "expected a key that equals its hash");
		if (map_get_id(&r->stacks_by_id, id))
			return cur_fail(&frames, "expected a new stack id, found %" PRIu64 " again",
					id);

		struct heap_stack *stack = read_stack(r, &frames, size / 8);

		if (stack)
			map_put_id(&r->stacks_by_id, id, stack);
	}
	return cur_ok(c);
}

static bool
read_table(struct section_reader *r, uint64_t payload, uint64_t index, const char *section,
	   void (*read_item)(struct section_reader *r, struct cursor *c, uint64_t id))
{
	struct disk_table table;
	struct disk_item item;

	if (!cur_ok(r->file) || !disk_table_open(&table, r->file, payload, index, section))
		return false;
	while (disk_table_next(&table, &item)) {
		if (item.key.len != 8 || load_le64(item.key.ptr) != item.hash)
			return cur_fail(&item.data, "expected a key that equals its hash");
		read_item(r, &item.data, item.hash);
		expect_end(&item.data);
	}
	return cur_ok(r->file);
}

static bool
read_version_2(struct section_reader *r, struct cursor *c)
{
	const uint64_t record_index = cur_u64(c), frames = cur_u64(c), frame_index = cur_u64(c);
	const uint64_t stacks = cur_u64(c), stack_index = cur_u64(c);

	if (!read_schema(r, c))
		return false;

	const uint64_t records = c->pos;

	return read_table(r, frames, frame_index, "heap frames", read_frame_item) &&
	       read_stack_table(r, stacks, stack_index) &&
	       read_table(r, records, record_index, "heap records", read_record);
}

static bool
read_later_version(struct section_reader *r, struct cursor *c)
{
	const uint64_t words = cur_u64(c), records = cur_u64(c), record_index = cur_u64(c);
	const uint64_t data = r->version >= 4 ? cur_u64(c) : 0;

	if (r->version >= 4)
		read_summary(r, c);
	if (!read_schema(r, c))
		return false;
	if (words < c->pos || records < words)
		return cur_fail(c, "expected the offsets of frames, stacks and records to rise");

	struct cursor frames = cur_section(c, words - c->pos, "heap frames");

	r->words = cur_section(c, records - words, "heap stacks");
	r->stacks = xcalloc(r->words.len / 4, sizeof(struct heap_stack *));
	while (cur_left(&frames) >= FRAME_BYTES && cur_ok(c)) {
		struct heap_frame *frame = read_frame(r, &frames);

		*ARRAY_PUSH(r->frames) = frame;
	}
	if (!read_table(r, records, record_index, "heap records", read_record))
		return false;
	c->section = "data accesses";
	return !data || (cur_seek(c, data) && data_access_read(&r->heap, c));
}

static void
emit_records(struct section_reader *r)
{
	const char *flags[3] = {0}, **flag = flags;
	const uint64_t *s = r->summary;

	if (r->number_count == BLOCK_FULL)
		*flag++ = FLAG_FULL_SCHEMA;
	if (r->version == 4)
		*flag = FLAG_VERSION_4;

	struct heap_emitter emitter = heap_begin_import(
	    r->import, llvm_first_with(r->version == 4 ? LLVM_HEAP_SECTION_4 : LLVM_HEAP_SECTION_2),
	    flags);

	if (r->has_summary)
		import_note(r->import,
			    "heap-summary %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
			    " %" PRIu64,
			    s[0], s[1], s[2], s[3], s[4], s[5]);
	heap_emit_all(&emitter, &r->heap);
	heap_emitter_finish(&emitter);
}

bool
heap_read_section(struct import *import, struct cursor *file)
{
	struct section_reader r = {.import = import, .file = file};

	file->section = "heap section";
	r.version = cur_u64(file);
	/* Version 0 has no version word, and starts with a file offset; report that as 0. */
	if (r.version < 2 || r.version > 4)
		return cur_unsupported(file, "unsupported version: expected 2 to 4, found %" PRIu64,
				       r.version >= file->pos ? 0 : r.version);
	if (r.version == 2 ? read_version_2(&r, file) : read_later_version(&r, file))
		emit_records(&r);
	free(r.record.contexts.items);
	free(r.record.calls.items);
	map_free(&r.frames_by_id);
	map_free(&r.stacks_by_id);
	free(r.frames.items);
	free(r.stacks);
	heap_free(&r.heap);
	return cur_ok(file);
}
