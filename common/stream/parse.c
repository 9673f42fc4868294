/* Parses the columns and fields of one line of the stream, as the schema describes them. */
#include "stream/parse.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/sort.h"
#include "stream/scan.h"

/* Moves from the end of one column to the start of the next, which must be there. */
static inline bool
begin_column(struct scanner *s, const char *what)
{
	if (s->at < s->end && *s->at == '\t' && (unsigned char)s->at[1] > ' ') {
		s->at++;
		return true;
	}
	if (!scan_at_column_end(s))
		return scan_expected(s, "the end of the column");
	return scan_next_column(s) || scan_expected(s, what);
}

static bool
expected_at(struct scanner *s, const char *start, const char *what)
{
	s->at = start;
	return scan_expected(s, what);
}

static bool
parse_type(struct scanner *s, struct type *type)
{
	const struct span word = scan_word(s);

	return type_parse(word, type) ||
	       expected_at(s, word.ptr, "a type such as ir, fe+byte or sample");
}

static inline bool
repeats_type(const struct line_parser *p, const struct scanner *s)
{
	const size_t len = p->last_type_len;

	return len && len < (size_t)(s->end - s->at) && s->at[len] == '\t' &&
	       memcmp(s->at, p->last_type_text, len) == 0;
}

static bool
parse_own_type(struct line_parser *p, struct scanner *s)
{
	const char *start = s->at;

	if (repeats_type(p, s)) {
		s->at += p->last_type_len;
	} else {
		struct type type;

		if (!parse_type(s, &type))
			return false;
		if (!type_equal(type, p->last_type))
			path_keep(&p->path, 0);
		p->last_type = type;
		p->last_type_len = 0;
		if ((size_t)(s->at - start) <= sizeof p->last_type_text) {
			p->last_type_len = (size_t)(s->at - start);
			memcpy(p->last_type_text, start, p->last_type_len);
		}
	}
	p->record.type = p->last_type;
	return true;
}

static bool
parse_key(struct record *record, struct scanner *s)
{
	const struct kind_schema *schema = schema_of(record->type);
	const char *start = s->at;

	switch (schema->key) {
	case TEXT_HASH:
		if (!scan_hash(s, &record->hash))
			return false;
		record->type = type_for_hash(record->type, record->hash);
		return true;
	case TEXT_TYPE:
		return parse_type(s, &record->described) &&
		       (schema_of(record->described)->counts != COUNTS_NONE ||
			expected_at(s, start, "the type of a profile"));
	case TEXT_PATH:
		return scan_path(s, schema->steps);
	case TEXT_NONE:
	case TEXT_NAME:
	case TEXT_NAMES:
	case TEXT_HASHES:
	case TEXT_SIZE:
	case TEXT_LINE:
	case TEXT_HEX:
	case TEXT_WORD:
	case TEXT_OFFSET:
	case TEXT_OFFSET_PAIR:
	case TEXT_STACK:
		break;
	}
	return scan_text(s, schema->key, &record->key);
}

/* Takes a column that holds only "-". */
static bool
parse_dash(struct scanner *s)
{
	if (*s->at != '-' || !(is_blank(s->at[1]) || s->at + 1 == s->end))
		return false;
	s->at++;
	return true;
}

/* How many counts the rest of the line can hold, up to the limit. */
static size_t
most_counts(const struct scanner *s, size_t least_bytes)
{
	return MIN((size_t)(s->end - s->at) / least_bytes + 1, LIMIT_COUNTERS);
}

static bool
too_many_counts(const struct scanner *s)
{
	return fail(s->error, "more counts than the limit of %" PRIu32, LIMIT_COUNTERS);
}

/*
 * Most counters are all zeros, so this recognises such a column with one memcmp. Returns how many
 * zeros it took, or 0 if the column holds anything else.
 */
static size_t
parse_zeros(struct scanner *s, uint64_t *counts)
{
	const size_t len = (size_t)(s->end - s->at), count = (len + 1) / 2;

	if (len % 2 == 0 || count > LIMIT_COUNTERS || s->at[0] != '0' ||
	    (len > 1 && (s->at[1] != ',' || memcmp(s->at, s->at + 2, len - 2) != 0)))
		return 0;
	memset(counts, 0, count * sizeof *counts);
	s->at = s->end;
	return count;
}

/* Parses a list of counters, and finds the largest so that the heat can be checked. */
static bool
parse_counters(struct line_parser *p, struct scanner *s, uint64_t *largest)
{
	const size_t most = most_counts(s, 2);

	ARRAY_RESERVE(p->counts, most);

	uint64_t *counts = p->record.counts = p->counts.items, max = 0;
	size_t n = p->record.heat ? 0 : parse_zeros(s, counts);
	const char *at = s->at;

	for (bool more = n == 0; more; at += more) {
		uint64_t count = 0;

		if (n == LIMIT_COUNTERS)
			return too_many_counts(s);
		at = scan_count_at(s, at, &count);
		if (!at)
			return false;
		max = MAX(max, count);
		counts[n++] = count;
		more = *at == ',';
	}
	s->at = at;
	p->record.ncounts = (uint32_t)n;
	*largest = max;
	return true;
}

