/* Multiplies the counts of a record by a factor, by the rules of its kind. */
#include "profile/scale.h"

#include "profile/sum.h"

struct scaling {
	struct ratio factor;
	bool rounds_down;
	uint64_t bias; /* the dither, in units of 1 / factor.denominator */
	bool fits;
};

static uint64_t
rounded_down(const struct scaling *s, uint64_t count)
{
	const uint64_t whole = scale_down(count, s->factor);
	/* The products may wrap, but their difference is less than the denominator. */
	const uint64_t rest = count * s->factor.numerator - whole * s->factor.denominator;

	return saturating_add(whole, rest >= s->factor.denominator - s->bias);
}

static uint64_t
scaled(struct scaling *s, uint64_t count, uint64_t most)
{
	uint64_t result = s->rounds_down ? rounded_down(s, count) : scale_nearest(count, s->factor);

	/* To a compiler, 0 is not a small count: it means that the code never runs. */
	result += !result && count && s->factor.numerator && !s->rounds_down;
	s->fits = s->fits && (result < most || result <= count);
	return MIN(result, most);
}

/*
 * The numbers of a heap block fall into two sets. Volumes are simply multiplied. Compilers divide
 * the others by the number of allocations, so those must keep their ratio to it.
 */
static const uint32_t volumes = 1U << BLOCK_BYTES | 1U << BLOCK_ACCESSES;
static const uint32_t per_allocation =
    1U << BLOCK_ALLOCATIONS | 1U << BLOCK_LIFETIME | 1U << BLOCK_LIFETIME_DENSITY |
    1U << BLOCK_DENSITY | 1U << BLOCK_MIGRATIONS | 1U << BLOCK_OVERLAPS |
    1U << BLOCK_SAME_ALLOCATING_CPU | 1U << BLOCK_SAME_FREEING_CPU;

/* The means are always rounded to the nearest, or repeated decay would make a block look cold. */
static bool
scale_block(uint64_t *numbers, uint32_t count, struct scaling s)
{
	struct scaling means = {.factor = s.factor, .fits = true};

	if (count && numbers[BLOCK_ALLOCATIONS]) {
		uint64_t allocations = scaled(&s, numbers[BLOCK_ALLOCATIONS], UINT32_MAX);

		means.factor = (struct ratio){MAX(allocations, 1), numbers[BLOCK_ALLOCATIONS]};
	}
	for (uint32_t i = 0; i < count; i++) {
		if (i >= BLOCK_FULL || volumes >> i & 1)
			numbers[i] = scaled(&s, numbers[i], UINT64_MAX);
		else if (per_allocation >> i & 1)
			numbers[i] = scaled(&means, numbers[i], UINT64_MAX);
	}
	return s.fits && means.fits;
}

bool
block_scale(uint64_t *numbers, uint32_t count, struct ratio factor)
{
	return scale_block(numbers, count, (struct scaling){.factor = factor, .fits = true});
}

/*
 * Scales an allocation context by multiplying its times field. If the product is not a whole
 * number, the block's own numbers are multiplied instead, and it occurs once.
 */
static bool
scale_context(struct record *record, uint32_t first_times, struct scaling s)
{
	struct field *times = &record->fields[first_times];

	/* A line that has not been summed may repeat the field. */
	for (uint32_t i = first_times + 1; i < record->nfields; i++) {
		if (record->fields[i].tag == TAG_TIMES) {
			s.fits &= record->fields[i].value <= UINT64_MAX - times->value;
			times->value = saturating_add(times->value, record->fields[i].value);
			record->fields[i].value = 0;
		}
	}

	uint64_t high, product = multiply_wide(times->value, s.factor.numerator, &high);

	record->heat = scaled(&s, record->heat, UINT64_MAX);
	if (high || product % s.factor.denominator == 0) {
		times->value = scaled(&s, times->value, UINT64_MAX);
		return s.fits;
	}
	s.factor.numerator = product;

	/* A block that states no allocations counts as one, so that it too can be forgotten. */
	const uint64_t allocations = record->ncounts ? record->counts[BLOCK_ALLOCATIONS] : 0;

	times->value = s.rounds_down && rounded_down(&s, MAX(allocations, 1)) == 0 ? 0 : 1;
	return scale_block(record->counts, record->ncounts, s);
}

static bool
scale_record(struct record *record, struct scaling s)
{
	for (uint32_t i = 0; record->type.kind == KIND_HEAP && i < record->nfields; i++)
		if (record->fields[i].tag == TAG_TIMES)
			return scale_context(record, i, s);

	const bool was_entered =
	    record_has_counters(record) && record->ncounts && record->counts[0];

	for (uint32_t i = 0; record_has_counters(record) && i < record->ncounts; i++)
		record->counts[i] = scaled(&s, record->counts[i], COUNTER_MAX);
	for (uint32_t i = 0; record_has_samples(record) && i < record->ncounts; i++)
		record->samples[i].count = scaled(&s, record->samples[i].count, UINT64_MAX);
	if (!record_has_counters(record))
		record->heat = scaled(&s, record->heat, UINT64_MAX);

	const bool keeps_counts = s.rounds_down && (record_heat(record) || record_weight(record));

	/*
	 * A function that keeps any count must still be entered. Where the first counter is not
	 * the entry count, LLVM sees to that itself.
	 */
	if (was_entered && keeps_counts)
		record->counts[0] = MAX(record->counts[0], 1);
	for (uint32_t i = 0; i < record->nfields; i++) {
		struct field *field = &record->fields[i];
		const bool stays = keeps_counts && field->value &&
				   (field->tag == TAG_HEAD || field->tag == TAG_FN);

		if (tag_schemas[field->tag].sum != SUM_ADD)
			continue;
		field->value = scaled(&s, field->value, UINT64_MAX);
		field->value += stays && field->value == 0;
	}
	return record_dissolve_lists(record) && s.fits;
}

bool
record_scale(struct record *record, struct ratio factor)
{
	return scale_record(record, (struct scaling){.factor = factor, .fits = true});
}

bool
record_scale_down(struct record *record, struct ratio factor, struct ratio dither)
{
	return scale_record(record, (struct scaling){.factor = factor,
						     .rounds_down = true,
						     .bias = scale_down(factor.denominator, dither),
						     .fits = true});
}

uint64_t
record_weight(const struct record *record)
{
	uint64_t sum = 0;

	if (schema_of(record->type)->key == TEXT_LINE ||
	    (!record_has_counters(record) && !record_has_samples(record)))
		return record->heat;
	for (uint32_t i = 0; i < record->ncounts; i++)
		sum = saturating_add(sum, record_has_samples(record) ? record->samples[i].count
								     : record->counts[i]);
	return record_apply_fraction(record, sum);
}
