/* Chooses among the shapes of a function, and warns that they do not match. */
#include "profile/shapes.h"

#include "base/sort.h"
#include "profile/rules.h"
#include "stream/path.h"
#include "stream/print.h"

struct chosen {
	struct span key, checksums;
};

void
shapes_init(struct shapes *shapes, enum shape_policy policy, struct recurring *overflows)
{
	*shapes = (struct shapes){
	    .policy = policy,
	    .overflows = overflows,
	    .mismatches = {.what = "functions with mismatched shapes",
			   .advice =
			       "merge only profiles of one build; prof-diff lists what changed"}};
}

void
shapes_free(struct shapes *shapes)
{
	recurring_finish(&shapes->mismatches);
	buf_free(&shapes->function);
	map_free(&shapes->chosen);
	arena_free(&shapes->arena);
}

static struct span
field_text(const struct record *record, enum tag tag)
{
	const struct field *field = record_field(record, tag);

	return field ? field->text : SPAN("");
}

static bool
same_counters(const struct record *a, const struct record *b)
{
	return a->ncounts == b->ncounts &&
	       !record_field(a, TAG_PSEUDO) == !record_field(b, TAG_PSEUDO);
}

static bool
same_bitmap_size(const struct record *a, const struct record *b)
{
	return field_text(a, TAG_BITMAP).len == field_text(b, TAG_BITMAP).len;
}

static enum problem
classify_mismatch(const struct record *a, const struct record *b)
{
	if (record_has_samples(a))
		return PROBLEM_SAMPLE_HASH_MISMATCH;
	if (!same_counters(a, b))
		return PROBLEM_COUNTER_MISMATCH;
	if (!same_bitmap_size(a, b))
		return PROBLEM_BITMAP_MISMATCH;
	return PROBLEM_VALUE_SITE_MISMATCH;
}

static void
warn_of_mismatch(struct shapes *shapes, const struct entry *first, const struct entry *other)
{
	static const char *const outcomes[] = {[SHAPES_ALL] = "; each shape is kept",
					       [SHAPES_HOTTEST] = "; the hottest shape is kept",
					       [SHAPES_FIRST] = ""};
	const struct record *record = &other->total.record;
	const enum problem problem = classify_mismatch(&first->total.record, record);
	/* The filters use LLVM's words too, but without the capital that one of them has. */
	const char *words = problem == PROBLEM_SAMPLE_HASH_MISMATCH
				? diag_phrase(problem, "function hash mismatch")
				: llvm_phrases[problem].text;

	shapes->mismatches.problem = problem;
	warn_recurring(&shapes->mismatches, "%s%s%.*s: %s%s", other->source ? other->source : "",
		       other->source ? ": " : "", SPAN_BRIEF(record->name), words,
		       outcomes[shapes->policy]);
}

/* LLVM adds the parts of a later shape in turn, and stops at the first that does not fit. */
static void
add_what_fits(struct shapes *shapes, struct entry *first, struct record *later, struct arena *arena)
{
	const struct record *kept = &first->total.record;

	if (!record_has_counters(kept) || !same_counters(kept, later) ||
	    record_field(kept, TAG_PSEUDO))
		return;

	struct record part = *later;

	part.fields = arena_array(arena, later->nfields, sizeof *part.fields);
	part.nfields = 0;
	for (uint32_t i = 0; i < later->nfields && same_bitmap_size(kept, later); i++) {
		enum tag tag = later->fields[i].tag;
		enum tag sites = tag >= TAG_ICALL ? tag - VALUE_KINDS : tag;

		if (sites < TAG_SITES || sites >= TAG_ICALL ||
		    record_value(kept, sites) == record_value(later, sites))
			part.fields[part.nfields++] = later->fields[i];
	}
	if (!total_add(&first->total, &part, arena))
		warn_recurring(shapes->overflows, "%.*s: counter overflow", SPAN_BRIEF(kept->name));
	first->total.is_sum = true;
}

struct printed {
	struct span line;
	struct entry *entry;
};

static int
compare_lines(const void *a, const void *b)
{
	return span_compare(((const struct printed *)a)->line, ((const struct printed *)b)->line);
}

