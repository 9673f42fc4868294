#include "presum/check-indexed.h"

#include "formats/instr/indexed-parts.h"
#include "formats/shared/disk-table.h"
#include "stream/name.h"

/* Most functions have few counters, so this many bytes of them are gathered into one array. */
enum { GATHERED_BYTES = 16 << 10 };

struct chunk_reader {
	struct raw_worker *worker;
	const struct import *import;
	struct indexed_head head;
	struct disk_table table; /* its payload covers only what the window holds */
	struct pending_profile pending;
	struct fingerprint fingerprint;
	uint32_t functions;
	size_t counters;
	struct buf gathered;	   /* the latest of those counters */
	struct raw_layout *layout; /* to be filled; NULL if the binary should be known */
};

/*
 * Hashes the flags and the numbers of functions and counters. Returns 0 for a kind of file that
 * cannot be summed as arrays.
 */
static uint64_t
header_hash_of(const struct indexed_head *head)
{
	uint64_t hash = head->flags;

	if (head->version < INDEXED_OLDEST_WRITTEN || head->flags & (FLAG_HEAP | FLAG_TEMPORAL))
		return 0;
	for (size_t cs = 0; cs < 2; cs++)
		hash = hash_pair(hash_pair(hash, head->summaries[cs][SUMMARY_FUNCTIONS]),
				 head->summaries[cs][SUMMARY_COUNTS]);
	return hash | 1;
}

uint64_t
indexed_header_hash(struct span head)
{
	struct error error = {0};
	struct cursor c = cur_over(head, "header", &error);
	struct indexed_head read;

	return span_starts(head, SPAN(INDEXED_MAGIC)) && indexed_read_head(&c, &read)
		   ? header_hash_of(&read)
		   : 0;
}

static bool
add_to_layout(struct chunk_reader *s, const struct disk_item *item,
	      const struct stored_function *stored, const uint32_t sites[VALUE_KINDS])
{
	struct raw_layout *layout = s->layout;
	struct raw_function *f = ARRAY_PUSH(layout->functions);

	*f = (struct raw_function){.id = item->hash,
				   .hash = stored->hash,
				   .counters_at = (uint64_t)s->counters * 8,
				   .ncounters = (uint32_t)(stored->counters.len / 8),
				   .bitmap_at = (uint32_t)s->worker->bitmaps.len,
				   .bitmap_size =
				       (uint32_t)(stored->bitmap.len / stored->bitmap_stride)};
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		f->sites[kind] = (uint16_t)sites[kind];
	return name_import(&layout->arena, arena_span(&layout->arena, item->key), &f->name,
			   s->import->error);
}

static void
keep_gathered(struct chunk_reader *s)
{
	s->pending.counter_bits |=
	    counter_blocks_add(&s->worker->counter_blocks, buf_view(&s->gathered),
			       COUNTERS_LITTLE_ENDIAN, s->counters - s->gathered.len / 8);
	s->gathered.len = 0;
}

static ALWAYS_INLINE bool
add_function(struct chunk_reader *s, const struct disk_item *item, uint64_t name_hash,
	     const struct stored_function *f, const uint32_t sites[VALUE_KINDS])
{
	const uint64_t shape = hash_pair(f->counters.len ^ (uint64_t)f->bitmap.len << 32,
					 sites[0] ^ sites[1] << 16 ^ (uint64_t)sites[2] << 32);

	if (s->layout && !add_to_layout(s, item, f, sites))
		return false;
	s->fingerprint.layout =
	    hash_pair(hash_pair(s->fingerprint.layout, shape), hash_pair(name_hash, f->hash));
	buf_put(&s->gathered, f->counters);
	s->counters += f->counters.len / 8;
	if (s->gathered.len >= GATHERED_BYTES)
		keep_gathered(s);
	return ++s->functions < UINT32_MAX && s->counters < SIZE_MAX / 16;
}

static bool
check_function(struct chunk_reader *s, struct disk_item *item, uint64_t name_hash)
{
	struct raw_worker *worker = s->worker;
	struct stored_function f;
	uint32_t sites[VALUE_KINDS];

	worker->function_values.len = 0;
	/* The sums cannot hold uniformity data, so a file that has some is declined. */
	if (!indexed_take_function(&item->data, s->head.version, &f) || f.uniformity.len ||
	    !read_values(&item->data, sites, &worker->function_values) ||
	    !add_function(s, item, name_hash, &f, sites))
		return false;
	stored_bitmap_put(&worker->bitmaps, &f);
	if (worker->function_values.len)
		worker_keep_values(worker, s->functions - 1);
	return worker->bitmaps.len < UINT32_MAX;
}

static inline bool
check_item(struct chunk_reader *s, struct disk_item *item)
{
	const uint64_t name_hash = hash_span(item->hash, item->key);

	do
		if (!check_function(s, item, name_hash))
			return false;
	while (cur_more(&item->data));
	return true;
}

/*
 * Consumes the bytes that were parsed, and reads until the payload has wanted bytes. Returns false
 * if the functions end sooner.
 */
static bool
slide(struct chunk_reader *s, uint64_t wanted)
{
	struct source *source = s->import->source;
	struct cursor *payload = &s->table.payload;

	source_consume(source, payload->pos);

	const uint64_t left = saturating_sub(s->head.offsets[PART_INDEX], source->offset);

	source_fill(source, MIN(wanted, left), s->import->error);
	*payload = cur_over((struct span){source->bytes.ptr, (size_t)MIN(source->bytes.len, left)},
			    "functions", s->import->error);
	return payload->len >= wanted;
}

