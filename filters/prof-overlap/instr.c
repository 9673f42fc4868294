/* Each count is a share of its profile's total, and the overlap is the sum of the lesser shares. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sort.h"
#include "overlap.h"
#include "stream/name.h"

static const struct {
	const char *title, *topic;
} count_kinds[COUNT_KINDS] = {
    {"Edge", "edge"}, {"IndirectCall", "icall"}, {"MemOP", "memop"}, {"VTable", "vtable"}};

static bool
is_target(const struct field *field)
{
	return field->tag >= TAG_ICALL && field->tag <= TAG_VTABLE;
}

static uint32_t
kind_of(const struct field *target)
{
	return EDGES + 1 + (uint32_t)(target->tag - TAG_ICALL);
}

static struct sums
sums_of(const struct record *record)
{
	struct sums sums = {0};

	for (uint32_t i = 0; i < record->ncounts; i++)
		sums.of[EDGES] += (double)record->counts[i];
	for (uint32_t i = 0; i < record->nfields; i++)
		if (is_target(&record->fields[i]))
			sums.of[kind_of(&record->fields[i])] += (double)record->fields[i].value;
	return sums;
}

static void
add_sums(struct sums *total, struct sums more)
{
	for (size_t kind = 0; kind < COUNT_KINDS; kind++)
		total->of[kind] += more.of[kind];
}

static bool
is_selected(const struct overlap_options *options, const struct record *record)
{
	return record->type.kind == KIND_FE ||
	       record->type.kind == (options->cs ? KIND_CS : KIND_IR);
}

void
instr_count_base(struct instr_overlap *overlap, const struct record *record)
{
	if (is_selected(overlap->options, record))
		add_sums(&overlap->totals[BASE], sums_of(record));
}

/* Bitmaps and pseudo counts take no part, so this is less than same_shape asks. */
static bool
counts_align(const struct record *a, const struct record *b)
{
	for (enum tag tag = TAG_SITES; tag <= TAG_SITES_VTABLE; tag++)
		if (record_value(a, tag) != record_value(b, tag))
			return false;
	return a->hash == b->hash && a->ncounts == b->ncounts;
}

static uint64_t
hash_shape(struct span name, const struct record *record)
{
	uint64_t hash = hash_pair(record->hash, record->ncounts);

	for (enum tag tag = TAG_SITES; record->nfields && tag <= TAG_SITES_VTABLE; tag++)
		if (record_value(record, tag))
			hash = hash_pair(hash + tag, record_value(record, tag));
	return hash_span(hash, name);
}

static const struct record *
find_shape(const struct instr_overlap *overlap, struct span name, const struct record *like)
{
	struct probe probe = map_probe(&overlap->by_shape, hash_shape(name, like));

	for (const struct record *record; (record = map_next(&overlap->by_shape, &probe));)
		if (span_equal(record->name, name) && counts_align(record, like))
			return record;
	return NULL;
}

static bool
is_compared(const struct overlap_options *options, const struct record *record)
{
	/* LLVM totals the selected records alone, but then scores them all. */
	return options->first ? record_has_counters(record) : is_selected(options, record);
}

void
instr_set_base(struct instr_overlap *overlap, const struct profile *base)
{
	overlap->base = base;
	map_reserve(&overlap->by_shape, base->records.len);
	for (size_t i = 0; i < base->records.len; i++) {
		struct record *record = base->records.items[i];

		if (is_compared(overlap->options, record) &&
		    !find_shape(overlap, record->name, record))
			map_insert(&overlap->by_shape, hash_shape(record->name, record), record);
	}
}

static void
index_by_id(struct instr_overlap *overlap)
{
	size_t count = overlap->base->records.len;
	struct span *names = xmalloc_array(count, sizeof *names);
	uint64_t *ids = xmalloc_array(count, sizeof *ids);

	for (size_t i = 0; i < count; i++)
		names[i] = overlap->base->records.items[i]->name;
	name_ids(names, count, ids);
	map_reserve(&overlap->by_id, count + 1);
	for (size_t i = 0; i < count; i++) {
		struct record *record = overlap->base->records.items[i];

		if (is_compared(overlap->options, record) && !map_get_id(&overlap->by_id, ids[i]))
			map_put_id(&overlap->by_id, ids[i], record);
	}
	free(names);
	free(ids);
}

