#include "gcov/lists.h"

static bool
is_in_slot(const struct field *field)
{
	return (field->tag == TAG_TOPN || field->tag == TAG_INDIRECT) && place_minor(field->place);
}

static bool
is_bucket(const struct field *field)
{
	return field->tag == TAG_BUCKET_MIN || field->tag == TAG_BUCKET_SUM;
}

bool
gcov_has_lists(const struct record *record)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (is_in_slot(&record->fields[i]) || is_bucket(&record->fields[i]))
			return true;
	return false;
}

void
gcov_dissolve_lists(struct record *record)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++) {
		struct field field = record->fields[i];

		if (is_in_slot(&field))
			field.place = place_of(place_major(field.place), 0);
		if (!is_bucket(&field))
			record->fields[kept++] = field;
	}
	record->nfields = kept;
}
