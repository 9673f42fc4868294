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

struct indexed {
	struct import *import;
	struct cursor file;
	struct indexed_head head;
	struct type type;
	uint64_t found[2][SUMMARY_FIELDS]; /* what its summaries should say */

	struct disk_table table;
	struct map raw_names; /* by MD5, for a salvage, which cannot trust the index */
	struct name_list vtables;
	struct function function;
};

static void
index_names(struct indexed *x)
{
	struct disk_table table = x->table;
	struct error ignored = {0}; /* the walk through the functions will meet it too */

	table.payload.error = &ignored;
	map_reserve(&x->raw_names, (size_t)table.items_left);
	for (struct disk_item item; disk_table_next(&table, &item);)
		if (item.key.len <= LIMIT_NAME_BYTES && !map_get_id(&x->raw_names, item.hash))
			map_put_id(&x->raw_names, item.hash,
				   arena_copy(&x->import->arena, &item.key, sizeof item.key));
}

static struct span
function_named(struct indexed *x, uint64_t id, struct arena *arena)
{
	struct disk_item item;

	if (disk_table_find(&x->table, id, &item) && item.key.len <= LIMIT_NAME_BYTES)
		return name_spell(arena, item.key);
	if (x->raw_names.cap == 0 && x->import->options->salvage)
		index_names(x);

	const struct span *raw = map_get_id(&x->raw_names, id);

	return raw ? name_spell(arena, *raw) : name_of_id(arena, id);
}

static bool
read_function(struct indexed *x, struct cursor *c)
{
	struct function *f = &x->function;
	struct stored_function stored;

	if (!indexed_take_function(c, x->head.version, &stored))
		return false;
	f->hash = stored.hash;
	f->counts.len = stored.counters.len / 8;
	ARRAY_RESERVE(f->counts, f->counts.len);
	for (size_t i = 0, n = f->counts.len; i < n; i++)
		f->counts.items[i] = load_le64(stored.counters.ptr + i * 8);
	stored_bitmap_put(&f->bitmap, &stored);
	f->uniformity = stored.uniformity;
	if (x->head.version >= INDEXED_VALUES && !read_values(c, f->sites, &f->values))
		return false;
	number_repeats(f->values.items, f->values.len);
	for (size_t i = 0; i < f->values.len; i++) {
		struct value *value = &f->values.items[i];

		if (value->kind == VALUE_ICALL)
			value->name = function_named(x, value->id, &f->arena);
		else if (value->kind == VALUE_VTABLE)
			value->name = name_list_take(&x->vtables, value->id);
	}
	return cur_ok(c);
}

static void
tally(struct indexed *x, const struct function *f)
{
	uint64_t *found = x->found[is_in_cs_summary(f->hash)];

	if (f->counts.items[0] > COUNTER_MAX)
		return;
	found[SUMMARY_FUNCTIONS]++;
	for (size_t i = 0; i < f->counts.len; i++)
		found[SUMMARY_TOTAL] += f->counts.items[i];
}

/* An item holds every function of one name. */
static bool
read_item(struct indexed *x, struct disk_item *item)
{
	const struct import *import = x->import;
	struct function *f = &x->function;

	if (import->options->verify && md5_id(item->key) != item->hash)
		return cur_fail(&item->data, "the name does not match its stored hash");
	do {
		function_clear(f);
		if (!name_import(&f->arena, item->key, &f->name, import->error) ||
		    !read_function(x, &item->data))
			return false;
		if (import->options->verify)
			tally(x, f);
		if (function_check_salvaged(f, import)) {
			function_put(f, x->type, import);
			continue;
		}
		error_prefix(import->error, "%.*s", SPAN_BRIEF(item->key));
		if (!import_salvage(import))
			return false;
	} while (cur_more(&item->data));
	return true;
}

static bool
read_functions(struct indexed *x)
{
	struct disk_table table = x->table;

	for (struct disk_item item; disk_table_next(&table, &item);) {
		if (read_item(x, &item))
			continue;
		error_prefix(x->import->error, "%.*s", SPAN_BRIEF(item.key));
		if (!import_salvage(x->import))
			return false;
	}
	if (x->function.any_cs)
		import_stray_cs(x->import, x->head.flags);
	return cur_ok(&x->file);
}