/* Any base record of this name, however it is spelled. Profiles of one build never ask. */
static const struct record *
find_name(struct instr_overlap *overlap, struct span name)
{
	if (overlap->by_id.cap == 0)
		index_by_id(overlap);
	return map_get_id(&overlap->by_id, name_id(name));
}

static void
add_pair(pair_list *pairs, uint64_t base, uint64_t test)
{
	if (base && test)
		*ARRAY_PUSH(*pairs) = (struct pair){{(double)base, (double)test}};
}

static void
end_group(pair_list *pairs)
{
	if (pairs->len && pairs->items[pairs->len - 1].of[BASE] > 0)
		*ARRAY_PUSH(*pairs) = (struct pair){0};
}

/* Group by group, since the order of the additions decides how a last digit of 5 is rounded. */
static double
score(const pair_list *pairs, size_t start, const struct sums totals[SIDES], size_t kind)
{
	double all = 0, group = 0;

	for (size_t i = start; i < pairs->len; i++) {
		double base = share_of(pairs->items[i].of[BASE], totals[BASE].of[kind]);
		double test = share_of(pairs->items[i].of[TEST], totals[TEST].of[kind]);

		group += MIN(base, test);
		if (pairs->items[i].of[BASE] == 0) {
			all += group;
			group = 0;
		}
	}
	return all;
}

static int
compare_targets(const void *left, const void *right)
{
	const struct target *a = left, *b = right;

	return a->site != b->site ? COMPARE(a->site, b->site) : COMPARE(a->id, b->id);
}

/* Targets without a name have one id, and so are paired in the order in which they come. */
static void
list_targets(target_list *targets, const struct record *record)
{
	targets->len = 0;
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];

		if (is_target(field))
			*ARRAY_PUSH(*targets) = (struct target){
			    place_of(kind_of(field), place_major(field->place)),
			    field->tag == TAG_MEMOP ? field->size : name_id(field->text),
			    field->value};
	}
	sort_stable(targets->items, targets->len, sizeof *targets->items, compare_targets);
}

static void
pair_targets(struct instr_overlap *overlap)
{
	const target_list *base = &overlap->targets[BASE], *test = &overlap->targets[TEST];
	uint64_t site = 0;

	for (size_t i = 0, j = 0; i < base->len && j < test->len;) {
		const struct target *a = &base->items[i], *b = &test->items[j];
		int order = compare_targets(a, b);

		i += order <= 0;
		j += order >= 0;
		if (order != 0)
			continue;
		if (a->site != site)
			end_group(&overlap->pairs[place_major(site)]);
		site = a->site;
		add_pair(&overlap->pairs[place_major(site)], a->count, b->count);
	}
	end_group(&overlap->pairs[place_major(site)]);
}

static void
pair_counts(struct instr_overlap *overlap, const struct record *base, const struct record *test)
{
	for (uint32_t i = 0; i < test->ncounts; i++)
		add_pair(&overlap->pairs[EDGES], base->counts[i], test->counts[i]);
	end_group(&overlap->pairs[EDGES]);
	if (base->nfields && test->nfields) {
		list_targets(&overlap->targets[BASE], base);
		list_targets(&overlap->targets[TEST], test);
		pair_targets(overlap);
	}
}

struct label {
	char text[80];
};

static struct label
label(const char *before, size_t kind, const char *after)
{
	struct label label;

	snprintf(label.text, sizeof label.text, "  %s%s%s", before, count_kinds[kind].title, after);
	return label;
}

static void
report_unmatched(const struct instr_overlap *overlap, size_t kind)
{
	double total = overlap->totals[TEST].of[kind];

	if (overlap->mismatched.functions)
		report_share(overlap->report,
			     label("Mismatched count percentage (", kind, ")").text, "mismatched",
			     share_of(overlap->mismatched.sums.of[kind], total));
	if (overlap->unique.functions)
		report_share(overlap->report,
			     label("Percentage of ", kind, " profile only in test_profile").text,
			     "test-only", share_of(overlap->unique.sums.of[kind], total));
}

