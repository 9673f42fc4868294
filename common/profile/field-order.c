/* The order in which the fields of a record are written. See sum.h. */
#include "profile/sum.h"

#include "base/sort.h"
#include "stream/name.h"

static bool
is_value(const struct field *field)
{
	return field->tag >= TAG_ICALL && field->tag < TAG_ICALL + VALUE_KINDS;
}

/* Ties are left alone, so that calls stay in the order of their names. */
static int
compare_by_count(const void *left, const void *right)
{
	const struct field *a = left, *b = right;

	if (a->tag != b->tag || !tag_schemas[a->tag].has_place)
		return COMPARE(a->tag, b->tag);
	if (is_value(a) ? place_major(a->place) != place_major(b->place) : a->place != b->place)
		return COMPARE(a->place, b->place);
	return COMPARE(b->value, a->value);
}

static int
compare_as_read(const void *left, const void *right)
{
	const struct field *a = left, *b = right;
	int order = compare_by_count(a, b);

	return order || !is_value(a) ? order : COMPARE(a->rank, b->rank);
}

static int
compare_canonically(const void *left, const void *right)
{
	const struct field *a = left, *b = right;
	int order = compare_by_count(a, b);

	if (order || !is_value(a))
		return order;

	uint64_t a_id = a->tag == TAG_MEMOP ? a->size : name_id(a->text);
	uint64_t b_id = b->tag == TAG_MEMOP ? b->size : name_id(b->text);

	return COMPARE(a_id, b_id);
}

void
record_order_fields(struct record *record, bool ties_as_read)
{
	sort_stable(record->fields, record->nfields, sizeof *record->fields,
		    ties_as_read ? compare_as_read : compare_canonically);
}

bool
record_order_as_sum(struct record *record)
{
	if (!record_has_counters(record) || record->nfields <= 2)
		return true;

	const bool fits = record_normalize(record);

	record_order_fields(record, false);
	return fits;
}
