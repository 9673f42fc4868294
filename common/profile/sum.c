#include "profile/sum.h"

#include "base/hash.h"
#include "base/sort.h"
#include "stream/name.h"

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
	return tag_schemas[a->tag].sum == SUM_OR_TEXT ? 0 : span_compare(a->text, b->text);
}

/* The text of sum is a total's own copy: a line has no two bitmaps for record_normalize to add. */
static void
or_hex_digits(struct span sum, struct span bits)
{
	char *digits = (char *)sum.ptr;

	for (size_t i = 0; i < MIN(sum.len, bits.len); i++)
		digits[i] =
		    "0123456789abcdef"[(hex_digit(digits[i]) | hex_digit(bits.ptr[i])) & 15];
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
	case SUM_OR_TEXT:
		or_hex_digits(sum->text, field->text);
		break;
	case SUM_KEEP:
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
copy_field(const struct field *field, struct arena *arena)
{
	struct field copy = *field;

	if (field->text.len)
		copy.text = arena_span(arena, field->text);
	return copy;
}

void
total_start(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;

	*total = (struct total){*record, record->ncounts, record->nfields};
	sum->counts =
	    arena_copy(arena, record->counts, record->ncounts * record_count_size(record));
	sum->fields = arena_alloc(arena, record->nfields * sizeof *sum->fields);
	for (uint32_t i = 0; i < record->nfields; i++)
		sum->fields[i] = copy_field(&record->fields[i], arena);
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

/* Growing by half keeps what the arena loses in proportion to the result. */
static void *
make_room(void *items, uint32_t *room, uint32_t used, uint32_t more, size_t size,
	  struct arena *arena)
{
	if (used + more <= *room)
		return items;
	*room = MAX(used + more, used + used / 2);
	return memcpy(arena_array(arena, *room, size), items, used * size);
}

/* Both of these add in place what the total has, then merge the rest in from the back. */

static bool
add_samples(struct total *total, const struct record *record, struct arena *arena)
{
	struct record *sum = &total->record;
	uint32_t have = sum->ncounts, missing = 0;
	bool fits = true;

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

		*to = order >= 0 ? sum->fields[--have] : copy_field(&record->fields[i - 1], arena);
		i -= order <= 0;
		missing -= order < 0;
	}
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
		fits &= add_fields(total, record, arena);
	if (sum->type.kind == KIND_FORMAT) {
		sum->described.kind = MAX(sum->described.kind, record->described.kind);
		sum->described.suffixes |= record->described.suffixes;
	}
	return fits;
}

/* The next field from *at on that is part of the shape, or NULL. */
static const struct field *
next_shaping(const struct record *record, uint32_t *at)
{
	while (*at < record->nfields) {
		const struct field *field = &record->fields[(*at)++];

		if (tag_schemas[field->tag].shape != SHAPE_NONE)
			return field;
	}
	return NULL;
}

static bool
same_shaping(const struct field *a, const struct field *b)
{
	enum shape_rule rule = tag_schemas[a->tag].shape;

	return a->tag == b->tag && a->text.len == b->text.len &&
	       (rule != SHAPE_WHOLE || (a->value == b->value && span_equal(a->text, b->text)));
}

bool
same_shape(const struct record *a, const struct record *b)
{
	enum counts_form form = schema_of(a->type)->counts;

	if (form != COUNTS_SAMPLES && a->ncounts != b->ncounts)
		return false;
	if (form == COUNTS_BLOCK && a->ncounts &&
	    memcmp(a->counts, b->counts, a->ncounts * sizeof *a->counts) != 0)
		return false;
	if (a->nfields == 0 && b->nfields == 0)
		return true;
	for (uint32_t i = 0, j = 0;;) {
		const struct field *left = next_shaping(a, &i), *right = next_shaping(b, &j);

		if (!left || !right)
			return !left && !right;
		if (!same_shaping(left, right))
			return false;
	}
}

uint64_t
shape_hash(uint64_t hash, const struct record *record)
{
	enum counts_form form = schema_of(record->type)->counts;
	const struct field *field;

	if (form == COUNTS_COUNTERS)
		hash = hash_pair(hash, record->ncounts);
	for (uint32_t i = 0; form == COUNTS_BLOCK && i < record->ncounts; i++)
		hash = hash_pair(hash, record->counts[i]);
	for (uint32_t at = 0; (field = next_shaping(record, &at));) {
		hash = hash_pair(hash, field->text.len * TAG_COUNT + field->tag);
		if (tag_schemas[field->tag].shape == SHAPE_WHOLE)
			hash = hash_span(hash_pair(hash, field->value), field->text);
	}
	return hash;
}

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

void
record_order_as_sum(struct record *record)
{
	if (record_has_counters(record) && record->nfields > 2) {
		record_normalize(record);
		record_order_fields(record, false);
	}
}
