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
gather_text(struct buf *text, struct cursor *c)
{
	buf_reserve(text, likely_size(*c));
	for (struct block block; next_block(c, &block);) {
		struct error cause = {0};
		size_t start = text->len;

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
	}
}

bool
name_list_read(struct name_list *list, struct cursor *c)
{
	struct error cause = {0};

	gather_text(&list->text, c);
	for (struct span rest = buf_view(&list->text), name; rest.len;) {
		struct span raw = span_cut(&rest, NAME_SEPARATOR);

		if (raw.len && name_import(&list->arena, raw, &name, &cause))
			*ARRAY_PUSH(list->names) = name;
	}
	list->ids = xmalloc_array(list->names.len, sizeof *list->ids);
	name_ids(list->names.items, list->names.len, list->ids);
	return failed(&cause) ? cur_fail(c, "%s", cause.text) : cur_ok(c);
}

struct span
name_list_find(struct name_list *list, uint64_t id, size_t guess)
{
	if (guess < list->names.len && list->ids[guess] == id)
		return list->names.items[guess];
	if (list->by_id.len == 0) {
		map_reserve(&list->by_id, list->names.len);
		for (size_t i = 0; i < list->names.len; i++)
			if (!map_get_id(&list->by_id, list->ids[i]))
				map_put_id(&list->by_id, list->ids[i], &list->names.items[i]);
	}

	const struct span *name = map_get_id(&list->by_id, id);

	return name ? *name : SPAN("");
}

size_t
name_list_size(const struct name_list *list)
{
	return list->text.cap + list->arena.size + list->by_id.cap * sizeof(struct map_slot) +
	       list->names.len * (sizeof(struct span) + sizeof *list->ids);
}

void
name_list_free(struct name_list *list)
{
	free(list->names.items);
	free(list->ids);
	buf_free(&list->text);
	arena_free(&list->arena);
	map_free(&list->by_id);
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