static bool
parse_samples(struct line_parser *p, struct scanner *s)
{
	size_t most = most_counts(s, 4), n = 0;

	ARRAY_RESERVE(p->samples, most);
	p->record.samples = p->samples.items;
	do {
		if (n == LIMIT_COUNTERS)
			return too_many_counts(s);

		struct sample *sample = &p->samples.items[n++];

		if (!scan_place(s, &sample->place) ||
		    !(scan_char(s, ':') || scan_expected(s, "':' and a count")) ||
		    !scan_count(s, &sample->count))
			return false;
	} while (scan_char(s, ','));
	p->record.ncounts = (uint32_t)n;
	return true;
}

/* Parses columns 4 and 5. */
static bool
parse_heat_and_counts(struct line_parser *p, struct scanner *s)
{
	struct record *record = &p->record;
	const enum counts_form form = schema_of(record->type)->counts;
	uint64_t largest = 0;

	if (!begin_column(s, "the heat"))
		return false;

	bool has_heat = form != COUNTS_COUNTERS || !parse_dash(s);

	if ((has_heat && !scan_count(s, &record->heat)) || !begin_column(s, "counts, or '-'"))
		return false;
	if (form == COUNTS_HEAT)
		return parse_dash(s) || scan_expected(s, "'-'");
	if (!parse_dash(s) &&
	    !(form == COUNTS_SAMPLES ? parse_samples(p, s) : parse_counters(p, s, &largest)))
		return false;
	if (form == COUNTS_COUNTERS) {
		p->heat_was_wrong = has_heat && record->heat != largest;
		/* A file would take a first counter above COUNTER_MAX for a pseudo count. */
		if (UNLIKELY(largest > COUNTER_MAX) && record->counts[0] > COUNTER_MAX) {
			record->counts[0] = COUNTER_MAX;
			s->saturated = true;
		}
	}
	return true;
}

static bool
parse_tag(struct scanner *s, const enum tag *allowed, enum tag *tag)
{
	struct span rest = span_between(s->at, s->end);

	for (; allowed && *allowed != TAG_USER; allowed++) {
		struct span name = tag_schemas[*allowed].name;

		if (name.ptr[0] == rest.ptr[0] && name.len < rest.len &&
		    rest.ptr[name.len] == ':' && span_starts(rest, name)) {
			s->at += name.len;
			*tag = *allowed;
			return true;
		}
	}
	*tag = TAG_USER;
	return span_starts(rest, tag_schemas[TAG_USER].name) ||
	       scan_expected(s, "a field of this type of record, or one that starts with x-");
}

static bool
parse_word_value(struct scanner *s, const char *const *words, uint64_t *value)
{
	const struct span word = scan_word(s);

	for (*value = 1; words[*value - 1]; ++*value)
		if (span_is(word, words[*value - 1]))
			return true;
	return expected_at(s, word.ptr, "hot or warm");
}

static bool
next_part(struct scanner *s)
{
	return scan_char(s, ':') || scan_expected(s, "':' and the next part of the field");
}

static bool
parse_field(struct scanner *s, const enum tag *allowed, struct field *field)
{
	*field = (struct field){0};
	if (!parse_tag(s, allowed, &field->tag))
		return false;

	const struct tag_schema *schema = &tag_schemas[field->tag];

	if (schema->has_place && !(next_part(s) && scan_place(s, &field->place)))
		return false;
	if (schema->has_value &&
	    !(next_part(s) && (schema->words ? parse_word_value(s, schema->words, &field->value)
					     : scan_count(s, &field->value))))
		return false;
	if (field->tag == TAG_ATTR && field->value > UINT32_MAX)
		return fail(s->error, "expected attributes of 32 bits, found %" PRIu64,
			    field->value);
	if (schema->text == TEXT_NONE)
		return true;
	if (field->tag != TAG_USER && !next_part(s))
		return false;
	return schema->text == TEXT_SIZE ? scan_count(s, &field->size)
					 : scan_text(s, schema->text, &field->text);
}

static int
compare_tags(const void *a, const void *b)
{
	return COMPARE(((const struct field *)a)->tag, ((const struct field *)b)->tag);
}

