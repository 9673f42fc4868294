#include "coverage/packed-lines.h"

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

enum { ULEB_MAX = 10 };

struct input_name {
	struct span spelled, raw;
};

struct field_run {
	const struct field *items;
	uint32_t len;
};

/* Appends the kind of an item and its numbers. */
#define PACK(packed, ...) \
	pack_numbers(packed, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static ALWAYS_INLINE void
pack_numbers(struct buf *packed, const uint64_t *numbers, size_t count)
{
	char *to = buf_reserve(packed, count * ULEB_MAX);

	for (size_t i = 0; i < count; i++) {
		uint64_t number = numbers[i];

		for (; number >= 0x80; number >>= 7)
			*to++ = (char)(number | 0x80);
		*to++ = (char)number;
	}
	buf_commit(packed, to);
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
	PACK(packed, PACKED_INPUT, field->value);
	buf_put(packed, (struct span){(const char *)&name, sizeof(struct input_name *)});
}

/* Entries of one name are summed when they are unpacked. */
static void
pack_entry(struct line_packer *packer, struct buf *packed, struct span spelled, uint64_t count,
	   const struct field *extent)
{
	const struct span name = name_raw(&packer->raw_name, spelled);

	PACK(packed, PACKED_ENTRY, count, place_major(extent->place), place_minor(extent->place),
	     MIN(extent->value, UINT32_MAX), name.len);
	buf_put(packed, name);
}

/* A sum may have several. If one compiler gave two columns, it is not known whose each is. */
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
	uint32_t next = 0;

	for (uint32_t i = 0; (shared.place || shared.value) && i < own.len; i++)
		map_set_id(&with_own, hash_span(0, own.items[i].text), packer);
	for (uint32_t i = 0; i < calls.len; i++) {
		const struct span name = calls.items[i].text;
		const struct field *extent = &shared;

		/* Extents are mostly in the order of the fn fields, so a name is packed only once.
		 */
		if (next < own.len && span_equal(own.items[next].text, name))
			extent = &own.items[next++];
		else if (with_own.len && map_get_id(&with_own, hash_span(0, name)))
			extent = &unknown;
		pack_entry(packer, packed, name, calls.items[i].value, extent);
	}
	for (; next < own.len; next++)
		pack_entry(packer, packed, own.items[next].text, 0, &own.items[next]);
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

		PACK(packed, is_throw ? PACKED_THROW : PACKED_OUTCOME, place_major(place),
		     place_minor(place), record->samples[i].count);
	}
}

void
line_packer_add(struct line_packer *packer, struct buf *packed, const struct record *record)
{
	PACK(packed, record->type.kind == KIND_LINE ? PACKED_LINE : PACKED_UNCOUNTED,
	     line_record_number(record), record->heat);
	if (!record->nfields && !record->ncounts)
		return;

	struct field_run rest = {record->fields, record->nfields};

	if (rest.len && rest.items->tag < TAG_THROW)
		pack_entries(packer, packed, &rest);
	pack_outcomes(packed, record, take_fields(&rest, TAG_THROW));
	for (uint32_t i = 0; i < rest.len && rest.items[i].tag == TAG_BY; i++)
		pack_input(packer, packed, &rest.items[i]);
}

void
line_packer_free(struct line_packer *packer)
{
	map_free(&packer->input_names);
	buf_free(&packer->raw_name);
	arena_free(&packer->arena);
}

static void
unpack_outcome(const uint8_t **at, struct cov_outcome *outcome, uint32_t line, bool is_throw)
{
	*outcome = (struct cov_outcome){.line = line, .is_throw = is_throw};
	outcome->column = (uint32_t)unpack_number(at);
	outcome->index = (uint32_t)unpack_number(at);
	outcome->count = unpack_number(at);
}

static void
unpack_entry(const uint8_t **at, struct cov_entry *entry, uint32_t line)
{
	*entry = (struct cov_entry){.line = line, .count = unpack_number(at)};
	entry->name_column = (uint32_t)unpack_number(at);
	entry->body_column = (uint32_t)unpack_number(at);
	entry->last_line = (uint32_t)unpack_number(at);
	entry->name.len = (size_t)unpack_number(at);
	entry->name.ptr = (const char *)*at;
	*at += entry->name.len;
}

static void
unpack_input(const uint8_t **at, struct cov_entry *input, uint32_t line)
{
	const uint64_t count = unpack_number(at);
	const struct input_name *name;

	memcpy(&name, *at, sizeof(struct input_name *));
	*at += sizeof(struct input_name *);
	*input = (struct cov_entry){.line = line, .count = count, .name = name->raw};
}

void
cov_lines_add_packed(struct cov_lines *lines, struct span bytes)
{
	const uint8_t *next = span_bytes(bytes), **at = &next;

	for (uint32_t number = 0; next != span_bytes(span_after(bytes, bytes.len));) {
		const enum packed_item item = (enum packed_item)unpack_number(at);

		switch (item) {
		case PACKED_LINE:
			number = (uint32_t)unpack_number(at);
			*ARRAY_PUSH(lines->lines) =
			    (struct cov_line){.number = number, .count = unpack_number(at)};
			break;
		case PACKED_UNCOUNTED:
			number = (uint32_t)unpack_number(at);
			unpack_number(at);
			break;
		case PACKED_OUTCOME:
		case PACKED_THROW:
			unpack_outcome(at, ARRAY_PUSH(lines->outcomes), number,
				       item == PACKED_THROW);
			break;
		case PACKED_ENTRY:
			unpack_entry(at, ARRAY_PUSH(lines->entries), number);
			break;
		case PACKED_INPUT:
			unpack_input(at, ARRAY_PUSH(lines->inputs), number);
			break;
		}
	}
}
