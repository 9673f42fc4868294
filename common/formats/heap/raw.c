/*
 * Reads raw heap profiles (.memprofraw), versions 2 to 5. A file is one or more dumps. Each has a
 * header and three tables: the segments of code, a block of statistics for each stack id, and the
 * addresses of each stack.
 */
#include <inttypes.h>

#include "base/bounds.h"
#include "formats/heap/code-point.h"
#include "formats/heap/memprof.h"
#include "formats/heap/raw-block.h"
#include "formats/shared/format.h"
#include "formats/shared/releases.h"

#define MAGIC SPAN("\201rforpm\377")

enum { HEADER_BYTES = 48, ID_BYTES = 32 };

struct context {
	struct span addresses;
	struct raw_block block;
};

struct dump {
	uint64_t version;
	struct cursor segments, blocks, stacks;
};

struct call_site {
	const struct code_point *point;
	uint32_t frame;
};

struct raw_reader {
	struct import *import;
	struct heap_emitter emitter;
	struct address_space process;
	struct span segment_table; /* dumps with equal tables are taken to be of one process */
	ARRAY(struct context *) contexts;
	struct map merged; /* the same contexts, by stack id and addresses */
	ARRAY(struct call_site) calls;
	struct arena scratch; /* for the block being read */
	struct buf key;
	bool has_one_dump; /* if so, contexts are emitted without being merged */
	size_t kept;	   /* how many contexts had a known frame */
};

/* Queues a call site for each function in the point's frames from first on, once only. */
static void
note_call_sites(struct raw_reader *r, struct code_point *point, uint32_t first)
{
	for (uint32_t i = first; i < point->first_listed; i++) {
		bool repeats = false;

		for (uint32_t j = first; j < point->depth && !repeats; j++)
			repeats = (j < i || j >= point->first_listed) &&
				  span_equal(point->functions[j], point->functions[i]);
		if (!repeats)
			*ARRAY_PUSH(r->calls) = (struct call_site){point, i};
	}
	point->first_listed = MIN(point->first_listed, first);
}

static bool
blame_binary(const struct raw_reader *r)
{
	r->import->error->is_elsewhere = true;
	return false;
}

static bool
emit_context(struct raw_reader *r, const struct context *context)
{
	uint64_t depth = 0;

	r->key.len = 0;
	for (size_t at = 0; at < context->addresses.len; at += 8) {
		struct code_point *point =
		    code_point_at(&r->process, load_le64(context->addresses.ptr + at));

		if (!point)
			return blame_binary(r);
		if (!point->depth)
			continue;
		if (r->emitter.ordered)
			note_call_sites(r, point, depth == 0);
		if (depth)
			buf_putc(&r->key, ',');
		buf_put(&r->key, point->key);
		if (!heap_check_depth(depth += point->depth, r->import->error))
			return false;
	}
	if (depth)
		heap_emit_context(&r->emitter, buf_view(&r->key), context->block.numbers,
				  context->block.count,
				  (struct listing){.no_calls = r->emitter.ordered, .times = 1});
	r->kept += depth > 0;
	return true;
}

static bool
emit_process(struct raw_reader *r)
{
	for (size_t i = 0; i < r->contexts.len; i++)
		if (!emit_context(r, r->contexts.items[i]) && !import_salvage(r->import))
			return false;
	for (size_t i = 0; i < r->calls.len; i++) {
		const struct call_site call = r->calls.items[i];

		heap_emit_call(&r->emitter, call.point->key, call.point->functions[call.frame],
			       NULL, 0);
	}
	r->contexts.len = r->calls.len = 0;
	map_free(&r->merged);
	return true;
}

static void
read_segment(struct raw_reader *r, struct cursor *c, uint64_t version)
{
	struct mapped_code *segment = ARRAY_PUSH(r->process.mappings);

	*segment = (struct mapped_code){.start = cur_u64(c)};
	segment->end = cur_u64(c);
	segment->offset = cur_u64(c);

	const uint64_t id_size = version >= 3 ? cur_u64(c) : 0;

	if (id_size > ID_BYTES)
		cur_error(c, "expected a build id of at most %d bytes, found %" PRIu64, ID_BYTES,
			  id_size);
	segment->id = cur_span(c, ID_BYTES);
	segment->id.len = MIN(segment->id.len, (size_t)id_size);
	r->key.len = 0;
	buf_hex(&r->key, segment->id);
	import_note(r->import, "segment %s 0x%" PRIX64 " 0x%" PRIX64 " 0x%" PRIX64,
		    segment->id.len ? buf_string(&r->key) : "<None>", segment->start, segment->end,
		    segment->offset);
}

