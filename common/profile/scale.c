#include "profile/scale.h"

struct scaling {
	struct ratio factor;
	bool fits;
};

static uint64_t
scaled(struct scaling *s, uint64_t count, uint64_t most)
{
	uint64_t result = scale_nearest(count, s->factor);

	s->fits = s->fits && (result < most || result <= count);
	return MIN(result, most);
}

bool
record_scale(struct record *record, struct ratio factor)
{
	struct scaling s = {factor, true};

	for (uint32_t i = 0; record_has_counters(record) && i < record->ncounts; i++)
		record->counts[i] = scaled(&s, record->counts[i], COUNTER_MAX);
	for (uint32_t i = 0; record_has_samples(record) && i < record->ncounts; i++)
		record->samples[i].count = scaled(&s, record->samples[i].count, UINT64_MAX);
	if (!record_has_counters(record))
		record->heat = scaled(&s, record->heat, UINT64_MAX);
	for (uint32_t i = 0; i < record->nfields; i++) {
		struct field *field = &record->fields[i];
		/* A trace is an order, not a count: no factor above 0 makes it go away. */
		bool stays = record->type.kind == KIND_TRACE && field->value && factor.numerator;

		if (tag_schemas[field->tag].sum != SUM_ADD)
			continue;
		field->value = scaled(&s, field->value, UINT64_MAX);
		field->value += stays && field->value == 0;
	}
	return s.fits;
}

uint64_t
record_weight(const struct record *record)
{
	uint64_t sum = 0;

	if (!record_has_counters(record) && !record_has_samples(record))
		return record->heat;
	for (uint32_t i = 0; i < record->ncounts; i++)
		sum = saturating_add(sum, record_has_samples(record) ? record->samples[i].count
								     : record->counts[i]);
	return sum;
}
