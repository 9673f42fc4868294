#include "formats/instr/sections.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "codec/deflate.h"
#include "codec/inflate.h"
#include "stream/name.h"

#define NAME_SEPARATOR '\1'

struct block {
	uint64_t size;
	struct span stored;
	bool is_compressed;
};

/* Linkers pad between the blocks of object files with zeros. */
static bool
next_block(struct cursor *c, struct block *block)
{
	while (cur_more(c) && c->base[c->pos] == 0)
		c->pos++;
	if (!cur_more(c))
		return false;
	block->size = cur_uleb(c);

	uint64_t compressed_size = cur_uleb(c);

	block->is_compressed = compressed_size != 0;
	block->stored = cur_span(c, compressed_size ? compressed_size : block->size);
	return cur_ok(c);
}

static uint64_t
block_print(const struct block *block)
{
	return hash_span(block->size * 2 + block->is_compressed, block->stored);
}

/* How much room the text is likely to need; reserving it at once saves page faults. */
static size_t
likely_size(struct cursor c)
{
	struct error ignored = {0};
	const uint64_t most = (uint64_t)cur_left(&c) * 16;
	uint64_t size = 0;

	c.error = &ignored;
	for (struct block block; next_block(&c, &block);)
		size = saturating_add(size, saturating_add(block.size, 1));
	return (size_t)MIN(MIN(size, most), LIMIT_INFLATED) + 512;
}

static void
gather_text(struct name_list *list, struct buf *text, struct cursor *c)
{
	if (list->names.len == 0)
		buf_reserve(text, likely_size(*c));
	for (struct block block; next_block(c, &block);) {
		struct error cause = {0};
		const size_t start = text->len;
		const uint64_t print = block_print(&block);

		if (map_get_id(&list->blocks, print))
			continue;

		if (block.size > LIMIT_INFLATED - MIN(start, LIMIT_INFLATED))
			error_set(&cause, "more names than the limit of %" PRIu32 " bytes",
				  LIMIT_INFLATED);
		else if (block.is_compressed)
			zlib_inflate(text, block.stored, block.size, &cause);
		else
			buf_put(text, block.stored);
		if (failed(&cause)) {
			text->len = start;
			c->pos -= block.stored.len;
			cur_error(c, "%s", cause.text);
			return;
		}
		buf_putc(text, NAME_SEPARATOR);
		map_put_id(&list->blocks, print, list);
	}
}

bool
name_list_read(struct name_list *list, struct cursor *c)
{
	const size_t known = list->names.len;
	struct buf text = {0};
	struct error cause = {0};

	if (cur_left(c))
		gather_text(list, &text, c);
	if (text.data)
		*ARRAY_PUSH(list->texts) = buf_view(&text);
	list->text_bytes += text.len;
	for (struct span rest = buf_view(&text), name; rest.len;) {
		struct span raw = span_cut(&rest, NAME_SEPARATOR);

		if (raw.len && name_import(&list->arena, raw, &name, &cause))
			*ARRAY_PUSH(list->names) = name;
	}
	if (list->names.len > known) {
		ARRAY_RESERVE(list->ids, list->names.len);
		name_ids(list->names.items + known, list->names.len - known,
			 list->ids.items + known);
		list->expected = known;
	}
	if (!failed(&cause))
		return cur_ok(c);
	map_free(&list->blocks); /* so that the next to have this block meets the error too */
	return cur_fail(c, "%s", cause.text);
}

/* The index holds positions, as the array of names may move. */
void
name_list_index(struct name_list *list)
{
	map_reserve(&list->by_id, list->names.len);
	for (; list->indexed < list->names.len; list->indexed++)
		map_set_id(&list->by_id, list->ids.items[list->indexed],
			   arena_copy(&list->arena, &list->indexed, sizeof list->indexed));
}

struct span
name_list_find(const struct name_list *list, uint64_t id)
{
	const size_t *position = map_get_id(&list->by_id, id);

	return position ? list->names.items[*position] : SPAN("");
}

struct span
name_list_take(struct name_list *list, uint64_t id)
{
	if (list->expected >= list->names.len || list->ids.items[list->expected] != id) {
		name_list_index(list);

		const size_t *position = map_get_id(&list->by_id, id);

		if (!position)
			return SPAN("");
		list->expected = *position;
	}
	return list->names.items[list->expected++];
}

size_t
name_list_size(const struct name_list *list)
{
	return list->text_bytes + list->arena.size +
	       (list->by_id.cap + list->blocks.cap) * sizeof(struct map_slot) +
	       list->names.len * (sizeof(struct span) + sizeof(uint64_t));
}

void
name_list_free(struct name_list *list)
{
	for (size_t i = 0; i < list->texts.len; i++)
		free((char *)list->texts.items[i].ptr);
	free(list->texts.items);
	free(list->names.items);
	free(list->ids.items);
	arena_free(&list->arena);
	map_free(&list->by_id);
	map_free(&list->blocks);
	*list = (struct name_list){0};
}

void
import_vtable_names(const struct import *import, const struct name_list *list)
{
	for (size_t i = 0; i < list->names.len; i++) {
		struct record record = fact_record(KIND_VTABLE, list->names.items[i]);

		import_put(import, &record);
	}
}

void
put_name_block(struct buf *out, struct span joined)
{
	struct buf compressed = {0};

	zlib_deflate(&compressed, joined);
	buf_uleb(out, joined.len);
	buf_uleb(out, compressed.len);
	buf_put(out, buf_view(&compressed));
	buf_free(&compressed);
}

struct span
read_binary_id(struct cursor *c, bool padded)
{
	uint64_t size = cur_u64(c);

	if (size == 0)
		cur_error(c, "expected the length of a binary id, found 0");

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

	import_put(import, &record);
	buf_free(&digits);
}
