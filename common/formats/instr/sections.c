/* Reads the lists of names and the binary ids of raw and indexed files. */
#include "formats/instr/sections.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/cpu.h"
#include "base/sort.h"
#include "codec/inflate.h"
#include "formats/shared/name-block.h"
#include "stream/name.h"

enum { WORTH_A_THREAD = 256 << 10 }; /* bytes of blocks */

/* Reads the next block, skipping the zeros that linkers put between those of object files. */
static bool
next_block(struct cursor *c, struct name_block *block)
{
	while (cur_more(c) && c->base[c->pos] == 0)
		c->pos++;
	return cur_more(c) && read_name_block(c, block);
}

static uint64_t
block_fingerprint(const struct name_block *block)
{
	return hash_span(block->size * 2 + block->is_compressed, block->stored);
}

struct known_block {
	uint64_t last_read; /* the last call of name_list_read that met it */
};

struct new_block {
	struct name_block block;
	const struct known_block *known;
	size_t text_end, names_end; /* in its share */
};

typedef ARRAY(struct new_block) block_list;

/* Collects the blocks that the list has not read before. Returns their size in the file. */
static size_t
find_new_blocks(struct name_list *list, struct cursor *c, block_list *blocks)
{
	uint64_t inflated = 0;
	size_t stored = 0;

	for (struct name_block block; next_block(c, &block);) {
		const uint64_t fingerprint = block_fingerprint(&block);
		struct known_block *known = map_get_id(&list->blocks, fingerprint);

		if (known) {
			known->last_read = list->reads;
			continue;
		}
		inflated = saturating_add(inflated, block.size);
		if (inflated > LIMIT_INFLATED) {
			c->pos -= block.stored.len;
			cur_error(c, "more names than the limit of %" PRIu32 " bytes",
				  LIMIT_INFLATED);
			break;
		}
		known = arena_copy(&list->block_arena, &(struct known_block){list->reads},
				   sizeof *known);
		map_put_id(&list->blocks, fingerprint, known);
		*ARRAY_PUSH(*blocks) = (struct new_block){.block = block, .known = known};
		stored += block.stored.len;
	}
	return stored;
}

/* One thread's share of the blocks, and the names in them. */
struct share {
	struct new_block *first, *next, *end;
	struct name_store store;
	ARRAY(struct span) names;
	uint64_t *ids;
	struct error error; /* why the block at next could not be read */
};

/*
 * Decompresses the share's blocks into one text. Reserving it all at once saves page faults, but a
 * damaged block could claim any size, so at most 16 times the stored size is reserved.
 */
static void
inflate_share(struct share *share)
{
	struct buf *text = &share->store.text;
	uint64_t likely = 512;

	for (const struct new_block *b = share->first; b < share->end; b++)
		likely += MIN(b->block.size, (uint64_t)b->block.stored.len * 16) + 1;
	buf_reserve(text, (size_t)likely);
	for (share->next = share->first; share->next < share->end; share->next++) {
		const struct name_block *block = &share->next->block;
		const size_t start = text->len;

		if (!block->is_compressed)
			buf_put(text, block->stored);
		else if (!zlib_inflate(text, block->stored, block->size, &share->error))
			text->len = start;
		if (failed(&share->error))
			return;
		buf_putc(text, NAME_SEPARATOR);
		share->next->text_end = text->len;
	}
}

static void
read_share(void *shares, unsigned index)
{
	struct share *share = (struct share *)shares + index;

	inflate_share(share);

	const struct span text = buf_view(&share->store.text);
	struct span rest = text;

	for (struct new_block *b = share->first; b < share->next; b++) {
		for (struct span name; text.len - rest.len < b->text_end;) {
			const struct span raw = span_cut(&rest, NAME_SEPARATOR);

			if (raw.len && name_import(&share->store.arena, raw, &name, &share->error))
				*ARRAY_PUSH(share->names) = name;
		}
		b->names_end = share->names.len;
	}
	share->ids = xmalloc_array(share->names.len, sizeof *share->ids);
	name_ids(share->names.items, share->names.len, share->ids);
}

/* Moves a share's names into the list, and reports its error, if any, through the cursor. */
static void
take_share(struct name_list *list, struct share *share, struct cursor *c)
{
	const size_t total = list->names.len + share->names.len;

	ARRAY_RESERVE(list->names, total);
	ARRAY_RESERVE(list->ids, total);
	ARRAY_RESERVE(list->homes, total);

	const struct new_block *home = share->first;

	for (size_t i = 0; i < share->names.len; i++) {
		while (i == home->names_end)
			home++;
		list->homes.items[list->names.len] = home->known;
		list->ids.items[list->names.len] = share->ids[i];
		list->names.items[list->names.len++] = share->names.items[i];
	}
	*ARRAY_PUSH(list->stores) = share->store;
	list->store_bytes += share->store.text.len + share->store.arena.size;
	if (failed(&share->error) && share->next < share->end)
		c->pos = (size_t)(span_bytes(share->next->block.stored) - c->base);
	if (failed(&share->error))
		(void)cur_fail_as(c, share->error.problem, "%s", share->error.text);
	free(share->names.items);
	free(share->ids);
}

