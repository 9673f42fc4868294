#include "coverage/packed-lines.h"

#include "coverage/line-record.h"
#include "stream/name.h"

/* Packed lines are a list of these, each followed by two numbers in ULEB128. */
enum packed_item {
	PACKED_LINE, /* the items up to the next line are on this one */
	PACKED_UNCOUNTED,
	PACKED_COLUMN, /* of the outcomes that follow */
	PACKED_OUTCOME,
	PACKED_THROW,
	PACKED_EXTENT, /* of the entries that follow */
	PACKED_ENTRY,
	PACKED_INPUT,
	PACKED_FIELD,	  /* the tag and the place of the next condition or text */
	PACKED_CONDITION, /* its count and its function */
	PACKED_TEXT,
};

enum { ITEM_MAX = 1 + 2 * 10 }; /* bytes of an item and two numbers */

struct input_name {
	struct span spelled, raw;
};

struct field_run {
	const struct field *items;
	uint32_t len;
};

static ALWAYS_INLINE char *
pack_number(char *to, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*to++ = (char)(number | 0x80);
	*to = (char)number;
	return to + 1;
}

static ALWAYS_INLINE void
pack(struct buf *packed, enum packed_item item, uint64_t first, uint64_t second)
{
	char *to = buf_reserve(packed, ITEM_MAX);

	*to = (char)item;
	buf_commit(packed, pack_number(pack_number(to + 1, first), second));
}

/* The bytes are this module's own, so they need no checks. */
static ALWAYS_INLINE uint64_t
unpack_number(const uint8_t **at)
{
	uint64_t number = **at & 0x7f;

	for (unsigned shift = 7; *(*at)++ >= 0x80; shift += 7)
		number |= (uint64_t)(**at & 0x7f) << shift;
	return number;
}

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

/* The names of inputs repeat on many lines, so each is kept once, and packed as its address. */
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
	pack(packed, PACKED_INPUT, field->value, (uintptr_t)name);
}

/* Entries of one name are summed when they are unpacked. */
static void
pack_entry(struct line_packer *packer, struct buf *packed, struct span spelled, uint64_t count)
{
	const struct span name = name_raw(&packer->raw_name, spelled);

	packer->has_escapes |= name.ptr != spelled.ptr;
	pack(packed, PACKED_ENTRY, count, name.len);
	buf_put(packed, name);
}

/*
 * Makes one extent of a line's extents fields, of which a sum may have several. If they give two
 * columns for the name, or for the body, it is not known which function has which, so none is kept.
 */
static struct field
shared_extent(struct field_run shared)
{
	uint32_t names = 0, bodies = 0, name_column = 0, body_column = 0;
	uint64_t last_line = 0;

	for (uint32_t i = 0; i < shared.len; i++) {
		const struct field *field = &shared.items[i];

		names += place_major(field->place) != 0;
		bodies += place_minor(field->place) != 0;
		name_column |= place_major(field->place);
		body_column |= place_minor(field->place);
		last_line = MAX(last_line, field->value);
	}
	return (struct field){
	    .place = place_of(names == 1 ? name_column : 0, bodies == 1 ? body_column : 0),
	    .value = last_line};
}

/* Takes the fields that describe functions. */
static void
pack_entries(struct line_packer *packer, struct buf *packed, struct field_run *rest)
{
	static const struct field unknown;
	const struct field_run calls = take_fields(rest, TAG_FN),
			       own = take_fields(rest, TAG_EXTENT);
	const struct field shared = shared_extent(take_fields(rest, TAG_EXTENTS));
	struct map with_own = {0};
	const struct field *current = NULL;
	uint32_t next = 0;

	for (uint32_t i = 0; (shared.place || shared.value) && i < own.len; i++)
		map_set_id(&with_own, hash_span(0, own.items[i].text), packer);
	for (uint32_t i = 0; i < calls.len; i++) {
		const struct span name = calls.items[i].text;
		const struct field *extent = &shared;

		/* Extents mostly follow the order of the fn fields. */
		if (next < own.len && span_equal(own.items[next].text, name))
			extent = &own.items[next++];
		else if (with_own.len && map_get_id(&with_own, hash_span(0, name)))
			extent = &unknown;
		if (extent != current)
			pack(packed, PACKED_EXTENT, extent->place, extent->value);
		current = extent;
		pack_entry(packer, packed, name, calls.items[i].value);
	}
	for (; next < own.len; next++) {
		pack(packed, PACKED_EXTENT, own.items[next].place, own.items[next].value);
		pack_entry(packer, packed, own.items[next].text, 0);
	}
	map_free(&with_own);
}

