/* Reads an indexed profile, and emits its records. indexed.h describes the file. */
#include "formats/instr/indexed.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "codec/md5.h"
#include "formats/heap/indexed.h"
#include "formats/instr/function.h"
#include "formats/instr/indexed-parts.h"
#include "formats/instr/sections.h"
#include "formats/instr/traces.h"
#include "formats/shared/disk-table.h"
#include "formats/shared/format.h"
#include "stream/name.h"

struct indexed_reader {
	struct import *import;
	struct cursor file;
	struct indexed_head head;
	struct type type;
	/* the summaries as recomputed, to verify the stored ones */
	uint64_t found[2][SUMMARY_FIELDS];

	struct disk_table table;
	struct map raw_names; /* by MD5; built only for a salvage, when the index may be damaged */
	struct name_list vtables;
	struct function function;
};

static void
index_names(struct indexed_reader *reader)
{
	struct disk_table table = reader->table;
	struct error ignored = {0}; /* read_functions will meet and report the same error */

	table.payload.error = &ignored;
	map_reserve(&reader->raw_names, (size_t)table.items_left);
	for (struct disk_item item; disk_table_next(&table, &item);)
		if (item.key.len <= LIMIT_NAME_BYTES && !map_get_id(&reader->raw_names, item.hash))
			map_put_id(&reader->raw_names, item.hash,
				   arena_copy(&reader->import->arena, &item.key, sizeof item.key));
}

/* Returns the name of the function with this MD5, or the MD5 itself as a name if none has it. */
static struct span
function_named(struct indexed_reader *reader, uint64_t id, struct arena *arena)
{
	struct disk_item item;

	if (disk_table_find(&reader->table, id, &item) && item.key.len <= LIMIT_NAME_BYTES)
		return name_spell(arena, item.key);
	if (reader->raw_names.cap == 0 && reader->import->options->salvage)
		index_names(reader);

	const struct span *raw = map_get_id(&reader->raw_names, id);

	return raw ? name_spell(arena, *raw) : name_of_id(arena, id);
}

static bool
read_function(struct indexed_reader *reader, struct cursor *c)
{
	struct function *f = &reader->function;
	struct stored_function stored;

	if (!indexed_take_function(c, reader->head.version, &stored))
		return false;
	f->hash = stored.hash;
	f->counts.len = stored.counters.len / 8;
	ARRAY_RESERVE(f->counts, f->counts.len);
	for (size_t i = 0, n = f->counts.len; i < n; i++)
		f->counts.items[i] = load_le64(stored.counters.ptr + i * 8);
	stored_bitmap_put(&f->bitmap, &stored);
	f->uniformity = stored.uniformity;
	if (reader->head.version >= INDEXED_VALUES && !read_values(c, f->sites, &f->values))
		return false;
	number_repeats(f->values.items, f->values.len);
	for (size_t i = 0; i < f->values.len; i++) {
		struct value *value = &f->values.items[i];

		if (value->kind == VALUE_ICALL)
			value->name = function_named(reader, value->id, &f->arena);
		else if (value->kind == VALUE_VTABLE)
			value->name = name_list_take(&reader->vtables, value->id);
	}
	return cur_ok(c);
}

static void
add_to_summary(struct indexed_reader *reader, const struct function *f)
{
	uint64_t *found = reader->found[is_in_cs_summary(f->hash)];

	if (f->counts.items[0] > COUNTER_MAX)
		return;
	found[SUMMARY_FUNCTIONS]++;
	for (size_t i = 0; i < f->counts.len; i++)
		found[SUMMARY_TOTAL] += f->counts.items[i];
}

/* Reads one item of the hash table, which holds all the functions that share a name. */
static bool
read_item(struct indexed_reader *reader, struct disk_item *item)
{
	const struct import *import = reader->import;
	struct function *f = &reader->function;

	if (import->options->verify && md5_id(item->key) != item->hash)
		return cur_fail(&item->data, "the name does not match its stored hash");
	do {
		function_clear(f);
		if (!name_import(&f->arena, item->key, &f->name, import->error) ||
		    !read_function(reader, &item->data))
			return false;
		if (import->options->verify)
			add_to_summary(reader, f);
		if (function_check_salvaged(f, import)) {
			function_emit(f, reader->type, import);
			continue;
		}
		error_prefix(import->error, "%.*s", SPAN_BRIEF(item->key));
		if (!import_salvage(import))
			return false;
	} while (cur_more(&item->data));
	return true;
}

static bool
read_functions(struct indexed_reader *reader)
{
	struct disk_table table = reader->table;

	for (struct disk_item item; disk_table_next(&table, &item);) {
		if (read_item(reader, &item))
			continue;
		error_prefix(reader->import->error, "%.*s", SPAN_BRIEF(item.key));
		if (!import_salvage(reader->import))
			return false;
	}
	if (reader->function.any_cs)
		import_stray_cs(reader->import, reader->head.flags);
	return cur_ok(&reader->file);
}

/*
 * Compares the stored summaries with the records. Old versions used other rules, and are skipped.
 */