/* Scores the pairs from starts on: those of one function, or of the whole program. */
static void
report_kinds(const struct instr_overlap *overlap, const size_t starts[COUNT_KINDS],
	     const struct sums totals[SIDES])
{
	struct report *report = overlap->report;

	for (size_t kind = 0; kind < COUNT_KINDS; kind++) {
		if (totals[BASE].of[kind] == 0 && totals[TEST].of[kind] == 0)
			continue;
		report->topic = count_kinds[kind].topic;
		report_share(report, label("", kind, " profile overlap").text, "overlap",
			     score(&overlap->pairs[kind], starts[kind], totals, kind));
		if (!report->function)
			report_unmatched(overlap, kind);
		report_sum(report, label("", kind, " profile base count sum").text, "base-sum",
			   totals[BASE].of[kind]);
		report_sum(report, label("", kind, " profile test count sum").text, "test-sum",
			   totals[TEST].of[kind]);
	}
}

static void
report_function(struct instr_overlap *overlap, const struct record *base, const struct record *test,
		const size_t starts[COUNT_KINDS])
{
	const struct sums sums[SIDES] = {sums_of(base), sums_of(test)};
	struct report *report = overlap->report;

	if (!report->is_table) {
		buf_puts(&report->text, "Function level:\n  Function: ");
		name_decode(&report->text, test->name);
		buf_printf(&report->text, " (Hash=%" PRIu64 ")\n", test->hash);
	}
	report->function = test;
	report->topic = count_kinds[EDGES].topic;
	report_count(report, "  # of edge counters overlap", "counters", test->ncounts);
	report_kinds(overlap, starts, sums);
}

static void
compare(struct instr_overlap *overlap, const struct record *base, const struct record *test)
{
	const struct overlap_options *options = overlap->options;
	size_t starts[COUNT_KINDS];

	for (size_t kind = 0; kind < COUNT_KINDS; kind++)
		starts[kind] = overlap->pairs[kind].len;
	overlap->matched++;
	pair_counts(overlap, base, test);
	if (record_heat(test) >= options->value_cutoff ||
	    (options->function && is_named(options, name_raw(&overlap->raw_name, test->name))))
		report_function(overlap, base, test, starts);
}

static void
add_unmatched(struct unmatched *unmatched, struct sums sums)
{
	unmatched->functions++;
	add_sums(&unmatched->sums, sums);
}

void
instr_add_test(struct instr_overlap *overlap, const struct record *record)
{
	if (!is_compared(overlap->options, record))
		return;

	struct sums sums = sums_of(record);
	const struct record *base = find_shape(overlap, record->name, record);
	const struct record *namesake = base ? base : find_name(overlap, record->name);

	if (is_selected(overlap->options, record))
		add_sums(&overlap->totals[TEST], sums);
	if (!namesake)
		add_unmatched(&overlap->unique, sums);
	else if (sums.of[EDGES] == 0)
		overlap->matched++;
	else if (base || (base = find_shape(overlap, namesake->name, record)))
		compare(overlap, base, record);
	else
		add_unmatched(&overlap->mismatched, sums);
}

static void
refuse_empty(struct instr_overlap *overlap, enum side side)
{
	overlap->report->text.len = 0;
	/* llvm-profdata's report is empty here. */
	if (overlap->options->first)
		warn("%s: the sum of edge counts is 0", overlap->report->labels[side]);
	else
		report_no_counts(overlap->report, side, "edge");
}

double
instr_finish(struct instr_overlap *overlap)
{
	static const size_t starts[COUNT_KINDS];
	struct report *report = overlap->report;

	for (enum side side = BASE; side < SIDES; side++)
		if (overlap->totals[side].of[EDGES] == 0) {
			refuse_empty(overlap, side);
			return 0;
		}
	report_program(report);
	report->topic = "functions";
	report_count(report, "  # of functions overlap", "both", overlap->matched);
	if (overlap->mismatched.functions)
		report_count(report, "  # of functions mismatch", "mismatched",
			     overlap->mismatched.functions);
	if (overlap->unique.functions)
		report_count(report, "  # of functions only in test_profile", "test-only",
			     overlap->unique.functions);
	report_kinds(overlap, starts, overlap->totals);
	return score(&overlap->pairs[EDGES], 0, overlap->totals, EDGES);
}

void
instr_free(struct instr_overlap *overlap)
{
	map_free(&overlap->by_shape);
	map_free(&overlap->by_id);
	for (size_t kind = 0; kind < COUNT_KINDS; kind++)
		free(overlap->pairs[kind].items);
	for (enum side side = BASE; side < SIDES; side++)
		free(overlap->targets[side].items);
	buf_free(&overlap->raw_name);
}
