/*
 * prof-diff --subtract, --intersect and --only: pairs each record of A with its counterpart in B,
 * and combines their counts.
 */
#include "sets.h"

#include "gcov/build.h"
#include "gcov/fraction.h"
#include "profile/scale.h"
#include "report/weights.h"

struct combiner {
	enum set_operation operation;
	struct map index; /* B's records, each a struct weighed */
	struct map names; /* one struct record for each function of B, keyed by its name */
	struct recurring stale;
	struct arena arena;
	struct merge result;
	bool is_inexact; /* the counters of the result are not those of any runs */
	struct error *error;
};

static uint64_t
apply(enum set_operation operation, uint64_t a, uint64_t b)
{
	if (operation == SET_SUBTRACT)
		return saturating_sub(a, b);
	return operation == SET_INTERSECT ? MIN(a, b) : b ? 0 : a;
}

/*
 * Whether a record is matched by its call stack alone. --intersect and --only do that for heap
 * records, because no two runs give exactly the same statistics.
 */
static bool
is_matched_by_stack(const struct combiner *c, const struct record *record)
{
	return record->type.kind == KIND_HEAP && c->operation != SET_SUBTRACT;
}

/* A function of GCC's that has only moved in its source is still the same. */
static uint64_t
code_of(const struct record *record)
{
	return record_is_gcov(record) ? gcov_flow_checksum(record->hash) : record->hash;
}

static uint64_t
hash_of(const struct combiner *c, const struct record *record)
{
	uint64_t hash = hash_span(hash_span(code_of(record), record->name), record->key);

	return is_matched_by_stack(c, record) ? hash : shape_hash(hash, record);
}

static const struct weighed *
counterpart(const struct combiner *c, const struct record *a)
{
	struct map_probe probe = map_probe(&c->index, hash_of(c, a));

	for (const struct weighed *other; (other = map_next(&c->index, &probe));) {
		const struct record *b = other->record;

		if (a->type.kind == b->type.kind && code_of(a) == code_of(b) &&
		    span_equal(a->name, b->name) && span_equal(a->key, b->key) &&
		    (is_matched_by_stack(c, a) || same_shape(a, b)))
			return other;
	}
	return NULL;
}

/* Combines two MC/DC bitmaps, in hex. Each bit is treated as a count of 0 or 1. */
static struct span
combine_bitmaps(struct combiner *c, struct span a, struct span b)
{
	char *digits = arena_alloc(&c->arena, a.len);

	for (size_t i = 0; i < a.len; i++) {
		unsigned mask =
		    c->operation == SET_INTERSECT ? hex_digit(b.ptr[i]) : ~hex_digit(b.ptr[i]);

		digits[i] = "0123456789abcdef"[hex_digit(a.ptr[i]) & mask & 15];
	}
	return (struct span){digits, a.len};
}

static void
combine_fields(struct combiner *c, struct record *a, const struct record *b)
{
	const struct total others = {.record = *b};
	uint32_t kept = 0;

	for (uint32_t i = 0; i < a->nfields; i++) {
		struct field field = a->fields[i];
		const struct field *other = total_find_field(&others, &field);

		if (field.tag == TAG_BITMAP)
			field.text =
			    combine_bitmaps(c, field.text, record_field(b, TAG_BITMAP)->text);
		if (tag_schemas[field.tag].sum == SUM_ADD) {
			field.value = apply(c->operation, field.value, other ? other->value : 0);
			/* A function or a condition that no longer counts is still on its line. */
			if (!field.value && field.tag != TAG_FN && field.tag != TAG_CONDITION)
				continue;
		}
		if (field.tag == TAG_VECTOR && !apply(c->operation, 1, other != NULL))
			continue;
		a->fields[kept++] = field;
	}
	a->nfields = kept;
}

/*
 * Combines the lines of two frames. A line whose count falls to 0 is kept, since it tells the
 * compiler that the line is cold.
 */
static void
combine_lines(const struct combiner *c, struct record *a, const struct record *b)
{
	const struct total others = {.record = *b};
	uint32_t kept = 0;

	for (uint32_t i = 0; i < a->ncounts; i++) {
		struct sample line = a->samples[i];
		const struct sample *other = total_find_sample(&others, line.place);

		line.count = apply(c->operation, line.count, other ? other->count : 0);
		if (other || c->operation != SET_INTERSECT)
			a->samples[kept++] = line;
	}
	a->ncounts = kept;
}

