#include "stream/print.h"

#include "stream/path.h"

/*
 * Prints records as lines. Each function reserves room for its longest possible output once, and
 * then writes through a plain pointer, which saves a bounds check for each byte.
 */

static char *
print_span(char *to, struct span text)
{
	if (text.len)
		memcpy(to, text.ptr, text.len);
	return to + text.len;
}

void
record_print_identity(struct buf *out, const struct record *record)
{
	char *to = buf_reserve(out, record->name.len + record->key.len + (size_t)2 * TYPE_MAX + 2);

	to = print_span(to, record->name);
	*to++ = '\t';
	to = type_print(to, record->type);
	*to++ = '\t';
	switch (schema_of(record->type)->key) {
	case TEXT_HASH:
		*to++ = 'h';
		to = print_hex16(to, record->hash);
		break;
	case TEXT_TYPE:
		to = type_print(to, record->described);
		break;
	case TEXT_NONE:
	case TEXT_NAME:
	case TEXT_NAMES:
	case TEXT_PATH:
	case TEXT_HASHES:
	case TEXT_SIZE:
	case TEXT_LINE:
	case TEXT_HEX:
	case TEXT_WORD:
	case TEXT_OFFSET:
	case TEXT_OFFSET_PAIR:
	case TEXT_STACK:
		to = print_span(to, record->key);
		break;
	}
	buf_commit(out, to);
}

/*
 * Prints count zeros, four at a time, because most functions of a large program never run. It may
 * write up to 8 bytes past the end that it returns.
 */
static char *
print_zeros(char *to, uint32_t count)
{
	for (size_t at = 0; at < count * (size_t)2; at += 8)
		store_le64(to + at, FOUR_ZEROS);
	return to + count * (size_t)2;
}

static void
print_counts(struct buf *out, const struct record *record)
{
	const uint32_t count = record->ncounts;
	const uint64_t heat = record_heat(record);
	const size_t widest = DECIMAL_MAX + 1 + (record_has_samples(record) ? PLACE_MAX + 1 : 0);
	char *to = buf_reserve(out, (count + (size_t)2) * widest);

	*to++ = '\t';
	to = print_decimal(to, heat);
	*to++ = '\t';
	if (count == 0) {
		*to++ = '-';
	} else if (record_has_samples(record)) {
		for (const struct sample *s = record->samples, *end = s + count; s < end; s++) {
			to = print_place(to, s->place);
			if (place_minor(s->place) == 0 && record_is_coverage(record))
				to = print_span(to, SPAN(".0")); /* an outcome is always written */
			*to++ = ':';
			to = print_decimal(to, s->count);
			*to++ = ',';
		}
	} else if (heat == 0 && record_has_counters(record)) {
		to = print_zeros(to, count);
	} else {
		for (const uint64_t *c = record->counts, *end = c + count; c < end; c++) {
			to = print_decimal(to, *c);
			*to++ = ',';
		}
	}
	buf_commit(out, to - (count > 0));
}

static void
print_field(struct buf *out, const struct field *field)
{
	const struct tag_schema *schema = &tag_schemas[field->tag];
	char *to =
	    buf_reserve(out, schema->name.len + field->text.len + (size_t)4 * (PLACE_MAX + 1));

	if (schema->zero_is_absent && field->value == 0)
		return;
	*to++ = '\t';
	if (field->tag == TAG_USER) {
		buf_commit(out, print_span(to, field->text));
		return;
	}
	to = print_span(to, schema->name);
	if (schema->has_place) {
		*to++ = ':';
		to = print_place(to, field->place);
	}
	if (schema->has_value) {
		*to++ = ':';
		to = schema->words ? print_span(to, span_of(schema->words[field->value - 1]))
				   : print_decimal(to, field->value);
	}
	if (schema->text != TEXT_NONE) {
		*to++ = ':';
		to = schema->text == TEXT_SIZE ? print_decimal(to, field->size)
					       : print_span(to, field->text);
	}
	buf_commit(out, to);
}

void
record_print(struct buf *out, const struct record *record)
{
	if (record->type.kind == KIND_COMMENT)
		buf_put(out, record->key);
	else
		record_print_identity(out, record);
	if (schema_of(record->type)->counts != COUNTS_NONE)
		print_counts(out, record);
	for (uint32_t i = 0; i < record->nfields; i++)
		print_field(out, &record->fields[i]);
	buf_putc(out, '\n');
}
