/* Reads and writes LLVM's on-disk hash table; disk-table.h describes it. */
#include "formats/shared/disk-table.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/turns.h"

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
	table->items_left =
	    cur_backed(&table->payload, table->items_left, DISK_ITEM_HEADER, "records");
	return cur_ok(file);
}

void
disk_table_check_end(const struct disk_table *table)
{
	const struct cursor *c = &table->payload;

	/* Without this check, a damaged item count would pass for a shorter profile. */
	if (cur_left(c) >= DISK_ITEM_HEADER)
		cur_error(c, "expected the end of the records, found %zu more bytes", cur_left(c));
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
put_item(struct buf *file, const struct disk_items *items, size_t item, uint64_t hash)
{
	const size_t header = file->len;

	buf_extend(file, DISK_ITEM_HEADER);

	const size_t key_size = items->write(items->context, item, file);

	store_le64(file->data + header, hash);
	store_le64(file->data + header + 8, key_size);
	store_le64(file->data + header + 16, file->len - header - DISK_ITEM_HEADER - key_size);
}

/*
 * Fills order with the items, chain by chain. The chains may come in any order, so they follow the
 * order of their first items, which reads the caller's memory almost sequentially. Links in heads
 * and next count from 1, and 0 ends a chain.
 */
static void
order_items(const struct disk_items *items, size_t buckets, uint32_t *order)
{
	const uint64_t *hashes = items->hashes;
	uint32_t *heads = xcalloc(buckets + items->count, sizeof *heads), *next = heads + buckets;

	for (size_t i = items->count; i > 0; i--) {
		uint32_t *head = &heads[hashes[i - 1] & (buckets - 1)];

		next[i - 1] = *head;
		*head = (uint32_t)i;
	}
	for (size_t first = 0; first < items->count; first++)
		if (heads[hashes[first] & (buckets - 1)] == first + 1)
			for (size_t link = first + 1; link; link = next[link - 1])
				*order++ = (uint32_t)(link - 1);
	free(heads);
}

/* Writes the chain that starts at order[at], and returns its length. */
static size_t
put_chain(struct buf *file, const struct disk_items *items, const uint32_t *order, size_t at,
	  uint64_t mask)
{
	const uint64_t bucket = items->hashes[order[at]] & mask;
	const size_t start = file->len;
	size_t end = at;

	buf_extend(file, 2);
	for (; end < items->count && (items->hashes[order[end]] & mask) == bucket; end++) {
		if (items->look_ahead && end + FAR_AHEAD < items->count)
			items->look_ahead(items->context, order[end + LOOK_AHEAD],
					  order[end + FAR_AHEAD]);
		put_item(file, items, order[end], items->hashes[order[end]]);
	}
	store_le16(file->data + start, (uint16_t)(end - at));
	return end - at;
}

enum { ITEMS_PER_PART = 2048 };

/* Threads each encode a part of the chains, and append their parts in turn. */
struct table_writer {
	struct buf *file;
	const struct disk_items *items;
	uint32_t *order;
	uint64_t mask;
	char *offsets;
	struct buf *parts; /* one for each thread */
	struct error *error;
};

static uint64_t
bucket_at(const struct table_writer *w, size_t at)
{
	return w->items->hashes[w->order[at]] & w->mask;
}

/* Returns where the first chain of a part starts in the order. */
static size_t
start_of_part(const struct table_writer *w, size_t part)
{
	size_t at = MIN(part * ITEMS_PER_PART, w->items->count);

	while (at && at < w->items->count && bucket_at(w, at) == bucket_at(w, at - 1))
		at++;
	return at;
}

static uint64_t
end_of_file(const struct table_writer *w)
{
	return (w->items->out ? w->items->out->sent : 0) + w->file->len;
}

static void
put_part(void *context, struct turn *turn)
{
	const struct table_writer *w = context;
	const size_t end = start_of_part(w, turn->number + 1);
	struct buf part = w->parts[turn->thread];
	struct {
		uint64_t bucket;
		size_t start;
	} chains[ITEMS_PER_PART];
	size_t nchains = 0, longest = 0;

	part.len = 0;
	for (size_t at = start_of_part(w, turn->number), length; at < end; at += length) {
		chains[nchains].bucket = bucket_at(w, at);
		chains[nchains++].start = part.len;
		length = put_chain(&part, w->items, w->order, at, w->mask);
		longest = MAX(longest, length);
	}
	w->parts[turn->thread] = part;
	turn_await(turn);
	if (longest > UINT16_MAX)
		error_set(w->error, "more than 65535 names have hashes that end alike");

	const uint64_t origin = end_of_file(w);

	if (w->items->out)
		output_write(w->items->out, buf_view(&part));
	else
		buf_put(w->file, buf_view(&part));
	turn_pass(turn);
	for (size_t i = 0; i < nchains; i++)
		store_le64(w->offsets + chains[i].bucket * 8, origin + chains[i].start);
}

bool
disk_table_write(struct buf *file, const struct disk_items *items, uint64_t *index_offset,
		 struct error *error)
{
	const size_t count = items->count;

	if (count >= UINT32_MAX)
		return fail(error, "more records than a file's table can hold");

	const size_t buckets = count <= 2 ? 1 : (size_t)2 << highest_bit(count + count / 3);
	const unsigned threads = MAX(items->threads, 1);
	struct table_writer w = {.file = file,
				 .items = items,
				 .order = xmalloc_array(count, sizeof *w.order),
				 .mask = buckets - 1,
				 .offsets = xcalloc(buckets, 8),
				 .parts = xcalloc(threads, sizeof *w.parts),
				 .error = error};

	order_items(items, buckets, w.order);
	run_in_turns((count + ITEMS_PER_PART - 1) / ITEMS_PER_PART, threads, put_part, &w);
	buf_fill(file, 0, padding8(end_of_file(&w)));
	*index_offset = end_of_file(&w);
	buf_le64(file, buckets);
	buf_le64(file, count);
	buf_put(file, (struct span){w.offsets, buckets * 8});
	for (unsigned i = 0; i < threads; i++)
		buf_free(&w.parts[i]);
	free(w.parts);
	free(w.offsets);
	free(w.order);
	return !failed(error);
}
