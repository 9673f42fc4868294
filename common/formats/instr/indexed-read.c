#include "formats/instr/indexed.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "codec/md5.h"
#include "formats/disk-table.h"
#include "formats/format.h"
#include "formats/instr/function.h"
#include "formats/instr/sections.h"
#include "formats/instr/traces.h"
#include "formats/memory/indexed.h"
#include "stream/name.h"

struct indexed {
	struct import *import;
	struct cursor file;
	unsigned version;
	uint64_t flags;
	struct type type;
	uint64_t offsets[PARTS];
	uint64_t stored[2][SUMMARY_FIELDS], found[2][SUMMARY_FIELDS]; /* plain and CS */

	struct disk_table table;
	struct map raw_names; /* by MD5, for a salvage, which cannot trust the index */
	struct name_list vtables;
	struct function function;
};

static bool
read_header(struct indexed *x)
{
	struct cursor *c = &x->file;

	cur_take(c, 8);
	x->flags = cur_u64(c);
	x->version = (uint32_t)x->flags;
	x->type = type_of_flags(x->flags);
	x->import->version = x->version;
	if (x->version < 1 || x->version > INDEXED_NEWEST)
		return cur_unsupported(c, "expected an indexed version from 1 to %d, found %u",
				       INDEXED_NEWEST, x->version);
	cur_take(c, 8);

	uint64_t hash_kind = cur_u64(c);

	if (hash_kind != 0)
		return cur_fail(c, "expected names hashed with MD5 (0), found %" PRIu64, hash_kind);
	for (unsigned part = 0; part < indexed_parts(x->version); part++)
		x->offsets[part] = cur_u64(c);
	return check_flags(c, x->flags) && cur_ok(c);
}

static bool
read_summary(struct cursor *c, uint64_t stored[SUMMARY_FIELDS])
{
	c->section = "summary";

	uint64_t fields = cur_u64(c), cutoffs = cur_u64(c);
	struct cursor values = cur_section(c, saturating_mul(fields, 8), c->section);

	for (size_t i = 0; i < SUMMARY_FIELDS && cur_more(&values); i++)
		stored[i] = cur_u64(&values);
	return cur_take(c, saturating_mul(cutoffs, 24));
}

/* A cursor over a section that starts with its size. */
static struct cursor
sized_part(const struct indexed *x, enum indexed_part part, const char *section)
{
	struct cursor c = x->file;

	c.section = section;
	if (!x->offsets[part] || !cur_seek(&c, x->offsets[part]))
		return cur_over(SPAN(""), section, c.error);

	uint64_t size = cur_u64(&c);
	struct cursor contents = cur_section(&c, size, section);

	cur_take(&c, padding8(size));
	return contents;
}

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
read_counters(const struct indexed *x, struct cursor *c, struct function *f)
{
	uint64_t count = x->version >= INDEXED_MANY_HASHES ? cur_u64(c) : cur_left(c) / 8;

	if (count == 0 || count > LIMIT_COUNTERS)
		return cur_fail(c, "expected from 1 to %" PRIu32 " counters, found %" PRIu64,
				LIMIT_COUNTERS, count);

	const uint8_t *bytes = cur_take(c, count * 8);

	if (!bytes)
		return false;
	f->counts.len = (size_t)count;
	ARRAY_RESERVE(f->counts, f->counts.len);
	for (size_t i = 0, n = f->counts.len; i < n; i++)
		f->counts.items[i] = load_le64(bytes + i * 8);
	return true;
}

static bool
read_function(struct indexed *x, struct cursor *c)
{
	struct function *f = &x->function;

	f->hash = cur_u64(c);
	if (!read_counters(x, c, f))
		return false;
	if (x->version >= INDEXED_BITMAPS)
		for (size_t n = cur_backed(c, cur_u64(c), 8, "bitmap bytes"); n; n--)
			buf_putc(&f->bitmap, (char)cur_u64(c));
	if (x->version >= INDEXED_VALUES && !read_values(c, f->sites, &f->values))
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
		function_put(f, x->type, import);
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
		import_stray_cs(x->import, x->flags);
	return cur_ok(&x->file);
}

/* Older files were summarised by other rules. */
static bool
verify_summaries(const struct indexed *x)
{
	if (!x->import->options->verify || x->version < INDEXED_OLDEST_WRITTEN)
		return true;
	for (unsigned cs = 0; cs <= !!(x->flags & FLAG_CS); cs++) {
		const uint64_t *stored = x->stored[cs], *found = x->found[cs];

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
	struct cursor c = sized_part(x, PART_BINARY_IDS, "binary ids");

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
	struct cursor c = sized_part(x, PART_VTABLES, "vtable names");
	bool ok = name_list_read(&x->vtables, &c);

	import_vtable_names(x->import, &x->vtables);
	return ok;
}

static bool
read_traces(struct indexed *x)
{
	struct cursor c = x->file;
	struct buf key = {0};

	c.section = "traces";
	if (!(x->flags & FLAG_TEMPORAL) || !x->offsets[PART_TRACES])
		return true;
	cur_seek(&c, x->offsets[PART_TRACES]);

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
read_memory(const struct indexed *x)
{
	struct cursor c = x->file;

	c.section = "heap data";
	return !(x->flags & FLAG_MEMORY) || !x->offsets[PART_MEMORY] ||
	       (cur_seek(&c, x->offsets[PART_MEMORY]) && memory_read_section(x->import, &c));
}

/* The index follows the functions, so a cut file has lost it; they can be walked without. */
static bool
open_functions(struct indexed *x)
{
	struct cursor index = x->file, rest = x->file;

	if (disk_table_open(&x->table, &index, x->file.pos, x->offsets[PART_INDEX], "functions"))
		return true;
	if (!import_salvage(x->import))
		return false;

	uint64_t size = MIN(saturating_sub(x->offsets[PART_INDEX], rest.pos), cur_left(&rest));

	x->table = (struct disk_table){.payload = cur_section(&rest, size, "functions"),
				       .items_left = size / 24};
	return true;
}

static bool
read_parts(struct indexed *x)
{
	const struct import *import = x->import;

	if (x->version >= INDEXED_SUMMARY &&
	    !(read_summary(&x->file, x->stored[0]) &&
	      (!(x->flags & FLAG_CS) || read_summary(&x->file, x->stored[1]))))
		return false;
	if (!open_functions(x))
		return false;
	import_note(import, "version %u", x->version);
	/* With no functions and no flags of its own, it does not rule out either kind of counter.
	 */
	if (x->table.items_left || x->flags & (FLAG_IR | FLAG_TEMPORAL))
		import_flags(import, x->flags, llvm_of_indexed(x->version));
	return (read_vtable_names(x) || import_salvage(import)) &&
	       (read_binary_ids(x) || import_salvage(import)) &&
	       (read_functions(x) || import_salvage(import)) &&
	       (read_traces(x) || import_salvage(import)) && read_memory(x) && verify_summaries(x);
}

bool
indexed_read(struct import *import)
{
	struct indexed x = {.import = import, .file = import_slurp(import, "header")};
	bool ok = read_header(&x) && read_parts(&x);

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
    .families = FAMILY_BIT(FAMILY_INSTR) | FAMILY_BIT(FAMILY_MEMORY),
    .is_binary = true,
    .sniff = indexed_sniff,
    .read = indexed_read,
    .write = indexed_write,
};