/* The throw fields are in the order of the outcomes. */
static void
pack_outcomes(struct buf *packed, const struct record *record, struct field_run throws)
{
	for (uint32_t i = 0, next = 0; i < record->ncounts; i++) {
		const uint64_t place = record->samples[i].place;

		while (next < throws.len && throws.items[next].place < place)
			next++;

		const bool is_throw = next < throws.len && throws.items[next].place == place;

		if (!i || place_major(place) != place_major(record->samples[i - 1].place))
			pack(packed, PACKED_COLUMN, place_major(place), 0);
		pack(packed, is_throw ? PACKED_THROW : PACKED_OUTCOME, place_minor(place),
		     record->samples[i].count);
	}
}

static void
pack_condition(struct buf *packed, const struct field *field)
{
	pack(packed, PACKED_FIELD, field->tag, field->place);
	if (field->tag == TAG_CONDITION) {
		pack(packed, PACKED_CONDITION, field->value, field->size);
	} else {
		pack(packed, PACKED_TEXT, 0, field->text.len);
		buf_put(packed, field->text);
	}
}

void
line_packer_add(struct line_packer *packer, struct buf *packed, const struct record *record)
{
	pack(packed, record->type.kind == KIND_LINE ? PACKED_LINE : PACKED_UNCOUNTED,
	     line_record_number(record), record->heat);
	if (!record->nfields && !record->ncounts)
		return;

	struct field_run rest = {record->fields, record->nfields};

	if (rest.len && rest.items->tag < TAG_THROW)
		pack_entries(packer, packed, &rest);
	pack_outcomes(packed, record, take_fields(&rest, TAG_THROW));
	for (uint32_t i = 0; i < rest.len; i++)
		if (rest.items[i].tag == TAG_BY)
			pack_input(packer, packed, &rest.items[i]);
		else if (tag_is_of_conditions(rest.items[i].tag))
			pack_condition(packed, &rest.items[i]);
}

void
line_packer_free(struct line_packer *packer)
{
	map_free(&packer->input_names);
	buf_free(&packer->raw_name);
	arena_free(&packer->arena);
}

static struct span
input_name_at(uint64_t address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): pack_input made the number of a pointer */
	return ((const struct input_name *)(uintptr_t)address)->raw;
}

void
cov_lines_add_packed(struct cov_lines *lines, struct span bytes)
{
	const uint8_t *at = span_bytes(bytes), *end = span_bytes(span_after(bytes, bytes.len));
	struct cov_entry entry = {0};
	struct cov_field field = {0};
	uint32_t line = 0, column = 0;

	while (at != end) {
		const enum packed_item item = (enum packed_item) * at++;
		const uint64_t first = unpack_number(&at), second = unpack_number(&at);

		switch (item) {
		case PACKED_LINE:
			line = (uint32_t)first;
			*ARRAY_PUSH(lines->lines) =
			    (struct cov_line){.number = line, .count = second};
			break;
		case PACKED_UNCOUNTED:
			line = (uint32_t)first;
			break;
		case PACKED_COLUMN:
			column = (uint32_t)first;
			break;
		case PACKED_OUTCOME:
		case PACKED_THROW:
			*ARRAY_PUSH(lines->outcomes) = (struct cov_outcome){
			    line, column, (uint32_t)first, item == PACKED_THROW, second};
			break;
		case PACKED_EXTENT:
			entry = (struct cov_entry){line, place_major(first), place_minor(first),
						   .last_line = (uint32_t)MIN(second, UINT32_MAX)};
			break;
		case PACKED_ENTRY:
			entry.count = first;
			entry.name = (struct span){(const char *)at, (size_t)second};
			*ARRAY_PUSH(lines->entries) = entry;
			at += second;
			break;
		case PACKED_INPUT:
			*ARRAY_PUSH(lines->inputs) = (struct cov_entry){
			    .line = line, .count = first, .name = input_name_at(second)};
			break;
		case PACKED_FIELD:
			field = (struct cov_field){line, (enum tag)first, .place = second};
			break;
		case PACKED_CONDITION:
			field.count = first;
			field.function = (uint32_t)second;
			*ARRAY_PUSH(lines->conditions) = field;
			break;
		case PACKED_TEXT:
			field.text = (struct span){(const char *)at, (size_t)second};
			*ARRAY_PUSH(lines->conditions) = field;
			at += second;
			break;
		}
	}
}