/* Older files were summarised by other rules. */
static bool
verify_summaries(const struct indexed *x)
{
	if (!x->import->options->verify || x->head.version < INDEXED_OLDEST_WRITTEN)
		return true;
	for (unsigned cs = 0; cs <= !!(x->head.flags & FLAG_CS); cs++) {
		const uint64_t *stored = x->head.summaries[cs], *found = x->found[cs];

		if (stored[SUMMARY_FUNCTIONS] != found[SUMMARY_FUNCTIONS] ||
		    stored[SUMMARY_TOTAL] != found[SUMMARY_TOTAL])
			return fail(
			    x->import->error,
			    "the stored summary disagrees with the records: expected %" PRIu64
			    " functions and a total of %" PRIu64 ", found %" PRIu64 " and %" PRIu64,
			    stored[SUMMARY_FUNCTIONS], stored[SUMMARY_TOTAL],
			    found[SUMMARY_FUNCTIONS], found[SUMMARY_TOTAL]);
	}
	return true;
}

static bool
read_binary_ids(const struct indexed *x)
{
	struct cursor c =
	    indexed_sized_part(&x->file, x->head.offsets[PART_BINARY_IDS], "binary ids");

	while (cur_more(&c)) {
		struct span id = read_binary_id(&c, true);

		if (cur_ok(&c))
			import_binary_id(x->import, id);
	}
	return cur_ok(&c);
}

static bool
read_vtable_names(struct indexed *x)
{
	struct cursor c =
	    indexed_sized_part(&x->file, x->head.offsets[PART_VTABLES], "vtable names");
	bool ok = name_list_read(&x->vtables, &c);

	import_vtable_names(x->import, &x->vtables, false);
	return ok;
}

static bool
read_traces(struct indexed *x)
{
	struct cursor c = x->file;
	struct buf key = {0};

	c.section = "traces";
	if (!(x->head.flags & FLAG_TEMPORAL) || !x->head.offsets[PART_TRACES])
		return true;
	cur_seek(&c, x->head.offsets[PART_TRACES]);

	uint64_t kept = cur_u64(&c), seen = cur_u64(&c);

	for (size_t left = cur_backed(&c, kept, 16, "traces"); left && cur_ok(&c); left--) {
		uint64_t weight = cur_u64(&c);

		key.len = 0;
		function_clear(&x->function);
		for (size_t n = cur_backed(&c, cur_u64(&c), 8, "functions"); n && cur_ok(&c); n--) {
			trace_append(&key, function_named(x, cur_u64(&c), &x->function.arena));
			if (key.len > LIMIT_LINE_BYTES / 2)
				cur_error(&c, "a trace is too long for a line of the stream");
		}
		if (cur_ok(&c))
			import_trace(x->import, buf_view(&key), weight, 1);
	}
	if (cur_ok(&c))
		import_traces_dropped(x->import, seen, kept);
	buf_free(&key);
	return cur_ok(&c);
}

static bool
read_heap(const struct indexed *x)
{
	struct cursor c = x->file;

	c.section = "heap data";
	return !(x->head.flags & FLAG_HEAP) || !x->head.offsets[PART_HEAP] ||
	       (cur_seek(&c, x->head.offsets[PART_HEAP]) && heap_read_section(x->import, &c));
}

/* The index follows the functions, so a cut file has lost it; they can be walked without. */
static bool
open_functions(struct indexed *x)
{
	struct cursor index = x->file, rest = x->file;

	if (disk_table_open(&x->table, &index, x->file.pos, x->head.offsets[PART_INDEX],
			    "functions"))
		return true;
	if (!import_salvage(x->import))
		return false;

	uint64_t size = MIN(saturating_sub(x->head.offsets[PART_INDEX], rest.pos), cur_left(&rest));

	x->table = (struct disk_table){.payload = cur_section(&rest, size, "functions"),
				       .items_left = size / 24};
	return true;
}

static bool
read_parts(struct indexed *x)
{
	const struct import *import = x->import;

	if (!open_functions(x))
		return false;
	import_note(import, "version %u", x->head.version);
	/* With no functions and no flags of its own, it does not rule out either kind of counter.
	 */
	if (x->table.items_left || x->head.flags & (FLAG_IR | FLAG_TEMPORAL))
		import_flags(import, x->head.flags,
			     (struct origin){.llvm = llvm_of_indexed(x->head.version)});
	return (read_vtable_names(x) || import_salvage(import)) &&
	       (read_binary_ids(x) || import_salvage(import)) &&
	       (read_functions(x) || import_salvage(import)) &&
	       (read_traces(x) || import_salvage(import)) && read_heap(x) && verify_summaries(x);
}

bool
indexed_read(struct import *import)
{
	struct indexed x = {.import = import, .file = import_slurp(import, "header")};
	bool ok = indexed_read_head(&x.file, &x.head);

	import->version = x.head.version;
	x.type = type_of_flags(x.head.flags);
	ok = ok && read_parts(&x);
	map_free(&x.raw_names);
	name_list_free(&x.vtables);
	function_free(&x.function);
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
	       "heap-version heap-schema random-hotness",
};