static void
sort_by_line(struct entry **group, size_t count, struct arena *arena)
{
	struct printed *printed = arena_array(arena, count, sizeof *printed);
	struct buf line = {0};

	for (size_t i = 0; i < count; i++) {
		line.len = 0;
		record_print(&line, &group[i]->total.record);
		line.len--;
		printed[i] = (struct printed){arena_span(arena, buf_view(&line)), group[i]};
	}
	sort_stable(printed, count, sizeof *printed, compare_lines);
	for (size_t i = 0; i < count; i++)
		group[i] = printed[i].entry;
	buf_free(&line);
}

/*
 * Drops the shapes of a frame that were inlined into a shape of its parent that was not kept.
 * Returns how many remain.
 */
static size_t
follow_parent(struct shapes *shapes, struct entry **group, size_t count)
{
	const struct record *frame = &group[0]->total.record;
	struct span parent_key = frame->key;
	struct step step;
	size_t kept = 0;

	if (!span_equal(frame->name, buf_view(&shapes->function))) {
		shapes->function.len = 0;
		buf_put(&shapes->function, frame->name);
		map_free(&shapes->chosen);
		arena_reset(&shapes->arena);
	}
	if (!shapes->chosen.len || !path_pop(&parent_key, &step) || step.mark)
		return count;

	const struct chosen *parent = map_get_text(&shapes->chosen, parent_key);

	for (size_t i = 0; i < count; i++)
		if (!parent ||
		    span_starts(field_text(&group[i]->total.record, TAG_CFG), parent->checksums))
			group[kept++] = group[i];
	return kept;
}

static void
remember_choice(struct shapes *shapes, struct span key, struct span checksums)
{
	struct chosen *chosen = arena_alloc(&shapes->arena, sizeof *chosen);

	*chosen =
	    (struct chosen){arena_span(&shapes->arena, key), arena_span(&shapes->arena, checksums)};
	map_put_text(&shapes->chosen, chosen);
}

static void
order_for_output(struct entry **group, size_t count, struct arena *arena)
{
	for (size_t i = 0; i < count; i++)
		record_order_fields(&group[i]->total.record, !group[i]->total.is_sum);
	if (count > 1)
		sort_by_line(group, count, arena);
}

static void
choose(struct shapes *shapes, struct entry **group, size_t count, struct arena *arena)
{
	if (shapes->policy == SHAPES_FIRST) {
		for (size_t i = 1; i < count; i++)
			add_what_fits(shapes, group[0], &group[i]->total.record, arena);
		total_settle(&group[0]->total);
		count = 1;
	}
	order_for_output(group, count, arena);
	for (size_t i = 1; i < count; i++)
		if (record_heat(&group[i]->total.record) > record_heat(&group[0]->total.record))
			group[0] = group[i];
}

size_t
shapes_resolve(struct shapes *shapes, struct entry **group, size_t count, struct arena *arena)
{
	const struct record *record = &group[0]->total.record;
	const size_t given = count;

	/* This is most functions of most profiles. */
	if (count == 1 && record->nfields == 0 && record_has_counters(record))
		return 1;

	bool has_shapes = rules_of(record->type)->has_one_shape && !record_is_fact(record);
	bool keeps_one = has_shapes && shapes->policy != SHAPES_ALL;

	if (keeps_one && record_has_samples(record))
		count = follow_parent(shapes, group, count);
	for (size_t i = 1; has_shapes && i < count; i++)
		warn_of_mismatch(shapes, group[0], group[i]);
	if (!keeps_one) {
		order_for_output(group, count, arena);
		return count;
	}
	if (count)
		choose(shapes, group, count, arena);
	/*
	 * A frame that is dropped is remembered with the checksums "-". No real list starts so, and
	 * its inlinees are therefore dropped too.
	 */
	if (record_has_samples(record) && (given > 1 || shapes->chosen.len))
		remember_choice(shapes, record->key,
				count ? field_text(&group[0]->total.record, TAG_CFG) : SPAN("-"));
	return MIN(count, 1);
}
