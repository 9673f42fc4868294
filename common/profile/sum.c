/* Adds the counts and fields of one record to those of another. */
#include "profile/sum.h"

#include "base/alloc.h"
#include "base/sort.h"
#include "profile/backlog.h"
#include "profile/rules.h"

static bool
add_to(uint64_t *sum, uint64_t count)
{
	bool fits = *sum + count >= count;

	*sum = saturating_add(*sum, count);
	return fits;
}

static int
compare_samples(const void *a, const void *b)
{
	return COMPARE(((const struct sample *)a)->place, ((const struct sample *)b)->place);
}

/* Fields that compare equal are added to each other. */
static inline int
compare_fields(const void *left, const void *right)
{
	const struct field *a = left, *b = right;

	if (a->tag != b->tag)
		return COMPARE(a->tag, b->tag);
	if (a->place != b->place)
		return COMPARE(a->place, b->place);
	if (a->size != b->size)
		return COMPARE(a->size, b->size);
	if (a->text.ptr == b->text.ptr && a->text.len == b->text.len)
		return 0;
	/* A record has at most one of each field that is part of its shape. */
	return tag_schemas[a->tag].shape != SHAPE_NONE ? 0 : span_compare(a->text, b->text);
}

/*
 * ORs bits into sum, in place. It is safe to write to sum, because that is always a total's own
 * copy: a line cannot have two bitmaps, so record_normalize never comes here.
 */
static void
or_hex_digits(struct span sum, struct span bits)
{
	char *digits = (char *)sum.ptr;

	for (size_t i = 0; i < MIN(sum.len, bits.len); i++)
		digits[i] =
		    "0123456789abcdef"[(hex_digit(digits[i]) | hex_digit(bits.ptr[i])) & 15];
}

/*
 * Two texts have the same parts, with commas between. Zeros replace those of the sum that differ.
 */
static void
clear_differing_parts(struct span sum, struct span other)
{
	while (sum.len) {
		const struct span part = span_cut(&sum, ',');

		if (!span_equal(part, span_cut(&other, ',')))
			memset((char *)part.ptr, '0', part.len);
	}
}

static bool
add_field(struct field *sum, const struct field *field)
{
	switch (tag_schemas[sum->tag].sum) {
	case SUM_ADD:
		return add_to(&sum->value, field->value);
	case SUM_OR:
		sum->value |= field->value;
		break;
	case SUM_MAX:
		sum->value = MAX(sum->value, field->value);
		break;
	case SUM_MIN:
		sum->value = MIN(sum->value, field->value);
		break;
	case SUM_OR_TEXT:
		or_hex_digits(sum->text, field->text);
		break;
	case SUM_KEEP:
		if (tag_schemas[sum->tag].shape == SHAPE_VERSION &&
		    !span_equal(sum->text, field->text))
			clear_differing_parts(sum->text, field->text);
		break;
	}
	return true;
}

static bool
normalize_samples(struct record *record)
{
	struct sample *samples = record->samples;
	uint32_t n = 1;
	bool fits = true;

	while (n < record->ncounts && samples[n - 1].place < samples[n].place)
		n++;
	if (n >= record->ncounts)
		return true;
	sort_stable(samples, record->ncounts, sizeof *samples, compare_samples);
	n = 0;
	for (uint32_t i = 1; i < record->ncounts; i++) {
		if (samples[n].place == samples[i].place)
			fits &= add_to(&samples[n].count, samples[i].count);
		else
			samples[++n] = samples[i];
	}
	record->ncounts = n + 1;
	return fits;
}

static bool
normalize_fields(struct record *record)
{
	struct field *fields = record->fields;
	uint32_t n = 0;
	bool fits = true, in_order = true;

	for (uint32_t i = 0; i < record->nfields; i++) {
		fields[i].rank = i;
		in_order = in_order && (i == 0 || compare_fields(&fields[i - 1], &fields[i]) < 0);
	}
	if (in_order)
		return true;
	sort_stable(fields, record->nfields, sizeof *fields, compare_fields);
	for (uint32_t i = 1; i < record->nfields; i++) {
		if (compare_fields(&fields[n], &fields[i]) == 0)
			fits &= add_field(&fields[n], &fields[i]);
		else
			fields[++n] = fields[i];
	}
	record->nfields = n + 1;
	return fits;
}