static bool
read_segments(struct raw_reader *r, struct cursor c, uint64_t version)
{
	const size_t size = (version >= 3 ? 32 : 24) + ID_BYTES;
	const size_t count = cur_backed(&c, cur_u64(&c), size, "segments");
	struct cursor ahead = c;
	const struct span table = cur_span(&ahead, count * size);

	if (count == 0)
		return cur_fail(&c, "expected a segment of code, found none");
	if (span_equal(table, r->segment_table))
		return true;
	if (!emit_process(r))
		return false;
	r->segment_table.len = 0;
	for (r->process.mappings.len = 0; r->process.mappings.len < count;)
		read_segment(r, &c, version);
	if (!cur_ok(&c))
		return false;
	r->segment_table = table;
	return address_space_attach(&r->process, version == 2) || blame_binary(r);
}

/* Reads the table of stacks, and maps each stack's id to a span of its addresses. */
static bool
read_stacks(struct raw_reader *r, struct cursor c, struct map *stacks)
{
	const size_t count = cur_backed(&c, cur_u64(&c), 16, "stacks");
	struct span *addresses = arena_array(&r->import->arena, count, sizeof *addresses);

	map_reserve(stacks, count);
	for (size_t i = 0; i < count && cur_ok(&c); i++) {
		const uint64_t id = cur_u64(&c), depth = cur_u64(&c);

		if (depth > LIMIT_NESTING)
			return cur_fail(&c,
					"a stack is deeper than the limit of %" PRIu32 " frames",
					LIMIT_NESTING);
		if (map_get_id(stacks, id))
			return cur_fail(&c, "expected a new stack id, found %" PRIu64 " again", id);
		addresses[i] = cur_span(&c, depth * 8);
		map_put_id(stacks, id, &addresses[i]);
	}
	return cur_ok(&c);
}

/*
 * Adds a context, or merges it with an equal one. The addresses are compared as well as the id,
 * because two runs with the same segments may give one id to different stacks.
 */
static void
add_context(struct raw_reader *r, uint64_t id, struct context context)
{
	const uint64_t hash = hash_span(hash_id(id), context.addresses);
	struct map_probe probe = map_probe(&r->merged, hash);
	struct context *known;

	context.block.numbers = arena_copy(&r->import->arena, context.block.numbers,
					   context.block.count * sizeof(uint64_t));
	while ((known = map_next(&r->merged, &probe))) {
		if (span_equal(known->addresses, context.addresses)) {
			if (!raw_block_merge(&known->block, context.block))
				warn_recurring(&r->emitter.overflows, "%s: counter overflow",
					       r->import->source->name);
			return;
		}
	}
	known = arena_copy(&r->import->arena, &context, sizeof context);
	*ARRAY_PUSH(r->contexts) = known;
	map_insert(&r->merged, hash, known);
}

static bool
read_blocks(struct raw_reader *r, struct cursor c, uint64_t version, const struct map *stacks)
{
	for (size_t left = cur_backed(&c, cur_u64(&c), 8, "blocks"); left && cur_ok(&c); left--) {
		const uint64_t id = cur_u64(&c);
		const struct span *addresses = map_get_id(stacks, id);

		if (!addresses)
			return cur_fail(&c, "expected the id of a stack, found %" PRIu64, id);
		arena_reset(&r->scratch);

		const struct context context = {*addresses,
						raw_block_read(&c, version, &r->scratch)};

		if (!cur_ok(&c))
			return false;
		if (r->has_one_dump)
			emit_context(r, &context);
		else
			add_context(r, id, context);
	}
	if (cur_left(&c) >= 16) /* more than padding */
		cur_error(&c, "expected the end of the blocks, found %zu more bytes", cur_left(&c));
	return cur_ok(&c);
}

