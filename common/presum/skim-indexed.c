#include "presum/skim.h"

#include "formats/instr/indexed-parts.h"
#include "formats/shared/disk-table.h"
#include "presum/values.h"
#include "stream/name.h"

struct skim {
	struct folder *folder;
	const struct import *import;
	struct indexed_head head;
	struct disk_table table; /* its payload is what the window has of it */
	struct part part;
	struct fingerprint print;
	uint32_t functions;
	size_t counters;
	struct raw_layout *layout; /* NULL unless one is to be built */
};

static uint64_t
outline_of(const struct indexed_head *head)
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
indexed_outline(struct span head)
{
	struct error error = {0};
	struct cursor c = cur_over(head, "header", &error);
	struct indexed_head read;

	return span_starts(head, SPAN(INDEXED_MAGIC)) && indexed_read_head(&c, &read)
		   ? outline_of(&read)
		   : 0;
}

static bool
add_to_layout(struct skim *s, const struct disk_item *item, const struct stored_function *stored,
	      const uint32_t sites[VALUE_KINDS])
{
	struct raw_layout *layout = s->layout;
	struct raw_function *f = ARRAY_PUSH(layout->functions);

	*f = (struct raw_function){.id = item->hash,
				   .hash = stored->hash,
				   .counters_at = (uint64_t)s->counters * 8,
				   .ncounters = (uint32_t)(stored->counters.len / 8),
				   .bitmap_at = (uint32_t)s->folder->bitmaps.len,
				   .bitmap_size =
				       (uint32_t)(stored->bitmap.len / stored->bitmap_stride)};
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		f->sites[kind] = (uint16_t)sites[kind];
	return name_import(&layout->arena, arena_span(&layout->arena, item->key), &f->name,
			   s->import->error);
}

static ALWAYS_INLINE bool
add_function(struct skim *s, const struct disk_item *item, uint64_t name_hash,
	     const struct stored_function *f, const uint32_t sites[VALUE_KINDS])
{
	const uint64_t shape = hash_pair(f->counters.len ^ (uint64_t)f->bitmap.len << 32,
					 sites[0] ^ sites[1] << 16 ^ (uint64_t)sites[2] << 32);

	if (s->layout && !add_to_layout(s, item, f, sites))
		return false;
	s->print.layout =
	    hash_pair(hash_pair(s->print.layout, shape), hash_pair(name_hash, f->hash));
	s->part.counter_bits |= patches_add(&s->folder->patches, f->counters, s->counters);
	s->counters += f->counters.len / 8;
	return ++s->functions < UINT32_MAX && s->counters < SIZE_MAX / 16;
}

static bool
skim_function(struct skim *s, struct disk_item *item, uint64_t name_hash)
{
	struct folder *folder = s->folder;
	struct stored_function f;
	uint32_t sites[VALUE_KINDS];

	folder->block.len = 0;
	/* Sums of counter arrays have no room for uniformity, so such a file is read whole. */
	if (!indexed_take_function(&item->data, s->head.version, &f) || f.uniformity.len ||
	    !read_values(&item->data, sites, &folder->block) ||
	    !add_function(s, item, name_hash, &f, sites))
		return false;
	stored_bitmap_put(&folder->bitmaps, &f);
	fold_keep_block(folder, s->functions - 1);
	return folder->bitmaps.len < UINT32_MAX;
}

static inline bool
skim_item(struct skim *s, struct disk_item *item)
{
	const uint64_t name_hash = hash_span(item->hash, item->key);
	struct stored_function f;

	if (indexed_is_plain_function((struct span){(const char *)item->data.base, item->data.len},
				      s->head.version, &f))
		return add_function(s, item, name_hash, &f, (const uint32_t[VALUE_KINDS]){0});
	do
		if (!skim_function(s, item, name_hash))
			return false;
	while (cur_more(&item->data));
	return true;
}

/* Consumes what the payload has passed, and gives it wanted more bytes if there are as many. */
static bool
slide(struct skim *s, uint64_t wanted)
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
holds_next_item(struct skim *s)
{
	for (uint64_t size; (size = disk_table_next_size(&s->table)) > cur_left(&s->table.payload);)
		if (!slide(s, size))
			return false;
	return true;
}