bool
record_normalize(struct record *record)
{
	bool fits = !record_has_samples(record) || normalize_samples(record);

	return (record->nfields == 0 || normalize_fields(record)) && fits;
}

static struct field
copy_field(const struct total *total, const struct field *field, struct arena *arena)
{
	struct field copy = *field;

	if (field->text.len && !total->borrows_text)
		copy.text = arena_span(arena, field->text);
	return copy;
}

void
total_start(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;

	*sum = *record;
	total->sample_room = record->ncounts;
	total->field_room = record->nfields;
	total->sample_backlog = total->field_backlog = 0;
	total->borrows_text = total->is_sum = total->has_no_lists = false;
	sum->counts =
	    arena_copy(arena, record->counts, record->ncounts * record_count_size(record));
	sum->fields = arena_alloc(arena, record->nfields * sizeof *sum->fields);
	for (uint32_t i = 0; i < record->nfields; i++)
		sum->fields[i] = copy_field(total, &record->fields[i], arena);
}

static bool
add_counters(uint64_t *restrict sums, const uint64_t *restrict counts, uint32_t n)
{
	bool fits = true;

	for (uint32_t i = 0; i < n; i++) {
		uint64_t sum = sums[i] + counts[i];

		if (UNLIKELY(sum < counts[i] || sum > COUNTER_MAX)) {
			sum = COUNTER_MAX;
			fits = false;
		}
		sums[i] = sum;
	}
	return fits;
}

/*
 * Returns an array with room for more items. An arena cannot free the old array, so the new one is
 * half as large again, which keeps the waste in proportion to the final size.
 */
static void *
make_room(void *items, uint32_t *room, uint32_t used, uint32_t more, size_t size,
	  struct arena *arena)
{
	if (used + more <= *room)
		return items;
	*room = MAX(used + more, used + used / 2);
	return memcpy(arena_array(arena, *room, size), items, used * size);
}

static void
settle_samples(struct total *total)
{
	if (total->sample_backlog)
		sort_stable(total->record.samples, total->record.ncounts, sizeof(struct sample),
			    compare_samples);
	total->sample_backlog = 0;
}

static void
settle_fields(struct total *total)
{
	if (total->field_backlog)
		sort_stable(total->record.fields, total->record.nfields, sizeof(struct field),
			    compare_fields);
	total->field_backlog = 0;
}

static struct backlogged
samples_of(const struct total *total)
{
	return (struct backlogged){total->record.samples, total->record.ncounts,
				   total->sample_backlog, sizeof(struct sample), compare_samples};
}

static struct backlogged
fields_of(const struct total *total)
{
	return (struct backlogged){total->record.fields, total->record.nfields,
				   total->field_backlog, sizeof(struct field), compare_fields};
}

struct sample *
total_find_sample(const struct total *total, uint64_t place)
{
	return backlog_find(samples_of(total), &(struct sample){.place = place});
}

struct field *
total_find_field(const struct total *total, const struct field *like)
{
	return backlog_find(fields_of(total), like);
}

static bool
add_few_samples(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;
	bool fits = true;

	for (uint32_t i = 0; i < record->ncounts; i++) {
		struct sample *held = total_find_sample(total, record->samples[i].place);

		if (held) {
			fits &= add_to(&held->count, record->samples[i].count);
			continue;
		}
		sum->samples = make_room(sum->samples, &total->sample_room, sum->ncounts, 1,
					 sizeof *sum->samples, arena);
		sum->samples[sum->ncounts++] = record->samples[i];
		total->sample_backlog++;
		backlog_sort_last(samples_of(total));
	}
	return fits;
}

static bool
add_few_fields(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;
	bool fits = true;

	for (uint32_t i = 0; i < record->nfields; i++) {
		struct field *held = total_find_field(total, &record->fields[i]);

		if (held) {
			fits &= add_field(held, &record->fields[i]);
			continue;
		}
		sum->fields = make_room(sum->fields, &total->field_room, sum->nfields, 1,
					sizeof *sum->fields, arena);
		sum->fields[sum->nfields++] = copy_field(total, &record->fields[i], arena);
		total->field_backlog++;
		backlog_sort_last(fields_of(total));
	}
	return fits;
}

