#include "formats/disk-table.h"

#include <inttypes.h>

#include "base/alloc.h"

enum { ITEM_HEADER = 24 };

bool
disk_table_open(struct disk_table *table, struct cursor *file, uint64_t payload_offset,
		uint64_t index_offset, const char *section)
{
	struct cursor payload = *file;

	*table = (struct disk_table){.payload = cur_over(SPAN(""), section, file->error)};
	file->section = payload.section = section;
	if (!cur_seek(file, index_offset))
		return false;
	if (index_offset < payload_offset)
		return cur_fail(file,
				"expected the index after the records, which start at %" PRIu64,
				payload_offset);
	cur_seek(&payload, payload_offset);
	table->payload = cur_section(&payload, index_offset - payload_offset, section);

	uint64_t buckets = cur_u64(file), items = cur_u64(file);

	if (buckets == 0 || buckets & (buckets - 1))
		return cur_fail(file, "expected a power of two of buckets, found %" PRIu64,
				buckets);
	cur_take(file, saturating_mul(buckets, 8));
	table->items_left = cur_backed(&table->payload, items, ITEM_HEADER, "records");
	return cur_ok(file);
}

bool
disk_table_next(struct disk_table *table, struct disk_item *item)
{
	struct cursor *c = &table->payload;

	if (table->items_left == 0) {
		/* Else a damaged count of items would pass for a shorter profile. */
		if (cur_left(c) >= ITEM_HEADER)
			cur_error(c, "expected the end of the records, found %zu more bytes",
				  cur_left(c));
		return false;
	}
	if (table->left_in_chain == 0 && (table->left_in_chain = cur_u16(c)) == 0)
		return cur_fail(c, "expected a chain of records, found an empty one");
	table->items_left--;
	table->left_in_chain--;
	item->hash = cur_u64(c);

	uint64_t key_size = cur_u64(c), data_size = cur_u64(c);

	item->key = cur_span(c, key_size);
	item->data = cur_section(c, data_size, c->section);
	return cur_ok(c);
}

static void
put_item(struct buf *file, uint64_t hash, size_t item, disk_item_writer *write_item, void *context)
{
	size_t header = file->len;

	buf_extend(file, ITEM_HEADER);

	size_t key_size = write_item(context, item, file);

	store_le64(file->data + header, hash);
	store_le64(file->data + header + 8, key_size);
	store_le64(file->data + header + 16, file->len - header - ITEM_HEADER - key_size);
}

/* The items in order of their buckets; bucket b ends at ends[b]. */
static size_t *
sort_into_buckets(const uint64_t *hashes, size_t count, size_t buckets, size_t *ends)
{
	size_t *order = xmalloc_array(count, sizeof *order);

	for (size_t i = 0; i < count; i++)
		ends[(hashes[i] & (buckets - 1)) + 1]++;
	for (size_t b = 1; b < buckets; b++)
		ends[b] += ends[b - 1];
	for (size_t i = 0; i < count; i++)
		order[ends[hashes[i] & (buckets - 1)]++] = i;
	return order;
}

bool
disk_table_write(struct buf *file, const uint64_t *hashes, size_t count,
		 disk_item_writer *write_item, void *context, uint64_t *index_offset,
		 struct error *error)
{
	size_t buckets = count <= 2 ? 1 : (size_t)2 << highest_bit(count + count / 3);
	size_t *ends = xcalloc(buckets + 1, sizeof *ends);
	size_t *order = sort_into_buckets(hashes, count, buckets, ends);
	struct buf index = {0};

	buf_reserve(&index, (buckets + 2) * 8);
	buf_le64(&index, buckets);
	buf_le64(&index, count);
	for (size_t b = 0, at = 0; b < buckets; b++) {
		if (ends[b] - at > UINT16_MAX)
			error_set(error, "more than 65535 names have hashes that end alike");
		buf_le64(&index, at < ends[b] ? file->len : 0);
		if (at < ends[b])
			buf_le16(file, (uint16_t)(ends[b] - at));
		for (; at < ends[b]; at++)
			put_item(file, hashes[order[at]], order[at], write_item, context);
	}
	buf_fill(file, 0, padding8(file->len));
	*index_offset = file->len;
	buf_put(file, buf_view(&index));
	buf_free(&index);
	free(order);
	free(ends);
	return !failed(error);
}
