#include "formats/disk-table.h"

#include <inttypes.h>

#include "base/alloc.h"

enum { ITEM_HEADER = 24 };

bool
disk_table_read_index(struct disk_table *table, struct cursor *index)
{
	const uint64_t buckets = cur_u64(index), items = cur_u64(index);

	if (buckets == 0 || buckets & (buckets - 1))
		return cur_fail(index, "expected a power of two of buckets, found %" PRIu64,
				buckets);
	table->buckets = cur_span(index, saturating_mul(buckets, 8));
	table->items_left = cur_ok(index) ? items : 0;
	return cur_ok(index);
}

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
	if (!disk_table_read_index(table, file))
		return false;
	table->items_left = cur_backed(&table->payload, table->items_left, ITEM_HEADER, "records");
	return cur_ok(file);
}

uint64_t
disk_table_next_size(const struct disk_table *table)
{
	const struct cursor *c = &table->payload;
	const size_t header = ITEM_HEADER + (table->left_in_chain ? 0 : 2);

	if (cur_left(c) < header)
		return header;

	const uint8_t *sizes = c->base + c->pos + header - 16;

	return saturating_add(header, saturating_add(load_le64(sizes), load_le64(sizes + 8)));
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
	/* Each item says where the next is, so the processor cannot look ahead by itself. */
	for (size_t ahead = 1024; ahead < 1280; ahead += 64)
		PREFETCH(c->base + MIN(c->pos + ahead, c->len));
	table->items_left--;
	table->left_in_chain--;
	item->hash = cur_u64(c);

	uint64_t key_size = cur_u64(c), data_size = cur_u64(c);

	item->key = cur_span(c, key_size);
	item->data = cur_section(c, data_size, c->section);
	return cur_ok(c);
}

bool
disk_table_find(const struct disk_table *table, uint64_t hash, struct disk_item *item)
{
	enum { LONGEST_CHAIN = 32 };
	struct error ignored;
	struct disk_table chain = {.payload = table->payload, .items_left = LONGEST_CHAIN};

	if (table->buckets.len == 0)
		return false;

	const uint64_t offset =
	    load_le64(table->buckets.ptr + (hash * 8 & (table->buckets.len - 1)));

	error_clear(&ignored);
	chain.payload.error = &ignored;
	if (!cur_seek(&chain.payload, offset - chain.payload.origin))
		return false;
	while (chain.items_left && disk_table_next(&chain, item)) {
		if (item->hash == hash)
			return true;
		if (chain.left_in_chain == 0)
			break;
	}
	return false;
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

/* Links the items of each bucket, in rising order. Links count from 1, and 0 ends a chain. */
static void
link_chains(const uint64_t *hashes, size_t count, size_t buckets, size_t *heads, size_t *next)
{
	for (size_t i = count; i > 0; i--) {
		size_t *head = &heads[hashes[i - 1] & (buckets - 1)];

		if (i > LOOK_AHEAD)
			PREFETCH(&heads[hashes[i - LOOK_AHEAD] & (buckets - 1)]);

		next[i - 1] = *head;
		*head = i;
	}
}

/* Chains may come in any order. That of their first items reads the caller's memory in sequence. */
bool
disk_table_write(struct buf *file, const uint64_t *hashes, size_t count,
		 disk_item_writer *write_item, void *context, uint64_t *index_offset,
		 struct error *error)
{
	const size_t buckets = count <= 2 ? 1 : (size_t)2 << highest_bit(count + count / 3);
	size_t *heads = xcalloc(buckets + count, sizeof *heads), *next = heads + buckets;
	char *offsets = xcalloc(buckets, 8);

	link_chains(hashes, count, buckets, heads, next);
	for (size_t first = 0; first < count; first++) {
		const size_t bucket = (size_t)hashes[first] & (buckets - 1), start = file->len;
		size_t length = 0;

		if (first + LOOK_AHEAD < count) {
			PREFETCH(&heads[hashes[first + LOOK_AHEAD] & (buckets - 1)]);
			PREFETCH(offsets + (hashes[first + LOOK_AHEAD] & (buckets - 1)) * 8);
		}
		if (heads[bucket] != first + 1)
			continue;
		store_le64(offsets + bucket * 8, start);
		buf_extend(file, 2);
		for (size_t link = first + 1; link; link = next[link - 1], length++)
			put_item(file, hashes[link - 1], link - 1, write_item, context);
		store_le16(file->data + start, (uint16_t)length);
		if (length > UINT16_MAX)
			error_set(error, "more than 65535 names have hashes that end alike");
	}
	buf_fill(file, 0, padding8(file->len));
	*index_offset = file->len;
	buf_le64(file, buckets);
	buf_le64(file, count);
	buf_put(file, (struct span){offsets, buckets * 8});
	free(offsets);
	free(heads);
	return !failed(error);
}