/*
 * add_samples and add_fields work in two passes. The first adds the items that the total already
 * has, and counts the missing ones. The second merges those in, from the back, so that nothing
 * moves twice.
 */

static bool
add_samples(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;
	uint32_t have = sum->ncounts, missing = 0;
	bool fits = true;

	if (record->ncounts == 0)
		return true;
	if (is_much_longer(have, record->ncounts))
		return add_few_samples(total, record, arena);
	settle_samples(total);
	for (uint32_t i = 0, at = 0; i < record->ncounts; i++) {
		while (at < have && sum->samples[at].place < record->samples[i].place)
			at++;
		if (at < have && sum->samples[at].place == record->samples[i].place)
			fits &= add_to(&sum->samples[at++].count, record->samples[i].count);
		else
			missing++;
	}
	sum->samples = make_room(sum->samples, &total->sample_room, have, missing,
				 sizeof *sum->samples, arena);
	sum->ncounts += missing;
	for (uint32_t i = record->ncounts; missing;) {
		int order =
		    have ? compare_samples(&sum->samples[have - 1], &record->samples[i - 1]) : -1;
		struct sample *to = &sum->samples[have + missing - 1];

		*to = order >= 0 ? sum->samples[--have] : record->samples[i - 1];
		i -= order <= 0;
		missing -= order < 0;
	}
	return fits;
}

static bool
add_fields(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;
	uint32_t have = sum->nfields, missing = 0;
	bool fits = true;

	if (is_much_longer(have, record->nfields))
		return add_few_fields(total, record, arena);
	settle_fields(total);
	for (uint32_t i = 0, at = 0; i < record->nfields; i++) {
		int order = 1;

		while (at < have &&
		       (order = compare_fields(&sum->fields[at], &record->fields[i])) < 0)
			at++;
		if (order == 0)
			fits &= add_field(&sum->fields[at++], &record->fields[i]);
		else
			missing++;
	}
	sum->fields =
	    make_room(sum->fields, &total->field_room, have, missing, sizeof *sum->fields, arena);
	sum->nfields += missing;
	for (uint32_t i = record->nfields; missing;) {
		int order =
		    have ? compare_fields(&sum->fields[have - 1], &record->fields[i - 1]) : -1;
		struct field *to = &sum->fields[have + missing - 1];

		*to = order >= 0 ? sum->fields[--have]
				 : copy_field(total, &record->fields[i - 1], arena);
		i -= order <= 0;
		missing -= order < 0;
	}
	return fits;
}

bool
record_dissolve_lists(struct record *record)
{
	const struct family_rules *rules = rules_of(record->type);

	if (!rules->dissolve_lists)
		return true;
	rules->dissolve_lists(record);
	return normalize_fields(record);
}

static bool
add_listed_fields(struct total *total, const struct record *record, struct arena *arena)
{
	bool fits = total->has_no_lists || record_dissolve_lists(&total->record);

	total->has_no_lists = true;
	if (!rules_of(record->type)->has_lists(record))
		return add_fields(total, record, arena) && fits;

	struct record copy = *record;

	copy.fields = xmalloc_array(record->nfields, sizeof *copy.fields);
	memcpy(copy.fields, record->fields, record->nfields * sizeof *copy.fields);
	fits &= record_dissolve_lists(&copy);
	fits &= add_fields(total, &copy, arena);
	free(copy.fields);
	return fits;
}

bool
total_add(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;
	bool fits = record_has_counters(sum)
			? add_counters(sum->counts, record->counts, sum->ncounts)
			: add_to(&sum->heat, record->heat);

	if (record_has_samples(sum))
		fits &= add_samples(total, record, arena);
	if (record->nfields)
		fits &= rules_of(record->type)->has_lists ? add_listed_fields(total, record, arena)
							  : add_fields(total, record, arena);
	if (sum->type.kind == KIND_FORMAT) {
		sum->described.kind = MAX(sum->described.kind, record->described.kind);
		sum->described.suffixes |= record->described.suffixes;
	}
	return fits;
}

void
total_settle(struct total *total)
{
	settle_samples(total);
	settle_fields(total);
}
