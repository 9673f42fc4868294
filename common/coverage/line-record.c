/* Converts between the lines of a file and line records. */
#include "coverage/line-record.h"

#include "profile/sum.h"
#include "stream/name.h"

static void
add_fields(struct line_record_maker *maker, enum tag tag, const struct cov_entry *entries,
	   uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		*ARRAY_PUSH(maker->fields) =
		    (struct field){.tag = tag,
				   .value = entries[i].count,
				   .text = name_spell(&maker->arena, entries[i].name)};
}

static bool
have_one_extent(const struct cov_entry *entries, uint32_t count)
{
	for (const struct cov_entry *other = entries + 1; other < entries + count; other++)
		if (!cov_entries_share_extent(entries, other))
			return false;
	return true;
}

/* The fn fields come first, so their names are already spelled. */
static void
add_extents(struct line_record_maker *maker, const struct cov_line *line)
{
	const bool is_shared = line->nentries > 1 && have_one_extent(line->entries, line->nentries);

	for (uint32_t i = 0; i < (is_shared ? 1 : line->nentries); i++) {
		const struct cov_entry *entry = &line->entries[i];
		const struct field extent = {
		    .tag = is_shared ? TAG_EXTENTS : TAG_EXTENT,
		    .place = place_of(entry->name_column, entry->body_column),
		    .value = entry->last_line,
		    .text = is_shared ? SPAN("") : maker->fields.items[i].text};

		if (extent.place || extent.value)
			*ARRAY_PUSH(maker->fields) = extent;
	}
}

struct record *
line_record_make(struct line_record_maker *maker, struct span path, const struct cov_line *line)
{
	if (maker->arena.chunks)
		arena_reset(&maker->arena);
	maker->outcomes.len = maker->fields.len = 0;
	if (line->nentries) {
		add_fields(maker, TAG_FN, line->entries, line->nentries);
		add_extents(maker, line);
	}
	for (uint32_t i = 0; i < line->noutcomes; i++) {
		const struct cov_outcome *outcome = &line->outcomes[i];
		const uint64_t place = place_of(outcome->column, outcome->index);

		*ARRAY_PUSH(maker->outcomes) = (struct sample){place, outcome->count};
		if (outcome->is_throw)
			*ARRAY_PUSH(maker->fields) =
			    (struct field){.tag = TAG_THROW, .place = place};
	}
	if (line->ninputs)
		add_fields(maker, TAG_BY, line->inputs, line->ninputs);
	maker->record = (struct record){
	    .name = path,
	    .type.kind = KIND_LINE,
	    .key = span_between(maker->number, print_decimal(maker->number, line->number)),
	    .heat = line->count,
	    .samples = maker->outcomes.items,
	    .ncounts = line->noutcomes,
	    .fields = maker->fields.items,
	    .nfields = (uint32_t)maker->fields.len,
	};
	return &maker->record;
}

static void
add_conditions(struct line_record_maker *maker, const struct cov_lines *lines, uint32_t number)
{
	const struct cov_field *end = lines->conditions.items + lines->conditions.len;

	for (const struct cov_field *field =
		 cov_lines_find_field(lines, &(struct cov_field){.line = number});
	     field < end && field->line == number; field++)
		*ARRAY_PUSH(maker->fields) = (struct field){
		    field->place, field->count, field->function, field->text, .tag = field->tag};
	maker->record.fields = maker->fields.items;
	maker->record.nfields = (uint32_t)maker->fields.len;
}

struct record *
line_record_next(struct line_record_maker *maker, struct span path, struct cov_line_pass *pass)
{
	if (!cov_line_pass_next(pass))
		return NULL;

	struct record *record = line_record_make(maker, path, &pass->line);

	if (pass->lines->conditions.len)
		add_conditions(maker, pass->lines, pass->line.number);
	if (!pass->has_count)
		record->type.kind = KIND_UNCOUNTED;
	return record;
}

void
line_record_maker_free(struct line_record_maker *maker)
{
	free(maker->outcomes.items);
	free(maker->fields.items);
	arena_free(&maker->arena);
}

uint32_t
line_record_number(const struct record *record)
{
	uint32_t number = 0;

	for (size_t i = 0; i < record->key.len; i++)
		number = number * 10 + (uint32_t)(record->key.ptr[i] - '0');
	return number;
}

bool
line_record_has_conditions(const struct record *record)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (tag_is_of_conditions(record->fields[i].tag))
			return true;
	return false;
}

void
line_record_drop_branches(struct record *record)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag != TAG_THROW &&
		    !tag_is_of_conditions(record->fields[i].tag))
			record->fields[kept++] = record->fields[i];
	record->nfields = kept;
	record->ncounts = 0;
}

void
line_record_drop_throws(struct record *record)
{
	uint32_t kept_fields = 0, kept = 0, next = 0;

	if (!record_field(record, TAG_THROW))
		return;
	/* That puts the throw fields in the order of the outcomes. */
	record_normalize(record);
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field field = record->fields[i];

		if (field.tag != TAG_THROW) {
			record->fields[kept_fields++] = field;
			continue;
		}
		for (; next < record->ncounts && record->samples[next].place <= field.place; next++)
			if (record->samples[next].place != field.place)
				record->samples[kept++] = record->samples[next];
	}
	while (next < record->ncounts)
		record->samples[kept++] = record->samples[next++];
	record->nfields = kept_fields;
	record->ncounts = kept;
}