static bool
holds_next_item(struct chunk_reader *s)
{
	for (uint64_t size; (size = disk_table_next_size(&s->table)) > cur_left(&s->table.payload);)
		if (!slide(s, size))
			return false;
	return true;
}

/* Checks and counts the items of the function table, and leaves the source at its index. */
static bool
check_functions(struct chunk_reader *s, uint64_t *items)
{
	struct source *source = s->import->source;

	s->table.items_left = UINT64_MAX;
	slide(s, 0);
	for (struct disk_item item; holds_next_item(s) && disk_table_next(&s->table, &item);)
		if (!check_item(s, &item))
			return false;
	keep_gathered(s);
	*items = UINT64_MAX - s->table.items_left;

	const size_t padding = cur_left(&s->table.payload);

	if (failed(s->import->error) || padding >= 8)
		return false;
	source_consume(source, padding);
	return source->offset == s->head.offsets[PART_INDEX];
}

/* Checks what follows the functions: the index, the binary ids and the vtable names. */
static bool
check_rest(struct chunk_reader *s, uint64_t items)
{
	struct cursor rest = import_slurp(s->import, "index"), index = rest;
	struct disk_table table;

	rest.origin = s->import->source->offset;

	struct cursor ids =
	    indexed_sized_part(&rest, s->head.offsets[PART_BINARY_IDS], "binary ids");
	struct cursor vtables =
	    indexed_sized_part(&rest, s->head.offsets[PART_VTABLES], "vtable names");

	s->fingerprint.layout =
	    hash_span(s->fingerprint.layout, (struct span){(const char *)ids.base, ids.len});
	s->fingerprint.layout = hash_span(s->fingerprint.layout,
					  (struct span){(const char *)vtables.base, vtables.len});
	return disk_table_read_index(&table, &index) && table.items_left == items && items &&
	       (!s->layout || (raw_layout_read_ids(s->layout, &ids, true) &&
			       name_list_read(&s->layout->vtable_names, &vtables)));
}

static bool
fill_binary_sum(struct binary_sum *binary, void *context)
{
	const struct chunk_reader *s = context;
	struct raw_layout *layout = &binary->layout;

	*layout = *s->layout;
	*s->layout = (struct raw_layout){0};
	layout->flags = s->head.flags;
	layout->origin.llvm = llvm_of_indexed(s->head.version);
	layout->counter_size = 8;
	layout->counter_bytes = s->counters * 8;
	layout->bitmap_bytes = s->worker->bitmaps.len;
	name_list_index(&layout->vtable_names);
	raw_map_ids(&binary->targets, layout);
	return true;
}

static void
name_values(const struct raw_worker *worker, const struct binary_sum *binary)
{
	for (size_t i = 0; i < worker->values.len; i++) {
		struct value *value = &worker->values.items[i].value;
		const struct raw_function *f =
		    value->kind == VALUE_ICALL ? map_get_id(&binary->targets, value->id) : NULL;

		if (f)
			value->name = f->name;
		else if (value->kind == VALUE_VTABLE)
			value->name = name_list_find(&binary->layout.vtable_names, value->id);
	}
}

/*
 * Files with huge counts are declined. Pseudo counts cannot be added as numbers, and a warning of
 * overflow should name the file that caused it.
 */
static bool
has_huge_counts(const struct chunk_reader *s)
{
	uint64_t bits = s->pending.counter_bits;

	for (size_t i = 0; i < s->worker->values.len; i++)
		bits |= s->worker->values.items[i].value.count;
	return bits >= LIMIT_RAW_COUNTER;
}

static enum check_result
check_file(struct chunk_reader *s, bool may_refuse)
{
	uint64_t items;

	if (!check_functions(s, &items) || has_huge_counts(s) || !check_rest(s, items))
		return CHECK_DECLINED;
	s->pending.binary =
	    binary_set_find(s->worker->binaries, s->fingerprint, may_refuse,
			    (struct binary_maker){s->layout ? fill_binary_sum : NULL, s});
	if (!s->pending.binary)
		return CHECK_NO_ROOM;
	name_values(s->worker, s->pending.binary);
	worker_push(s->worker, &s->pending);
	return CHECK_DONE;
}

/*
 * Without a layout to fill, the check only hashes the functions, and the result for a binary that
 * is not known is CHECK_NO_ROOM.
 */
static enum check_result
check_once(struct raw_worker *worker, struct raw_layout *layout, bool may_refuse)
{
	const struct import *import = worker->ranges.import;
	struct chunk_reader s = {.worker = worker, .import = import, .layout = layout};

	s.table.payload = cur_over(import->source->bytes, "header", import->error);
	if (!indexed_read_head(&s.table.payload, &s.head) || !header_hash_of(&s.head))
		return CHECK_DECLINED;
	s.fingerprint.layout = s.fingerprint.header_hash = header_hash_of(&s.head);

	const enum check_result result = check_file(&s, may_refuse);

	buf_free(&s.gathered);
	return result;
}

enum check_result
check_indexed(struct raw_worker *worker, bool may_refuse)
{
	const struct import *import = worker->ranges.import;
	struct source *source = import->source;
	struct raw_layout layout = {0};
	enum check_result result;

	if (binary_set_has_header(worker->binaries, indexed_header_hash(source->bytes))) {
		result = check_once(worker, NULL, may_refuse);
		if (result != CHECK_NO_ROOM)
			return result;
		/* The file only looked like those of a known build. */
		worker_clear(worker);
		source_close(source);
		if (!source_open(source, source->name, import->error))
			return CHECK_FAILED;
	}
	result = check_once(worker, &layout, may_refuse);
	raw_layout_free(&layout);
	return result;
}
