/*
 * prof-fmt -t json for instrumentation and heap profiles: an array with an object for each record.
 * The code follows the stream's schema, so the objects hold every field, under the same tags.
 */
#include <inttypes.h>

#include "codec/escape.h"
#include "formats/heap/memprof.h"
#include "formats/shared/format.h"
#include "report/labels.h"
#include "stream/path.h"

struct json {
	struct buf *out;
	struct labels labels;
};

/* Appends the comma before a member or an element, unless it is the first. */
static void
separate(struct buf *out)
{
	if (!strchr("[{", out->data[out->len - 1]))
		buf_putc(out, ',');
}

static void
put_member(struct buf *out, struct span name)
{
	separate(out);
	buf_json_string(out, name);
	buf_putc(out, ':');
}

static void
put_number(struct buf *out, struct span name, uint64_t number)
{
	put_member(out, name);
	buf_decimal(out, number);
}

static void
put_name(struct json *json, struct span name)
{
	buf_json_string(json->out, label_of(&json->labels, name)->text);
}

static void
put_names(struct json *json, struct span names)
{
	buf_putc(json->out, '[');
	while (names.len && !span_is(names, "-")) {
		separate(json->out);
		put_name(json, span_cut(&names, ','));
	}
	buf_putc(json->out, ']');
}

static void
put_text(struct json *json, enum text_form form, struct span text)
{
	if (form == TEXT_NAME)
		put_name(json, text);
	else if (form == TEXT_NAMES)
		put_names(json, text);
	else
		buf_json_string(json->out, labels_show(&json->labels, text));
}

static void
put_stack(struct json *json, struct span key)
{
	buf_putc(json->out, '[');
	for (struct step step; path_next(&key, &step);) {
		separate(json->out);
		buf_puts(json->out, "{\"name\":");
		put_name(json, step.name);
		put_number(json->out, SPAN("line"), place_major(step.place));
		put_number(json->out, SPAN("column"), place_minor(step.place));
		buf_puts(json->out, step.mark == '~' ? ",\"inline\":true}" : ",\"inline\":false}");
	}
	buf_putc(json->out, ']');
}

static void
put_key(struct json *json, const struct record *record)
{
	switch (schema_of(record->type)->key) {
	case TEXT_NONE:
		break;
	case TEXT_HASH: /* a string, since many JSON readers round 64-bit numbers */
		buf_puts(json->out, ",\"hash\":\"h");
		buf_hex16(json->out, record->hash);
		buf_putc(json->out, '"');
		break;
	case TEXT_PATH:
		put_member(json->out, SPAN("stack"));
		put_stack(json, record->key);
		break;
	case TEXT_NAMES:
		put_member(json->out, SPAN("key"));
		put_names(json, record->key);
		break;
	case TEXT_LINE:
		put_member(json->out, SPAN("line"));
		buf_put(json->out, record->key);
		break;
	case TEXT_TYPE:
		buf_printf(json->out, ",\"key\":\"%s\"", type_name(record->described).text);
		break;
	case TEXT_NAME:
	case TEXT_HASHES:
	case TEXT_SIZE:
	case TEXT_HEX:
	case TEXT_WORD:
	case TEXT_OFFSET:
	case TEXT_OFFSET_PAIR:
	case TEXT_STACK:
		put_member(json->out, SPAN("key"));
		put_text(json, schema_of(record->type)->key, record->key);
	}
}

static void
put_placed(struct json *json, const struct field *field)
{
	const struct tag_schema *schema = &tag_schemas[field->tag];

	if (field->tag == TAG_EXTENT || field->tag == TAG_EXTENTS)
		buf_printf(json->out, "{\"columns\":[%" PRIu32 ",%" PRIu32 "],\"last\":%" PRIu64,
			   place_major(field->place), place_minor(field->place), field->value);
	else if (field->tag == TAG_CONDITION)
		buf_printf(json->out, "{\"place\":[%" PRIu32 ",%" PRIu32 "],\"count\":%" PRIu64,
			   place_major(field->place), place_minor(field->place), field->value);
	else if (schema->has_value)
		buf_printf(json->out, "{\"site\":%" PRIu32 ",\"count\":%" PRIu64,
			   place_major(field->place), field->value);
	else
		buf_printf(json->out, "{\"place\":[%" PRIu32 ",%" PRIu32 "]",
			   place_major(field->place), place_minor(field->place));
	if (schema->text == TEXT_SIZE) {
		put_number(json->out, field->tag == TAG_CONDITION ? SPAN("function") : SPAN("size"),
			   field->size);
	} else if (schema->text != TEXT_NONE) {
		put_member(json->out, field->tag == TAG_VECTOR ? SPAN("values") : SPAN("name"));
		put_text(json, schema->text, field->text);
	}
	buf_putc(json->out, '}');
}

