#include "gcov/value-site.h"

_Static_assert(TAG_TOPN_TOTAL == TAG_TOPN + SITE_TOTAL_TAG &&
		   TAG_TOPN_LOST == TAG_TOPN + SITE_LOST_TAG &&
		   TAG_INDIRECT_TOTAL == TAG_INDIRECT + SITE_TOTAL_TAG &&
		   TAG_INDIRECT_LOST == TAG_INDIRECT + SITE_LOST_TAG,
	       "the other tags of a site are found by adding to that of its values");

uint32_t
gcov_first_field(const struct record *record, enum tag tag, uint64_t place)
{
	uint32_t low = 0, high = record->nfields;

	while (low < high) {
		const uint32_t middle = low + (high - low) / 2;
		const struct field *field = &record->fields[middle];

		if (field->tag < tag || (field->tag == tag && field->place < place))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Returns the field at a position if it has this tag and belongs to this site, or else NULL. */
static const struct field *
field_of_site(const struct record *record, uint32_t at, enum tag tag, uint32_t index)
{
	return at < record->nfields && record->fields[at].tag == tag &&
		       place_major(record->fields[at].place) == index
		   ? &record->fields[at]
		   : NULL;
}

static const struct field *
first_of_site(const struct record *record, enum tag tag, uint32_t index)
{
	return field_of_site(record, gcov_first_field(record, tag, place_of(index, 0)), tag, index);
}

void
gcov_site_load(struct gcov_site *site, const struct record *record, enum tag tag, uint32_t index,
	       unsigned release)
{
	const struct field *field = first_of_site(record, tag + SITE_TOTAL_TAG, index);
	const uint32_t room = gcov_site_room(release);
	const bool has_fixed_slots = room < GCOV_MOST_VALUES;
	uint32_t next = 0;

	site->total = field ? field->value : 0;
	site->has_lost = first_of_site(record, tag + SITE_LOST_TAG, index) != NULL;
	memset(site->values, 0, room * sizeof *site->values);
	for (uint32_t at = gcov_first_field(record, tag, place_of(index, 0));
	     (field = field_of_site(record, at, tag, index)); at++) {
		if (has_fixed_slots)
			next = MAX(next, place_minor(field->place));
		site->has_lost |= next >= room;
		if (next < room)
			site->values[next++] = (struct gcov_value){field->size, field->value};
		else if (room == 1) /* GCC 8 and 9 keep only the lead of the commonest value */
			site->values->count = saturating_sub(site->values->count, field->value);
	}
	site->len = has_fixed_slots ? room : next;
}

void
gcov_site_store(field_list *fields, const struct gcov_site *site, enum tag tag, uint32_t index,
		unsigned release)
{
	for (uint32_t i = 0; i < site->len; i++) {
		const struct gcov_value *slot = &site->values[i];

		if (slot->value || slot->count || gcov_site_room(release) == GCOV_MOST_VALUES)
			*ARRAY_PUSH(*fields) = (struct field){.tag = tag,
							      .place = place_of(index, i),
							      .value = slot->count,
							      .size = slot->value};
	}
	if (site->total)
		*ARRAY_PUSH(*fields) = (struct field){
		    .tag = tag + SITE_TOTAL_TAG, .place = place_of(index, 0), .value = site->total};
	if (site->has_lost)
		*ARRAY_PUSH(*fields) =
		    (struct field){.tag = tag + SITE_LOST_TAG, .place = place_of(index, 0)};
}
