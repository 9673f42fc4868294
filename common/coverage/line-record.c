/* Converts between the lines of a file and line records. */
#include "coverage/line-record.h"

#include "stream/name.h"

struct record *
line_record_make(struct line_record_maker *maker, struct span path, const struct cov_line *line)
{
	if (maker->arena.chunks)
		arena_reset(&maker->arena);
	maker->outcomes.len = maker->entries.len = 0;
	for (const struct cov_outcome *o = line->outcomes; o < line->outcomes + line->noutcomes;
	     o++)
		*ARRAY_PUSH(maker->outcomes) =
		    (struct sample){place_of(o->column, o->index), o->count};
	for (const struct cov_entry *e = line->entries; e < line->entries + line->nentries; e++)
		*ARRAY_PUSH(maker->entries) = (struct field){
		    .tag = TAG_FN, .value = e->count, .text = name_spell(&maker->arena, e->name)};
	maker->record = (struct record){
	    .name = path,
	    .type.kind = KIND_LINE,
	    .key = span_between(maker->number, print_decimal(maker->number, line->number)),
	    .heat = line->count,
	    .samples = maker->outcomes.items,
	    .ncounts = line->noutcomes,
	    .fields = maker->entries.items,
	    .nfields = line->nentries,
	};
	return &maker->record;
}

void
line_record_maker_free(struct line_record_maker *maker)
{
	free(maker->outcomes.items);
	free(maker->entries.items);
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