static void
put_entry(struct json *json, const struct field *field)
{
	buf_printf(json->out, "{\"count\":%" PRIu64 ",\"name\":", field->value);
	put_name(json, field->text);
	buf_putc(json->out, '}');
}

static void
put_value(struct json *json, const struct field *field)
{
	const struct tag_schema *schema = &tag_schemas[field->tag];

	if (schema->has_place)
		put_placed(json, field);
	else if (field->tag == TAG_FN)
		put_entry(json, field);
	else if (schema->words)
		buf_json_string(json->out, span_of(schema->words[field->value - 1]));
	else if (schema->has_value)
		buf_decimal(json->out, field->value);
	else
		put_text(json, schema->text, field->text);
}

/* Appends a record's fields. A tag that may repeat is always an array, even if it occurs once. */
static void
put_fields(struct json *json, const struct field *field, const struct field *end)
{
	while (field < end) {
		const enum tag tag = field->tag;
		const struct tag_schema *schema = &tag_schemas[tag];
		const bool repeats =
		    schema->has_place || (schema->text != TEXT_NONE && schema->shape == SHAPE_NONE);

		put_member(json->out, schema->name);
		if (!repeats) {
			put_value(json, field++);
			continue;
		}
		buf_putc(json->out, '[');
		for (; field < end && field->tag == tag; field++) {
			separate(json->out);
			put_value(json, field);
		}
		buf_putc(json->out, ']');
	}
}

static void
put_counts(struct buf *out, const struct record *record)
{
	put_number(out, SPAN("heat"), record_heat(record));
	buf_puts(out, ",\"counts\":[");
	for (uint32_t i = 0; i < record->ncounts; i++) {
		separate(out);
		if (record_has_samples(record))
			buf_printf(out,
				   "{\"column\":%" PRIu32 ",\"outcome\":%" PRIu32
				   ",\"count\":%" PRIu64 "}",
				   place_major(record->samples[i].place),
				   place_minor(record->samples[i].place), record->samples[i].count);
		else
			buf_decimal(out, record->counts[i]);
	}
	buf_putc(out, ']');
}

/* Appends the statistics of a heap record again, each under the name that LLVM gives it. */
static void
put_block(struct buf *out, const struct record *record)
{
	buf_puts(out, ",\"block\":{");
	for (const struct block_field *f = block_fields; f < block_fields + BLOCK_FULL; f++)
		if (f->number < record->ncounts)
			put_number(out, span_of(f->name), record->counts[f->number]);
	buf_putc(out, '}');
}

static void
put_record(struct json *json, const struct record *record)
{
	buf_printf(json->out, "{\"type\":\"%s\"", type_name(record->type).text);
	if (!record_is_fact(record)) {
		put_member(json->out, SPAN("name"));
		put_name(json, record->name);
	}
	put_key(json, record);
	if (!record_is_fact(record))
		put_counts(json->out, record);
	if (record->type.kind == KIND_HEAP)
		put_block(json->out, record);
	if (record->nfields)
		put_fields(json, record->fields, record->fields + record->nfields);
	buf_putc(json->out, '}');
}

static bool
belongs(const struct record *record, enum family family)
{
	enum family own =
	    schema_of(record->type.kind == KIND_FORMAT ? record->described : record->type)->family;

	return own == family || own == FAMILY_NONE;
}

static bool
json_write(struct profile *profile, const struct write_options *options, struct output *out,
	   struct error *error)
{
	struct json json = {.out = &out->buf};
	bool ok = labels_prepare(&json.labels, profile, chosen_demangler(&options->report), error);
	const char *before = "\n";

	buf_putc(json.out, '[');
	for (size_t i = 0; ok && i < profile->records.len; i++) {
		if (!belongs(profile->records.items[i], options->family))
			continue;
		buf_puts(json.out, before);
		put_record(&json, profile->records.items[i]);
		output_drain(out);
		before = ",\n";
	}
	buf_puts(json.out, "\n]\n");
	labels_free(&json.labels);
	return ok;
}

const struct format format_report_json = {
    .name = "json",
    .families = ANY_FAMILY & ~(FAMILY_BIT(FAMILY_SAMPLE) | FAMILY_BIT(FAMILY_GCOV)),
    .write = json_write,
    .options = "demangle demangler",
};