/*
 * Combines two sampled frames. A frame's total is stored, and need not be the sum of its lines. If
 * the total would fall to 0 while some lines keep samples, it is scaled down as the lines were
 * instead.
 */
static void
combine_frames(const struct combiner *c, struct weighed *a, const struct weighed *b)
{
	const uint64_t lines = record_weight(a->record), own = apply(c->operation, a->own, b->own);

	combine_lines(c, a->record, b->record);
	a->own = own || !lines || record_is_coverage(a->record)
		     ? own
		     : scale_nearest(a->own, (struct ratio){record_weight(a->record), lines});
}

/*
 * Combines traces or heap records, which carry a count of how often they occurred. Returns whether
 * any occurrences remain.
 */
static bool
combine_multiples(struct combiner *c, struct record *a, const struct record *b)
{
	const uint64_t times = record_value(a, TAG_TIMES);

	if (is_matched_by_stack(c, a))
		return c->operation == SET_INTERSECT;
	combine_fields(c, a, b);
	a->heat = scale_nearest(a->heat, (struct ratio){record_value(a, TAG_TIMES), MAX(times, 1)});
	return record_value(a, TAG_TIMES) > 0;
}

/*
 * Whether B has another version of a function that found no counterpart. Inlined copies are not
 * judged, since B may simply not have inlined them.
 */
static bool
is_stale(const struct combiner *c, const struct record *record)
{
	const struct record *namesake = map_get_text(&c->names, record->name);

	return namesake && !record_is_fact(record) && namesake->type.kind == record->type.kind &&
	       (record_has_counters(record) ||
		(span_is(record->key, ".") && span_is(namesake->key, ".") &&
		 record_has_samples(record)));
}

static bool
combine_unmatched(struct combiner *c, struct weighed *a)
{
	if (is_stale(c, a->record))
		warn_recurring(&c->stale, "%.*s: stale, so B is taken not to have it",
			       SPAN_BRIEF(a->record->name));
	if (c->operation == SET_INTERSECT)
		a->own = 0;
	return c->operation != SET_INTERSECT;
}

/*
 * Whether the counts that a compiler or prof-cov derives from combined counters will be right. They
 * are if one function is all or nothing, or if B's runs can be among A's and are taken out.
 */
static bool
stays_exact(enum set_operation operation, const struct record *a, const struct record *b)
{
	bool is_within = true, is_equal = !record_is_gcov(a); /* whose values could still differ */

	for (uint32_t i = 0; i < a->ncounts; i++) {
		is_within &= b->counts[i] <= a->counts[i];
		is_equal &= b->counts[i] == a->counts[i];
	}
	return !record_heat(a) || !record_heat(b) || is_equal ||
	       (a->ncounts == 1 && !record_is_gcov(a)) || (is_within && operation == SET_SUBTRACT);
}

/* Returns whether the record belongs in the result. */
static bool
combine_record(struct combiner *c, struct weighed *a)
{
	const struct weighed *b = counterpart(c, a->record);
	struct record *record = a->record;

	if (!b)
		return combine_unmatched(c, a);
	record_normalize(record);
	record_normalize(b->record);
	if (record_is_gcov(record)) {
		record_dissolve_lists(record);
		record_dissolve_lists(b->record);
	}
	if (record_has_counters(record) && !record_is_coverage(record))
		c->is_inexact |= !stays_exact(c->operation, record, b->record);
	if (record_field(record, TAG_TIMES))
		return combine_multiples(c, record, b->record);
	combine_fields(c, record, b->record);
	record_order_fields(record, true);
	if (record_has_samples(record))
		combine_frames(c, a, b);
	for (uint32_t i = 0; record_has_counters(record) && i < record->ncounts; i++)
		record->counts[i] = apply(c->operation, record->counts[i], b->record->counts[i]);
	return true;
}

/*
 * Combines each record of A. It goes backwards, so that a frame's inlinees have their new totals
 * before the frame needs them.
 */
static void
combine_lists(struct combiner *c, weighed_list list)
{
	uint64_t *inlined = xcalloc(list.len, sizeof *inlined);

	for (size_t i = list.len; i-- > 0;) {
		struct weighed *a = &list.items[i];
		const bool stays = combine_record(c, a);

		if (record_has_samples(a->record))
			a->record->heat = saturating_add(a->own, inlined[i]);
		if (a->inliner)
			inlined[a->inliner - list.items] =
			    saturating_add(inlined[a->inliner - list.items], a->record->heat);
		if (stays)
			merge_add(&c->result, a->record, c->error);
	}
	free(inlined);
}

