/* The order in which the fields of a record are written. See sum.h. */
#include "profile/sum.h"

#include "base/sort.h"
#include "stream/name.h"

enum { MANY_FIELDS = 256 };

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

/*
 * Returns the number that orders tied values: a memory operation's size, or a target's MD5.
 * sort_many_canonically caches the MD5 in the size, which a target does not otherwise use.
 */
static uint64_t
value_id(const struct field *field)
{
	return field->tag == TAG_MEMOP || field->size ? field->size : name_id(field->text);
}

static int
compare_canonically(const void *left, const void *right)
{
	const struct field *a = left, *b = right;
	int order = compare_by_count(a, b);

	if (order || !is_value(a))
		return order;

	const uint64_t a_id = value_id(a), b_id = value_id(b);

	return COMPARE(a_id, b_id);
}

static bool
is_named_value(const struct field *field)
{
	return is_value(field) && field->tag != TAG_MEMOP;
}

/* Among many targets most counts are tied, so each MD5 is computed once, not in each comparison. */
static void
sort_many_canonically(struct field *fields, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (is_named_value(&fields[i]))
			fields[i].size = name_id(fields[i].text);
	sort_stable(fields, count, sizeof *fields, compare_canonically);
	for (uint32_t i = 0; i < count; i++)
		if (is_named_value(&fields[i]))
			fields[i].size = 0;
}

void
record_order_fields(struct record *record, bool ties_as_read)
{
	if (!ties_as_read && record->nfields > MANY_FIELDS)
		sort_many_canonically(record->fields, record->nfields);
	else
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