static bool
read_version(struct cursor *file, uint64_t *version)
{
	file->section = "heap header";
	if (!span_equal(cur_span(file, MAGIC.len), MAGIC))
		return cur_fail(file, "expected the magic number of a raw heap profile");
	*version = cur_u64(file);
	return (*version >= 2 && *version <= 5) ||
	       cur_unsupported(file, "unsupported version: expected 2 to 5, found %" PRIu64,
			       *version);
}

static bool
take_dump(struct cursor *file, struct dump *dump)
{
	if (!read_version(file, &dump->version))
		return false;

	const uint64_t size = cur_u64(file), segments_at = cur_u64(file);
	const uint64_t blocks_at = cur_u64(file), stacks_at = cur_u64(file);

	if (segments_at < HEADER_BYTES || blocks_at < segments_at || stacks_at < blocks_at ||
	    size < stacks_at)
		return cur_fail(file,
				"expected the offsets of segments, blocks and stacks to rise");
	cur_take(file, segments_at - HEADER_BYTES);
	dump->segments = cur_section(file, blocks_at - segments_at, "segments");
	dump->blocks = cur_section(file, stacks_at - blocks_at, "blocks");
	dump->stacks = cur_section(file, size - stacks_at, "stacks");
	return cur_ok(file);
}

/*
 * Checks that the file is not cut short, which can be reported without finding the binary. A
 * salvage drops what follows the last whole dump.
 */
static bool
check_whole(const struct import *import, struct cursor *file)
{
	struct cursor ahead = *file;
	struct dump dump = {0};
	size_t whole = 0;

	while (cur_more(&ahead) && take_dump(&ahead, &dump))
		whole = ahead.pos;
	file->len = whole;
	return cur_ok(file) || (whole && import_salvage(import));
}

static bool
read_dump(struct raw_reader *r, const struct dump *dump)
{
	struct map stacks_by_id = {0};
	const bool ok = read_stacks(r, dump->stacks, &stacks_by_id) &&
			read_segments(r, dump->segments, dump->version) &&
			read_blocks(r, dump->blocks, dump->version, &stacks_by_id);

	map_free(&stacks_by_id);
	return ok;
}

static void
read_dumps(struct raw_reader *r, struct cursor *file)
{
	for (struct dump dump = {0}; cur_more(file);) {
		const bool is_first = file->pos == 0;

		if (!take_dump(file, &dump))
			break;
		r->has_one_dump = is_first && !cur_more(file);
		if (!read_dump(r, &dump) && !r->has_one_dump)
			import_salvage(r->import);
	}
	if (cur_ok(file) && emit_process(r) && r->kept == 0)
		(void)fail_elsewhere(file->error,
				     "no allocation has a frame that the binary's debug "
				     "information describes");
	import_note(r->import, "heap-raw %" PRIu64 " %zu", r->import->version, r->kept);
}

static bool
raw_read(struct import *import)
{
	struct cursor file = import_slurp(import, "heap header"), ahead = file;
	struct raw_reader r = {
	    .import = import,
	    .process = {import->options->binaries, &import->arena, .error = import->error}};

	if (!read_version(&ahead, &import->version) || !check_whole(import, &file))
		return false;
	/* Name release 19 at least: older ones cannot read any heap section that we write. */
	r.emitter = heap_begin_import(
	    import, llvm_first_with(import->version == 5 ? LLVM_RAW_HEAP_5 : LLVM_HEAP_SECTION_2),
	    NULL);
	if (binaries_claim(import->options->binaries, import->error))
		read_dumps(&r, &file);
	binaries_release(import->options->binaries, import->error);
	heap_emitter_finish(&r.emitter);
	address_space_free(&r.process);
	free(r.contexts.items);
	free(r.calls.items);
	arena_free(&r.scratch);
	map_free(&r.merged);
	buf_free(&r.key);
	return !failed(import->error);
}

static bool
raw_sniff(struct span head)
{
	return span_starts(head, MAGIC);
}

const struct format format_heap_raw = {
    .name = "heap-raw",
    .families = FAMILY_BIT(FAMILY_HEAP),
    .is_binary = true,
    .sniff = raw_sniff,
    .read = raw_read,
};