static bool
check_value_sites(const struct record *record, struct error *error)
{
	uint64_t sites[VALUE_KINDS] = {0};

	for (const struct field *f = record->fields; f < record->fields + record->nfields; f++) {
		if (f->tag >= TAG_SITES && f->tag < TAG_ICALL) {
			sites[f->tag - TAG_SITES] = f->value;
			if (f->value > LIMIT_VALUE_SITES)
				return fail(error, "more value sites than the limit of %" PRIu32,
					    LIMIT_VALUE_SITES);
		} else if (f->tag >= TAG_ICALL && f->tag <= TAG_VTABLE &&
			   place_major(f->place) >= sites[f->tag - TAG_ICALL]) {
			const char *kind = tag_schemas[f->tag].name.ptr;

			return fail(error,
				    "%s site %" PRIu32 " needs a field sites:%s:N with N above it",
				    kind, place_major(f->place), kind);
		}
	}
	return true;
}

static bool
parse_fields(struct line_parser *p, struct scanner *s)
{
	const struct kind_schema *kind = schema_of(p->record.type);
	bool seen[TAG_COUNT] = {0}, in_order = true;
	enum tag previous = 0;

	if (s->at == s->end && !kind->has_defaults)
		return true;
	for (p->fields.len = 0; s->at < s->end;) {
		struct field *field = ARRAY_PUSH(p->fields);

		if (!begin_column(s, "a field") || !parse_field(s, kind->tags, field))
			return false;

		const struct tag_schema *schema = &tag_schemas[field->tag];

		if (schema->shape != SHAPE_NONE && seen[field->tag])
			return fail(s->error, "more than one %s field", schema->name.ptr);
		in_order = in_order && previous <= field->tag;
		previous = field->tag;
		seen[field->tag] = true;
		p->fields.len -= schema->zero_is_absent && field->value == 0;
	}
	for (const enum tag *tag = kind->tags; kind->has_defaults && *tag != TAG_USER; tag++) {
		if (tag_schemas[*tag].one_is_default && !seen[*tag]) {
			*ARRAY_PUSH(p->fields) = (struct field){.tag = *tag, .value = 1};
			in_order = false;
		}
	}
	if (!in_order)
		sort_stable(p->fields.items, p->fields.len, sizeof(struct field), compare_tags);
	p->record.fields = p->fields.items;
	p->record.nfields = (uint32_t)p->fields.len;
	return check_value_sites(&p->record, s->error);
}

static struct scanner
start_line(struct line_parser *parser, struct span line, struct error *error)
{
	if (UNLIKELY(!arena_is_empty(&parser->arena)))
		arena_reset(&parser->arena);
	return (struct scanner){.at = line.ptr,
				.end = line.ptr + line.len,
				.arena = &parser->arena,
				.error = error,
				.path = &parser->path,
				.defined = parser->is_abbreviated ? &parser->defined : NULL};
}

void
line_parser_restart(struct line_parser *parser, bool is_abbreviated)
{
	parser->is_abbreviated = is_abbreviated;
	parser->defined.by_number.len = 0;
	path_keep(&parser->path, 0);
	name_pool_free(&parser->own_names);
	if (!parser->defined.pool)
		parser->defined.pool = &parser->own_names;
}

bool
parse_definition(struct line_parser *parser, struct span line, struct error *error)
{
	struct scanner s = start_line(parser, line, error);

	if (scan_definition(&s))
		return true;
	/* The line may have begun new numbers, so a salvage must not go on with the old ones. */
	parser->defined.by_number.len = 0;
	return false;
}

bool
parse_line(struct line_parser *parser, struct span line, struct error *error)
{
	struct scanner s = start_line(parser, line, error);
	struct record *record = &parser->record;

	*record = (struct record){.name = SPAN("-")};
	parser->heat_was_wrong = false;

	bool is_fact = parse_dash(&s);

	if ((!is_fact && !scan_text(&s, TEXT_NAME, &record->name)) || !begin_column(&s, "a type") ||
	    !parse_own_type(parser, &s))
		return false;
	if (is_fact != record_is_fact(record))
		return fail(error, "expected %s in column 1 of a %s record, found '%.*s'",
			    is_fact ? "a name" : "'-'", type_name(record->type).text,
			    SPAN_BRIEF(record->name));

	const bool ok = begin_column(&s, "a key") && parse_key(record, &s) &&
			(is_fact || parse_heat_and_counts(parser, &s)) && parse_fields(parser, &s);

	if (ok && parser->heat_was_wrong && schema_of(record->type)->has_fraction)
		parser->heat_was_wrong = record->heat != record_heat(record);
	parser->saturated = s.saturated;
	parser->names_are_pooled = !s.has_spelled_names;
	return ok;
}

void
line_parser_free(struct line_parser *parser)
{
	free(parser->counts.items);
	free(parser->samples.items);
	free(parser->fields.items);
	arena_free(&parser->arena);
	path_free(&parser->path);
	free(parser->defined.by_number.items);
	name_pool_free(&parser->own_names);
	*parser = (struct line_parser){0};
}