bool
name_list_read(struct name_list *list, struct cursor *c)
{
	block_list blocks = {0};

	list->reads++;

	const size_t stored = find_new_blocks(list, c, &blocks);
	const unsigned count =
	    blocks.len > 1 && stored >= WORTH_A_THREAD && list->may_use_threads ? 2 : 1;

	if (blocks.len) {
		struct new_block *middle = blocks.items + blocks.len / count;
		struct share shares[] = {{.first = blocks.items, .end = middle},
					 {.first = middle, .end = blocks.items + blocks.len}};

		run_on_threads(count, read_share, shares);
		list->expected = list->names.len;
		for (unsigned i = 0; i < count; i++)
			take_share(list, &shares[i], c);
	}
	free(blocks.items);
	if (!cur_ok(c))
		/* so that a later file with the same bad block fails too */
		map_free(&list->blocks);
	return cur_ok(c);
}

/* The index holds positions rather than pointers, because the array of names moves as it grows. */
struct indexed_name {
	size_t position;
	const struct indexed_name *earlier; /* the same name in another block, or NULL */
};

void
name_list_index(struct name_list *list)
{
	if (list->indexed == list->names.len)
		return;

	struct indexed_name *name = *ARRAY_PUSH(list->index_parts) =
	    xmalloc_array(list->names.len - list->indexed, sizeof *name);

	map_reserve(&list->by_id, list->names.len);
	for (; list->indexed < list->names.len; list->indexed++, name++) {
		const uint64_t id = list->ids.items[list->indexed];

		*name = (struct indexed_name){list->indexed, map_get_id(&list->by_id, id)};
		map_set_id(&list->by_id, id, name);
	}
}

void
name_list_drop_index(struct name_list *list)
{
	while (list->index_parts.len)
		free(list->index_parts.items[--list->index_parts.len]);
	map_free(&list->by_id);
	list->indexed = 0;
}

struct span
name_list_find(const struct name_list *list, uint64_t id)
{
	const struct indexed_name *name = map_get_id(&list->by_id, id);

	return name ? list->names.items[name->position] : SPAN("");
}

static bool
is_of_last_read(const struct name_list *list, size_t position)
{
	return list->homes.items[position]->last_read == list->reads;
}

struct span
name_list_take(struct name_list *list, uint64_t id)
{
	if (list->expected >= list->names.len || list->ids.items[list->expected] != id ||
	    !is_of_last_read(list, list->expected)) {
		name_list_index(list);

		const struct indexed_name *name = map_get_id(&list->by_id, id);

		while (name && !is_of_last_read(list, name->position))
			name = name->earlier;
		if (!name)
			return SPAN("");
		list->expected = name->position;
	}
	return list->names.items[list->expected++];
}

size_t
name_list_size(const struct name_list *list)
{
	return list->store_bytes + list->block_arena.size +
	       list->indexed * sizeof(struct indexed_name) +
	       (list->by_id.cap + list->blocks.cap) * sizeof(struct map_slot) +
	       list->names.len * (sizeof(struct span) + sizeof(uint64_t) + sizeof(void *));
}

void
name_list_free(struct name_list *list)
{
	for (size_t i = 0; i < list->stores.len; i++) {
		buf_free(&list->stores.items[i].text);
		arena_free(&list->stores.items[i].arena);
	}
	free(list->stores.items);
	free(list->names.items);
	free(list->ids.items);
	free(list->homes.items);
	arena_free(&list->block_arena);
	name_list_drop_index(list);
	free(list->index_parts.items);
	map_free(&list->blocks);
	*list = (struct name_list){0};
}

void
name_list_drop_names(struct name_list *list)
{
	const struct name_list kept = {.blocks = list->blocks,
				       .block_arena = list->block_arena,
				       .may_use_threads = list->may_use_threads};

	list->blocks = (struct map){0};
	list->block_arena = (struct arena){0};
	name_list_free(list);
	*list = kept;
}

void
import_vtable_names(const struct import *import, const struct name_list *names, bool sorted)
{
	struct span **list = xmalloc_array(names->names.len, sizeof *list);

	for (size_t i = 0; i < names->names.len; i++)
		list[i] = &names->names.items[i];
	if (sorted)
		sort_by_text((void **)list, names->names.len);
	for (size_t i = 0; i < names->names.len; i++) {
		struct record record = fact_record(KIND_VTABLE, *list[i]);

		import_emit(import, &record);
	}
	free(list);
}

struct span
read_binary_id(struct cursor *c, bool padded)
{
	uint64_t size = cur_u64(c);

	if (size == 0)
		(void)cur_fail_as(c, PROBLEM_BINARY_ID_EMPTY,
				  "expected the length of a binary id, found 0");
	c->when_cut = PROBLEM_BINARY_ID_CUT;

	struct span id = cur_span(c, size);

	cur_take(c, padded ? padding8(size) : 0);
	return id;
}

void
import_binary_id(const struct import *import, struct span id)
{
	struct buf digits = {0};

	buf_hex(&digits, id);

	struct record record = fact_record(KIND_BINARY_ID, buf_view(&digits));

	import_emit(import, &record);
	buf_free(&digits);
}