/* Temporal traces are counted, and so are the runs of a .gcda file when some are taken out. */
static bool
is_counted_fact(const struct combiner *c, const struct record *record)
{
	if (record->type.kind == KIND_GCOV_FILE)
		return c->operation == SET_SUBTRACT;
	return record_is_fact(record) && record_field(record, TAG_TIMES);
}

/* Lists the records that set operations apply to: those with a weight, and some facts. */
static weighed_list
list_counted(const struct combiner *c, const struct profile *profile, enum family family)
{
	weighed_list list = weigh_records(profile, family);

	/*
	 * Growing the list may move it. That is safe here, since only sampled frames point into it.
	 */
	for (size_t i = 0; i < profile->facts_end; i++) {
		struct record *record = profile->records.items[i];

		if (schema_of(record->type)->family == family && is_counted_fact(c, record))
			*ARRAY_PUSH(list) = (struct weighed){.record = record};
	}
	return list;
}

static void
combine_family(struct combiner *c, struct profile *a, struct profile *b, enum family family)
{
	weighed_list left = list_counted(c, a, family), right = list_counted(c, b, family);

	for (size_t i = 0; i < right.len; i++) {
		struct record *record = right.items[i].record;

		if (!counterpart(c, record))
			map_insert(&c->index, hash_of(c, record), &right.items[i]);
		if (!map_get_text(&c->names, record->name))
			map_put_text(&c->names, record);
	}
	combine_lists(c, left);
	if (c->is_inexact && left.len && family != FAMILY_HEAP)
		merge_add(&c->result,
			  format_with_flag(&c->arena, NULL, profile_type(a, family), FLAG_COMPARED),
			  c->error);
	map_free(&c->index);
	map_free(&c->names);
	free(left.items);
	free(right.items);
}

/*
 * Records of one frame stay apart in a profile if their type suffixes differ, and so do the parts
 * of one of GCC's functions, but set operations need their sum. Returns the profile itself if there
 * are none such. Otherwise it builds the sum in spare, which must be zeroed, and returns that.
 */
static struct profile *
fully_summed(struct combiner *c, struct profile *profile, struct profile *spare)
{
	const struct type type = profile_type(profile, FAMILY_SAMPLE);
	const bool may_be_mixed = type.suffixes || profile_has(profile, FAMILY_GCOV);
	struct record **records = profile->records.items;
	bool is_mixed = false;

	for (size_t i = 0; may_be_mixed && i < profile->records.len; i++) {
		const struct ratio fraction = {gcov_billionths(records[i]), BILLION};

		if (record_has_samples(records[i]) && records[i]->type.suffixes != type.suffixes) {
			records[i]->type = type;
			is_mixed = true;
		} else if (fraction.numerator != BILLION) {
			records[i] = gcov_with_fraction(&profile->arena, records[i], BILLION);
			record_scale(records[i], fraction);
			is_mixed = c->is_inexact = true;
		}
	}
	if (!is_mixed)
		return profile;
	profile_init(spare, SHAPES_ALL);
	for (size_t i = 0; i < profile->records.len; i++)
		profile_add(spare, records[i], c->error);
	profile_finish(spare);
	return spare;
}

bool
combine(enum set_operation operation, struct profile *a, struct profile *b, struct sink sink,
	struct error *error)
{
	struct combiner c = {
	    .operation = operation, .stale.what = "stale functions", .error = error};
	struct profile spare_a = {0}, spare_b = {0};

	a = fully_summed(&c, a, &spare_a);
	b = fully_summed(&c, b, &spare_b);
	merge_init(&c.result, (struct merge_rules){.shapes = SHAPES_ALL});
	for (size_t i = 0; i < a->records.len; i++)
		if (record_is_fact(a->records.items[i]) &&
		    !is_counted_fact(&c, a->records.items[i]))
			merge_add(&c.result, a->records.items[i], error);
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		combine_family(&c, a, b, family);
	recurring_finish(&c.stale);

	bool ok = !failed(error) && merge_finish(&c.result, sink, error);

	merge_free(&c.result);
	arena_free(&c.arena);
	profile_free(&spare_a);
	profile_free(&spare_b);
	return ok;
}
