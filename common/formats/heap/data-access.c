/*
 * Reads and writes the data access profile in an indexed file's heap section. It holds:
 *
 *	the number of strings that records refer to by index, and of cold symbols
 *	a name block with those strings, and then those symbols
 *	the hashes of cold string literals
 *	the records
 */
#include "formats/heap/data-access.h"

#include <inttypes.h>

#include "codec/inflate.h"
#include "formats/shared/name-block.h"
#include "stream/name.h"

typedef ARRAY(struct span) span_list;

/* Reads a block of names. Unlike in a list of functions, an empty name or block is significant. */
static struct span
read_text(struct cursor *c, struct arena *arena)
{
	struct name_block block;
	struct error error = {0};
	struct buf inflated = {0};

	if (read_name_block(c, &block) && block.is_compressed &&
	    !zlib_inflate(&inflated, block.stored, block.size, &error))
		cur_error(c, "%s", error.text);

	const struct span text =
	    arena_span(arena, block.is_compressed ? buf_view(&inflated) : block.stored);

	buf_free(&inflated);
	return text;
}

static bool
read_strings(struct heap *heap, struct cursor *c, uint64_t count, span_list *strings)
{
	const uint64_t size = cur_u64(c);
	struct cursor block = cur_section(c, size, c->section);
	struct span rest = size ? read_text(&block, &heap->arena) : SPAN("");

	cur_take(c, padding8(size));
	for (bool more = size > 0; more && cur_ok(c);) {
		const size_t left = rest.len;
		const struct span raw = span_cut(&rest, NAME_SEPARATOR);

		name_import(&heap->arena, raw, ARRAY_PUSH(*strings), c->error);
		more = raw.len < left;
	}
	if (strings->len != count)
		cur_error(c, "expected %" PRIu64 " strings, found %zu", count, strings->len);
	return cur_ok(c);
}

static struct span
string_at(const span_list *strings, uint64_t index, struct cursor *c)
{
	if (index < strings->len)
		return strings->items[index];
	cur_error(c, "expected the index of one of %zu strings, found %" PRIu64, strings->len,
		  index);
	return SPAN("%");
}

static void
read_datum(struct heap *heap, struct cursor *c, const span_list *strings)
{
	const uint64_t id = cur_u64(c);
	struct heap_datum datum = {.name = cur_u8(c) ? name_of_id(&heap->arena, id)
						     : string_at(strings, id, c)};

	datum.accesses = cur_u64(c);
	datum.location_count = cur_backed(c, cur_u64(c), 12, "locations");
	datum.locations = arena_array(&heap->arena, datum.location_count, sizeof *datum.locations);
	for (size_t i = 0; i < datum.location_count; i++) {
		datum.locations[i].file = string_at(strings, cur_u64(c), c);
		datum.locations[i].line = cur_u32(c);
	}
	*ARRAY_PUSH(heap->data) = datum;
}

bool
data_access_read(struct heap *heap, struct cursor *c)
{
	const uint64_t indexed = cur_u64(c), cold = cur_u64(c);
	span_list strings = {0};

	if (read_strings(heap, c, saturating_add(indexed, cold), &strings)) {
		for (size_t i = (size_t)indexed; i < strings.len; i++)
			*ARRAY_PUSH(heap->cold) = strings.items[i];
		strings.len = (size_t)indexed;
	}
	for (size_t left = cur_backed(c, cur_u64(c), 8, "cold literals"); left; left--)
		*ARRAY_PUSH(heap->cold) = name_of_id(&heap->arena, cur_u64(c));
	for (size_t left = cur_backed(c, cur_u64(c), 25, "records"); left && cur_ok(c); left--)
		read_datum(heap, c, &strings);
	free(strings.items);
	return cur_ok(c);
}

struct indexed_string {
	struct span name;
	uint64_t index;
};

struct string_table {
	struct buf text;
	uint64_t count;
	struct map indexes;
	struct arena arena;
	struct error *error;
};

static uint64_t
append_string(struct string_table *table, struct span name)
{
	if (span_find(name, SPAN("%01")) != SPAN_ABSENT)
		error_set(table->error, "%.*s: a name of data cannot hold the byte 1",
			  SPAN_BRIEF(name));
	if (table->count)
		buf_putc(&table->text, NAME_SEPARATOR);
	name_decode(&table->text, name);
	return table->count++;
}

static uint64_t
index_of(struct string_table *table, struct span name)
{
	struct indexed_string *string = map_get_text(&table->indexes, name);

	if (!string) {
		string = arena_alloc(&table->arena, sizeof *string);
		*string = (struct indexed_string){name, append_string(table, name)};
		map_put_text(&table->indexes, string);
	}
	return string->index;
}

static void
put_datum(struct buf *out, const struct heap_datum *datum, struct string_table *table)
{
	const bool is_literal = name_is_hashed(datum->name);

	buf_le64(out, is_literal ? name_id(datum->name) : index_of(table, datum->name));
	buf_putc(out, (char)is_literal);
	buf_le64(out, datum->accesses);
	buf_le64(out, datum->location_count);
	for (size_t i = 0; i < datum->location_count; i++) {
		buf_le64(out, index_of(table, datum->locations[i].file));
		buf_le32(out, datum->locations[i].line);
	}
}

static void
put_strings(struct buf *file, const struct string_table *table)
{
	buf_le64(file, table->indexes.len);
	buf_le64(file, table->count - table->indexes.len);
	buf_le64(file, 0);

	const size_t start = file->len;

	if (table->count)
		put_name_block(file, buf_view(&table->text));
	store_le64(file->data + start - 8, file->len - start);
	buf_fill(file, 0, padding8(file->len - start));
}

bool
data_access_write(const struct heap *heap, struct buf *file, struct error *error)
{
	struct string_table table = {.error = error};
	struct buf records = {0}, literals = {0};

	for (size_t i = 0; i < heap->data.len; i++)
		put_datum(&records, &heap->data.items[i], &table);
	for (size_t i = 0; i < heap->cold.len; i++) {
		if (name_is_hashed(heap->cold.items[i]))
			buf_le64(&literals, name_id(heap->cold.items[i]));
		else
			append_string(&table, heap->cold.items[i]);
	}
	put_strings(file, &table);
	buf_le64(file, literals.len / 8);
	buf_put(file, buf_view(&literals));
	buf_le64(file, heap->data.len);
	buf_put(file, buf_view(&records));
	buf_free(&records);
	buf_free(&literals);
	buf_free(&table.text);
	map_free(&table.indexes);
	arena_free(&table.arena);
	return !failed(error);
}
