/*
 * Computes the overlap of two instrumentation profiles. Each count is divided by its profile's
 * total, and the overlap is the sum, over all counts, of the smaller of the two shares.
 */
#include "instr.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/sort.h"
#include "functions.h"
#include "stream/name.h"

/* The kinds of count that are scored apart: edge counters, and then each kind of value profile. */
enum { EDGES, COUNT_KINDS = 1 + VALUE_KINDS };

struct sums {
	double of[COUNT_KINDS];
};

/*
 * One count in each of the two profiles. A pair of zeros marks the end of a function or value site.
 */
struct pair {
	double of[SIDES];
};

struct target {
	uint64_t site; /* the kind of count in the high half, and the site's index in the low */
	uint64_t id, count;
};

typedef ARRAY(struct pair) pair_list;
typedef ARRAY(struct target) target_list;

/* Functions of the test profile that have no counterpart. */
struct unmatched {
	uint64_t functions;
	struct sums sums;
};

struct instr_overlap {
	const struct overlap_options *options;
	struct report *report;

	struct functions base;
	struct sums totals[SIDES];
	/*
	 * The counts that are nonzero in both profiles. They are kept until the end, because
	 * scoring needs both totals.
	 */
	pair_list pairs[COUNT_KINDS];
	uint64_t matched;
	struct unmatched mismatched, unique;

	target_list targets[SIDES];
	struct buf raw_name;
};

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

static double
edge_sum(const struct record *record)
{
	/* Sum the high and low 32 bits apart, so that neither sum can overflow. */
	uint64_t high = 0, low = 0;

	for (uint32_t i = 0; i < record->ncounts; i++) {
		high += record->counts[i] >> 32;
		low += (uint32_t)record->counts[i];
	}
	return (double)high * 0x1p32 + (double)low;
}

static void
add_counts(struct sums *sums, const struct record *record)
{
	sums->of[EDGES] += edge_sum(record);
	for (uint32_t i = 0; i < record->nfields; i++)
		if (is_target(&record->fields[i]))
			sums->of[kind_of(&record->fields[i])] += (double)record->fields[i].value;
}

/*
 * Whether two records have the same numbers of counters and value sites. Unlike same_shape, it
 * ignores bitmaps and pseudo counts, which are not scored.
 */
static bool
counts_align(const struct record *a, const struct record *b)
{
	for (enum tag tag = TAG_SITES; tag <= TAG_SITES_VTABLE; tag++)
		if (record_value(a, tag) != record_value(b, tag))
			return false;
	return a->ncounts == b->ncounts;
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

/*
 * Returns the overlap of the pairs from start on. It sums each function or site first, as LLVM
 * does, because the order of the additions can change the last printed digit.
 */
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

static int
compare_ranked(const void *left, const void *right)
{
	const struct target *a = left, *b = right;
	int order = compare_targets(a, b);

	return order ? order : COMPARE(b->count, a->count);
}

/*
 * Lists a record's value targets by site and id. All unnamed targets of a site have the same id.
 * LLVM pairs those of the base, hottest first, with those of the test in their listed order, so the
 * two sides are sorted differently.
 */
static void
list_targets(target_list *targets, const struct record *record, enum side side)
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
	sort_stable(targets->items, targets->len, sizeof *targets->items,
		    side == BASE ? compare_ranked : compare_targets);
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
		list_targets(&overlap->targets[BASE], base, BASE);
		list_targets(&overlap->targets[TEST], test, TEST);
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

/*
 * Reports each kind of count, for one function or for the whole program. starts gives the first
 * pair to score.
 */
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
	struct sums sums[SIDES] = {0};
	struct report *report = overlap->report;

	add_counts(&sums[BASE], base);
	add_counts(&sums[TEST], test);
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
	if ((options->value_cutoff != COUNT_UNSET && record_heat(test) >= options->value_cutoff) ||
	    (options->function && is_named(options, name_raw(&overlap->raw_name, test->name))))
		report_function(overlap, base, test, starts);
}

static void
add_unmatched(struct unmatched *unmatched, const struct record *record)
{
	unmatched->functions++;
	add_counts(&unmatched->sums, record);
}

static void
add_test(struct instr_overlap *overlap, const struct record *test)
{
	const struct record *base = functions_find(&overlap->base, test);
	const struct record *namesake =
	    base ? base : functions_find_name(&overlap->base, test->name);

	if (!base && namesake)
		base = functions_find(&overlap->base,
				      &(struct record){.name = namesake->name, .hash = test->hash});
	if (!namesake)
		add_unmatched(&overlap->unique, test);
	else if (edge_sum(test) == 0)
		overlap->matched++;
	else if (base && counts_align(base, test))
		compare(overlap, base, test);
	else
		add_unmatched(&overlap->mismatched, test);
}

void
instr_add(struct instr_overlap *overlap, enum side side, struct record *record)
{
	enum kind kind = record->type.kind;
	bool is_selected = kind == KIND_FE || kind == KIND_GCOV ||
			   kind == (overlap->options->cs ? KIND_CS : KIND_IR);

	/*
	 * With --first, follow LLVM: it totals only the selected round of counters, but scores both
	 * rounds.
	 */
	if (!is_selected && !(like_llvm.reports && record_has_counters(record)))
		return;
	if (is_selected)
		add_counts(&overlap->totals[side], record);
	if (side == BASE)
		functions_add(&overlap->base, record);
	else
		add_test(overlap, record);
}

void
instr_end_base(struct instr_overlap *overlap)
{
	functions_index(&overlap->base);
}

static void
refuse_empty(struct instr_overlap *overlap, enum side side)
{
	overlap->report->text.len = 0;
	/* llvm-profdata prints no report in this case, so with --first only warn. */
	if (like_llvm.reports)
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

struct instr_overlap *
instr_new(struct report *report, const struct overlap_options *options)
{
	struct instr_overlap *overlap = xmalloc(sizeof *overlap);

	*overlap = (struct instr_overlap){.options = options, .report = report};
	return overlap;
}

void
instr_free(struct instr_overlap *overlap)
{
	functions_free(&overlap->base);
	for (size_t kind = 0; kind < COUNT_KINDS; kind++)
		free(overlap->pairs[kind].items);
	for (enum side side = BASE; side < SIDES; side++)
		free(overlap->targets[side].items);
	buf_free(&overlap->raw_name);
	free(overlap);
}
