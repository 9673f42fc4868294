/*
 * LLVM's chained hash table on disk, which indexed profiles use for functions and for heap data.
 * The payload is a chain for each bucket that is used: a 16-bit length, then for each item its
 * hash, key size and data size (64 bits each), key and data. The index follows, aligned to 8:
 * the numbers of buckets and items, and each chain's offset in the file.
 */
#ifndef FORMATS_SHARED_DISK_TABLE_H
#define FORMATS_SHARED_DISK_TABLE_H

#include "base/buf.h"
#include "base/cursor.h"
#include "io/output.h"

enum { DISK_ITEM_HEADER = 24 };

struct disk_table {
	struct cursor payload;
	uint64_t items_left;
	uint16_t left_in_chain;
	struct span buckets;
};

struct disk_item {
	uint64_t hash;
	struct span key;
	struct cursor data;
};

/* file is a cursor over the whole file, and is left at the end of the index. */
bool disk_table_open(struct disk_table *table, struct cursor *file, uint64_t payload_offset,
		     uint64_t index_offset, const char *section);

/* For a caller that has only the index: sets buckets and items_left, and nothing else. */
bool disk_table_read_index(struct disk_table *table, struct cursor *index);

/* Returns the size of the next item or, if its header is not all there, the size of that. */
static inline uint64_t
disk_table_next_size(const struct disk_table *table)
{
	const struct cursor *c = &table->payload;
	const size_t header = DISK_ITEM_HEADER + (table->left_in_chain ? 0 : 2);

	if (cur_left(c) < header)
		return header;

	const uint8_t *sizes = c->base + c->pos + header - 16;

	return saturating_add(header, saturating_add(load_le64(sizes), load_le64(sizes + 8)));
}

/* Sets an error if the payload goes on after the last item. */
void disk_table_check_end(const struct disk_table *table);

/* Reads the next item in file order. Returns false at the end, and on an error. */
static inline bool
disk_table_next(struct disk_table *table, struct disk_item *item)
{
	struct cursor *c = &table->payload;

	if (table->items_left == 0) {
		disk_table_check_end(table);
		return false;
	}
	if (table->left_in_chain == 0 && (table->left_in_chain = cur_u16(c)) == 0)
		return cur_fail(c, "expected a chain of records, found an empty one");
	/*
	 * Prefetch, as the processor cannot tell where later items are until it has read this one.
	 */
	for (size_t ahead = 1024; cur_left(c) >= 1280 && ahead < 1280; ahead += CACHE_LINE)
		PREFETCH(c->base + c->pos + ahead);
	table->items_left--;
	table->left_in_chain--;

	const uint8_t *header = cur_take(c, DISK_ITEM_HEADER);

	if (!header)
		return false;
	item->hash = load_le64(header);
	item->key = cur_span(c, load_le64(header + 8));
	item->data = cur_section(c, load_le64(header + 16), c->section);
	return cur_ok(c);
}

/*
 * Looks up a hash in the index. Use only the key of the item: errors in reading its data would go
 * nowhere. Returns false also if the chain is damaged or absurdly long.
 */
bool disk_table_find(const struct disk_table *table, uint64_t hash, struct disk_item *item);

/* The items to be written, and the callbacks that write them. */
struct disk_items {
	const uint64_t *hashes;
	size_t count;
	/* Appends the key of an item and then its data, and returns the size of the key. */
	size_t (*write)(void *context, size_t item, struct buf *file);
	void *context;

	/* If not NULL, this is told of two items that will be written, so that it can prefetch. */
	void (*look_ahead)(void *context, size_t soon, size_t later);
	/* If not NULL, the buffer is this output's, and is sent as it grows. */
	struct output *out;
	unsigned threads; /* that may call write at once; 0 means 1 */
};

/* Appends the payload and the index. file must hold all of the file that has not been sent. */
bool disk_table_write(struct buf *file, const struct disk_items *items, uint64_t *index_offset,
		      struct error *error);

#endif
