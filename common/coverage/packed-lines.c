#include "coverage/packed-lines.h"

#include "base/cursor.h"
#include "base/sort.h"
#include "coverage/line-record.h"
#include "stream/name.h"

/* Packed lines are a list of these, each followed by its numbers in ULEB128. */
enum packed_item {
	PACKED_LINE, /* the items up to the next line are on this one */
	PACKED_UNCOUNTED,
	PACKED_OUTCOME,
	PACKED_THROW,
	PACKED_ENTRY,
	PACKED_INPUT,
};

struct input_name {
	struct span spelled, raw;
};

struct field_run {
	struct field *items;
	uint32_t len;
};

/* Takes the fields of one tag from the start of a record's fields, which are sorted by tag. */
static struct field_run
take_fields(struct field_run *rest, enum tag tag)
{
	struct field_run run = {rest->items, 0};

	while (run.len < rest->len && run.items[run.len].tag == tag)
		run.len++;
	if (run.len)
		*rest = (struct field_run){rest->items + run.len, rest->len - run.len};
	return run;
}

/* An input is packed as its count and the address of its name. */
static void
pack_input(struct line_packer *packer, struct buf *packed, const struct field *field)
{
	struct input_name *name = map_get_text(&packer->input_names, field->text);

	if (!name) {
		name = arena_alloc(&packer->arena, sizeof *name);
		name->spelled = arena_span(&packer->arena, field->text);
		name->raw = name_raw_copy(&packer->arena, field->text);
		map_put_text(&packer->input_names, name);
	}
	buf_uleb(packed, PACKED_INPUT);
	buf_uleb(packed, field->value);
	buf_put(packed, (struct span){(const char *)&name, sizeof(struct input_name *)});
}

/* Either field may be NULL. Entries of one name are summed when they are unpacked. */
static void
pack_entry(struct line_packer *packer, struct buf *packed, const struct field *calls,
	   const struct field *extent)
{
	const struct span name = name_raw(&packer->raw_name, (calls ? calls : extent)->text);
	const uint64_t columns = extent ? extent->place : 0, last_line = extent ? extent->value : 0;

	packer->has_name_columns |= place_major(columns) && last_line;
	buf_uleb(packed, PACKED_ENTRY);
	buf_uleb(packed, calls ? calls->value : 0);
	buf_uleb(packed, place_major(columns));
	buf_uleb(packed, place_minor(columns));
	buf_uleb(packed, MIN(last_line, UINT32_MAX));
	buf_uleb(packed, name.len);
	buf_put(packed, name);
}

static void
pack_outcome(struct buf *packed, enum packed_item item, uint64_t place, uint64_t count)
{
	buf_uleb(packed, item);
	buf_uleb(packed, place_major(place));
	buf_uleb(packed, place_minor(place));
	buf_uleb(packed, count);
}

static int
compare_places(const void *a, const void *b)
{
	const struct field *left = a, *right = b;

	return COMPARE(left->place, right->place);
}

void
line_packer_add(struct line_packer *packer, struct buf *packed, const struct record *record)
{
	struct field_run rest = {record->fields, record->nfields};
	const struct field_run calls = take_fields(&rest, TAG_FN);
	const struct field_run extents = take_fields(&rest, TAG_EXTENT);
	const struct field_run throws = take_fields(&rest, TAG_THROW);
	const struct field_run inputs = take_fields(&rest, TAG_BY);
	uint32_t next = 0;

	buf_uleb(packed, record->type.kind == KIND_LINE ? PACKED_LINE : PACKED_UNCOUNTED);
	buf_uleb(packed, line_record_number(record));
	buf_uleb(packed, record->heat);
	if (throws.len > 1)
		sort_stable(throws.items, throws.len, sizeof *throws.items, compare_places);
	for (uint32_t i = 0; i < record->ncounts; i++) {
		const struct sample *outcome = &record->samples[i];
		const bool is_throw =
		    throws.len && bsearch(&(struct field){.place = outcome->place}, throws.items,
					  throws.len, sizeof *throws.items, compare_places);

		pack_outcome(packed, is_throw ? PACKED_THROW : PACKED_OUTCOME, outcome->place,
			     outcome->count);
	}
	/* The extents are mostly in the order of the fn fields, which saves packing names twice. */
	for (uint32_t i = 0; i < calls.len; i++) {
		const bool is_next =
		    next < extents.len && span_equal(extents.items[next].text, calls.items[i].text);

		pack_entry(packer, packed, &calls.items[i],
			   is_next ? &extents.items[next++] : NULL);
	}
	for (; next < extents.len; next++)
		pack_entry(packer, packed, NULL, &extents.items[next]);
	for (uint32_t i = 0; i < inputs.len; i++)
		pack_input(packer, packed, &inputs.items[i]);
}

void
line_packer_free(struct line_packer *packer)
{
	map_free(&packer->input_names);
	buf_free(&packer->raw_name);
	arena_free(&packer->arena);
}

static void
unpack_outcome(struct cursor *packed, struct cov_outcome *outcome, uint32_t line, bool is_throw)
{
	*outcome = (struct cov_outcome){.line = line, .is_throw = is_throw};
	outcome->column = (uint32_t)cur_uleb(packed);
	outcome->index = (uint32_t)cur_uleb(packed);
	outcome->count = cur_uleb(packed);
}

static void
unpack_entry(struct cursor *packed, struct cov_entry *entry, uint32_t line)
{
	*entry = (struct cov_entry){.line = line, .count = cur_uleb(packed)};
	entry->name_column = (uint32_t)cur_uleb(packed);
	entry->body_column = (uint32_t)cur_uleb(packed);
	entry->last_line = (uint32_t)cur_uleb(packed);
	entry->name = cur_span(packed, cur_uleb(packed));
}

static void
unpack_input(struct cursor *packed, struct cov_entry *input, uint32_t line)
{
	const uint64_t count = cur_uleb(packed);
	const struct span address = cur_span(packed, sizeof(struct input_name *));
	const struct input_name *name;

	memcpy(&name, address.ptr, sizeof(struct input_name *));
	*input = (struct cov_entry){.line = line, .count = count, .name = name->raw};
}

void
cov_lines_add_packed(struct cov_lines *lines, struct span bytes)
{
	struct error never_set = {0};
	struct cursor cursor = cur_over(bytes, "packed lines", &never_set), *packed = &cursor;

	for (uint32_t number = 0; cur_left(packed);) {
		const enum packed_item item = (enum packed_item)cur_uleb(packed);

		switch (item) {
		case PACKED_LINE:
			number = (uint32_t)cur_uleb(packed);
			*ARRAY_PUSH(lines->lines) =
			    (struct cov_line){.number = number, .count = cur_uleb(packed)};
			break;
		case PACKED_UNCOUNTED:
			number = (uint32_t)cur_uleb(packed);
			cur_uleb(packed);
			break;
		case PACKED_OUTCOME:
		case PACKED_THROW:
			unpack_outcome(packed, ARRAY_PUSH(lines->outcomes), number,
				       item == PACKED_THROW);
			break;
		case PACKED_ENTRY:
			unpack_entry(packed, ARRAY_PUSH(lines->entries), number);
			break;
		case PACKED_INPUT:
			unpack_input(packed, ARRAY_PUSH(lines->inputs), number);
			break;
		}
	}
}