static bool
verify_summaries(const struct indexed_reader *reader)
{
	if (!reader->import->options->verify || reader->head.version < INDEXED_OLDEST_WRITTEN)
		return true;
	for (unsigned cs = 0; cs <= !!(reader->head.flags & FLAG_CS); cs++) {
		const uint64_t *stored = reader->head.summaries[cs], *found = reader->found[cs];

		if (stored[SUMMARY_FUNCTIONS] != found[SUMMARY_FUNCTIONS] ||
		    stored[SUMMARY_TOTAL] != found[SUMMARY_TOTAL])
			return fail(
			    reader->import->error,
			    "the stored summary disagrees with the records: expected %" PRIu64
			    " functions and a total of %" PRIu64 ", found %" PRIu64 " and %" PRIu64,
			    stored[SUMMARY_FUNCTIONS], stored[SUMMARY_TOTAL],
			    found[SUMMARY_FUNCTIONS], found[SUMMARY_TOTAL]);
	}
	return true;
}

static bool
read_binary_ids(const struct indexed_reader *reader)
{
	struct cursor c =
	    indexed_sized_part(&reader->file, reader->head.offsets[PART_BINARY_IDS], "binary ids");

	while (cur_more(&c)) {
		struct span id = read_binary_id(&c, true);

		if (cur_ok(&c))
			import_binary_id(reader->import, id);
	}
	return cur_ok(&c);
}

static bool
read_vtable_names(struct indexed_reader *reader)
{
	struct cursor c =
	    indexed_sized_part(&reader->file, reader->head.offsets[PART_VTABLES], "vtable names");
	bool ok = name_list_read(&reader->vtables, &c);

	import_vtable_names(reader->import, &reader->vtables, false);
	return ok;
}

static bool
read_traces(struct indexed_reader *reader)
{
	struct cursor c = reader->file;
	struct buf key = {0};

	c.section = "traces";
	if (!(reader->head.flags & FLAG_TEMPORAL) || !reader->head.offsets[PART_TRACES])
		return true;
	cur_seek(&c, reader->head.offsets[PART_TRACES]);

	uint64_t kept = cur_u64(&c), seen = cur_u64(&c);

	for (size_t left = cur_backed(&c, kept, 16, "traces"); left && cur_ok(&c); left--) {
		uint64_t weight = cur_u64(&c);

		key.len = 0;
		function_clear(&reader->function);
		for (size_t n = cur_backed(&c, cur_u64(&c), 8, "functions"); n && cur_ok(&c); n--) {
			trace_append(&key,
				     function_named(reader, cur_u64(&c), &reader->function.arena));
			if (key.len > LIMIT_LINE_BYTES / 2)
				cur_error(&c, "a trace is too long for a line of the stream");
		}
		if (cur_ok(&c))
			import_trace(reader->import, buf_view(&key), weight, 1);
	}
	if (cur_ok(&c))
		import_traces_dropped(reader->import, seen, kept);
	buf_free(&key);
	return cur_ok(&c);
}

static bool
read_heap(const struct indexed_reader *reader)
{
	struct cursor c = reader->file;

	c.section = "heap data";
	return !(reader->head.flags & FLAG_HEAP) || !reader->head.offsets[PART_HEAP] ||
	       (cur_seek(&c, reader->head.offsets[PART_HEAP]) &&
		heap_read_section(reader->import, &c));
}

/*
 * Opens the hash table of functions. Its index comes after them, so a file that is cut short loses
 * the index first. A salvage then walks through the functions without it.
 */
static bool
open_functions(struct indexed_reader *reader)
{
	struct cursor index = reader->file, rest = reader->file;

	if (disk_table_open(&reader->table, &index, reader->file.pos,
			    reader->head.offsets[PART_INDEX], "functions"))
		return true;
	if (!import_salvage(reader->import))
		return false;

	uint64_t size =
	    MIN(saturating_sub(reader->head.offsets[PART_INDEX], rest.pos), cur_left(&rest));

	reader->table = (struct disk_table){.payload = cur_section(&rest, size, "functions"),
					    .items_left = size / 24};
	return true;
}

static bool
read_parts(struct indexed_reader *reader)
{
	const struct import *import = reader->import;

	if (!open_functions(reader))
		return false;
	import_note(import, "version %u", reader->head.version);
	/*
	 * A file without functions or flags gets no format record, so that it can be merged with
	 * either front-end or IR profiles.
	 */
	if (reader->table.items_left || reader->head.flags & (FLAG_IR | FLAG_TEMPORAL))
		import_flags(import, reader->head.flags,
			     (struct origin){.llvm = llvm_of_indexed(reader->head.version)});
	return (read_vtable_names(reader) || import_salvage(import)) &&
	       (read_binary_ids(reader) || import_salvage(import)) &&
	       (read_functions(reader) || import_salvage(import)) &&
	       (read_traces(reader) || import_salvage(import)) && read_heap(reader) &&
	       verify_summaries(reader);
}

bool
indexed_read(struct import *import)
{
	struct indexed_reader reader = {.import = import, .file = import_slurp(import, "header")};
	bool ok = indexed_read_head(&reader.file, &reader.head);

	import->version = reader.head.version;
	reader.type = type_of_flags(reader.head.flags);
	ok = ok && read_parts(&reader);
	map_free(&reader.raw_names);
	name_list_free(&reader.vtables);
	function_free(&reader.function);
	return ok;
}

static bool
indexed_sniff(struct span head)
{
	return span_starts(head, SPAN(INDEXED_MAGIC));
}

const struct format format_indexed = {
    .name = "indexed",
    .aliases = "auto binary",
    .families = FAMILY_BIT(FAMILY_INSTR) | FAMILY_BIT(FAMILY_HEAP),
    .is_binary = true,
    .sniff = indexed_sniff,
    .read = indexed_read,
    .write = indexed_write,
    .options = "llvm indexed-version max-traces max-trace-length no-vtable-names "
	       "heap-version heap-schema random-hotness sparse",
};