/* Leaves the source at the index, and gives the number of items. */
static bool
skim_functions(struct skim *s, uint64_t *items)
{
	struct source *source = s->import->source;

	s->table.items_left = UINT64_MAX;
	slide(s, 0);
	for (struct disk_item item; holds_next_item(s) && disk_table_next(&s->table, &item);)
		if (!skim_item(s, &item))
			return false;
	*items = UINT64_MAX - s->table.items_left;

	const size_t padding = cur_left(&s->table.payload);

	if (failed(s->import->error) || padding >= 8)
		return false;
	source_consume(source, padding);
	return source->offset == s->head.offsets[PART_INDEX];
}

static bool
skim_rest(struct skim *s, uint64_t items)
{
	struct cursor rest = import_slurp(s->import, "index"), index = rest;
	struct disk_table table;

	rest.origin = s->import->source->offset;

	struct cursor ids =
	    indexed_sized_part(&rest, s->head.offsets[PART_BINARY_IDS], "binary ids");
	struct cursor vtables =
	    indexed_sized_part(&rest, s->head.offsets[PART_VTABLES], "vtable names");

	s->print.layout =
	    hash_span(s->print.layout, (struct span){(const char *)ids.base, ids.len});
	s->print.layout =
	    hash_span(s->print.layout, (struct span){(const char *)vtables.base, vtables.len});
	return disk_table_read_index(&table, &index) && table.items_left == items && items &&
	       (!s->layout || (raw_layout_read_ids(s->layout, &ids, true) &&
			       name_list_read(&s->layout->vtable_names, &vtables)));
}

static bool
fill_group(struct group *group, void *context)
{
	const struct skim *s = context;
	struct raw_layout *layout = &group->layout;

	*layout = *s->layout;
	*s->layout = (struct raw_layout){0};
	layout->flags = s->head.flags;
	layout->origin.llvm = llvm_of_indexed(s->head.version);
	layout->counter_size = 8;
	layout->counter_bytes = s->counters * 8;
	layout->bitmap_bytes = s->folder->bitmaps.len;
	name_list_index(&layout->vtable_names);
	raw_map_ids(&group->targets, layout);
	return true;
}

static void
name_values(const struct folder *folder, const struct group *group)
{
	for (size_t i = 0; i < folder->values.len; i++) {
		struct value *value = &folder->values.items[i].value;
		const struct raw_function *f =
		    value->kind == VALUE_ICALL ? map_get_id(&group->targets, value->id) : NULL;

		if (f)
			value->name = f->name;
		else if (value->kind == VALUE_VTABLE)
			value->name = name_list_find(&group->layout.vtable_names, value->id);
	}
}

/* Pseudo counts do not add, and a warning of overflow should name the file that caused it. */
static bool
has_huge_counts(const struct skim *s)
{
	uint64_t bits = s->part.counter_bits;

	for (size_t i = 0; i < s->folder->values.len; i++)
		bits |= s->folder->values.items[i].value.count;
	return bits >= LIMIT_RAW_COUNTER;
}

static enum fold_step
skim_file(struct skim *s, bool may_refuse)
{
	uint64_t items;

	if (!skim_functions(s, &items) || has_huge_counts(s) || !skim_rest(s, items))
		return FOLD_DECLINED;
	s->part.group = groups_find(s->folder->groups, s->print, may_refuse,
				    (struct group_maker){s->layout ? fill_group : NULL, s});
	if (!s->part.group)
		return s->layout ? FOLD_FULL : FOLD_UNEXPECTED;
	name_values(s->folder, s->part.group);
	fold_push_skimmed(s->folder, s->part);
	return FOLD_END;
}

enum fold_step
skim_indexed(struct folder *folder, const struct import *import, bool expects_new, bool may_refuse)
{
	struct skim s = {.folder = folder, .import = import};
	struct raw_layout layout = {0};

	s.table.payload = cur_over(import->source->bytes, "header", import->error);
	if (!indexed_read_head(&s.table.payload, &s.head) || !outline_of(&s.head))
		return FOLD_DECLINED;
	s.print.layout = s.print.outline = outline_of(&s.head);
	if (expects_new || !groups_guess(folder->groups, s.print.outline))
		s.layout = &layout;

	const enum fold_step step = skim_file(&s, may_refuse);

	raw_layout_free(&layout);
	return step;
}
