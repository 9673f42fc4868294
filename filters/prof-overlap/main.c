/* prof-overlap - say how alike two profiles are */
#include "instr.h"
#include "program/filter.h"
#include "program/pair.h"
#include "report/gcov-names.h"
#include "sample.h"
#include "samples/merge.h"

/* The values of --kind. "pgo" means either family, as it does in the other filters. */
static const char *const kinds[] = {"auto", "instr", "sample", "pgo", NULL};
static const enum family family_of_kind[] = {FAMILY_NONE, FAMILY_INSTR, FAMILY_SAMPLE, FAMILY_NONE};

/* The state of a comparison. Do not copy or move it: its members point to each other. */
struct comparison {
	struct overlap_options options;
	struct report report;
	enum family family;

	struct reader *readers[SIDES];
	struct profile profiles[SIDES];
	struct trees trees[SIDES];
	struct instr_overlap *instr;
	struct error *error;
};

/*
 * With --first, instrumented functions are scored in the order of the input, as in LLVM, so they
 * are not summed in a profile first.
 */
static bool
add_record(struct comparison *c, enum side side, struct record *record)
{
	if (!like_llvm.reports || !record_has_counters(record) || record_is_gcov(record))
		return profile_add(&c->profiles[side], record, c->error);
	instr_add(c->instr, side, record);
	return mix_add(&c->profiles[side].merge.mix, record, c->error);
}

static bool
read_side(struct comparison *c, enum side side)
{
	struct profile *profile = &c->profiles[side];
	struct tree_loader loader;

	/* Trees find a function by the address of its name, so both sides need the same pool. */
	tree_loader_start(&loader, profile, &c->profiles[BASE].names);
	for (struct record *record; (record = tree_loader_next(&loader, c->readers[side]));)
		if (!add_record(c, side, record))
			reader_blame(c->readers[side]);
	if (!failed(c->error))
		tree_loader_finish(&loader, profile, &c->trees[side]);
	tree_loader_free(&loader);
	return !failed(c->error);
}

static void
score_side(struct comparison *c, enum side side)
{
	for (size_t i = 0; i < c->profiles[side].records.len; i++)
		instr_add(c->instr, side, c->profiles[side].records.items[i]);
}

/*
 * Checks that a profile has the family that is compared. Unless --kind chose that, the first
 * profile with records does.
 */
static bool
check_family(struct comparison *c, enum side side)
{
	const struct profile *profile = &c->profiles[side];

	for (enum family family = FAMILY_INSTR; family < FAMILY_COUNT; family++) {
		if (c->family == FAMILY_NONE && family != FAMILY_HEAP &&
		    profile_has(profile, family))
			c->family = family;
		if (profile_has(profile, family) && !profile_has(profile, c->family))
			return fail(c->error, "%s: expected %s records, found %s records",
				    c->report.labels[side],
				    c->family ? family_name(c->family)
					      : "instrumentation or sample",
				    family_name(family));
	}
	return true;
}

/* Either profile may have the names of GCC's functions, so both are read before any is scored. */
static double
compare_gcov(struct comparison *c)
{
	if (!read_side(c, TEST) || !check_family(c, TEST))
		return 0;
	name_gcov_functions(c->profiles, SIDES);
	score_side(c, BASE);
	instr_end_base(c->instr);
	score_side(c, TEST);
	return instr_finish(c->instr);
}

/*
 * Compares the profiles, and returns the figure that --fail-under tests. On failure it sets the
 * error.
 */
static double
compare(struct comparison *c)
{
	if (!read_side(c, BASE) || !check_family(c, BASE))
		return 0;
	if (c->family == FAMILY_GCOV)
		return compare_gcov(c);
	score_side(c, BASE);
	instr_end_base(c->instr);
	if (!read_side(c, TEST) || !check_family(c, TEST))
		return 0;
	score_side(c, TEST);
	if (c->family != FAMILY_SAMPLE)
		return instr_finish(c->instr);
	/* A stream can hold both families. Discard any details of instrumented functions. */
	c->report.text.len = 0;
	return trees_overlap(&c->report, c->profiles, c->trees, &c->options, c->error);
}

static double
run(struct comparison *c, struct filter *filter, char **paths)
{
	struct reader test;
	double figure = 0;

	c->error = &filter->error;
	c->readers[BASE] = &filter->in;
	c->readers[TEST] = &test;
	c->instr = instr_new(&c->report, &c->options);
	for (enum side side = BASE; side < SIDES; side++) {
		profile_init(&c->profiles[side], shapes_or_first(SHAPES_HOTTEST));
		if (!c->report.labels[side])
			c->report.labels[side] = input_name(paths[side]);
	}
	reader_init(&test, &paths[TEST], 1, filter->rules, c->error);
	if (filter_start(filter, (struct operands){paths, 1}))
		figure = compare(c);
	if (!failed(c->error))
		output_write(&filter->out, buf_view(&c->report.text));
	reader_free(&test);
	instr_free(c->instr);
	for (enum side side = BASE; side < SIDES; side++) {
		trees_free(&c->trees[side]);
		profile_free(&c->profiles[side]);
	}
	buf_free(&c->report.text);
	return figure;
}

/* Applies --fail-under to the figure as the report rounds it, so that equal profiles reach 100. */
static int
gate(double figure, struct ratio least)
{
	const double least_percent = (double)least.numerator / (double)least.denominator;

	if (figure * 100 + 0.0005 >= least_percent)
		return EXIT_SUCCESS;
	complain("the profiles agree to %.3f%%, which is under %g%%", figure * 100, least_percent);
	return EXIT_FAILURE;
}

int
main(int argc, char *argv[])
{
	static const char *const types[] = {"text", "tsv", NULL};
	struct filter filter = {.product = PRODUCT_REPORT, .rules.refuses_coverage = true};
	struct comparison c = {.options = {.value_cutoff = COUNT_UNSET, .hot = THRESHOLD_HOT}};
	struct ratio least = {0, 1};
	int type = 0, kind = 0;
	const struct option options[] = {
	    OPT_CHOICE('t', "type", "TYPE", &type, types, "the form of the report"),
	    OPT_LEAST_PERCENT(0, "fail-under", &least,
			      "exit 1 if the profiles are less than PERCENT alike"),
	    OPT_CHOICE(0, "kind", "KIND", &kind, kinds, "the records to compare"),
	    OPT_FLAG(0, "cs", &c.options.cs, "compare the context-sensitive IR records"),
	    OPT_STRING(0, "function", "TEXT", &c.options.function,
		       "report on each function with TEXT in its name"),
	    OPT_NUMBER(0, "value-cutoff", "N", &c.options.value_cutoff, 0, UINT64_MAX,
		       "report on each function with a test count of N or more"),
	    OPT_MILLIONTHS(
		"similarity-cutoff", &c.options.similarity_cutoff, UINT64_MAX,
		"report on each sampled function whose similarity is under SHARE (99% or 990000)"),
	    THRESHOLD_OPTIONS("hot", &c.options.hot),
	    OPT_FLAG(0, "context-summary", &c.options.context_summary,
		     "count each context apart when finding the hot count"),
	    OPT_STRING(0, "base-label", "TEXT", &c.report.labels[BASE],
		       "name the base profile TEXT in the report"),
	    OPT_STRING(0, "test-label", "TEXT", &c.report.labels[TEST],
		       "name the test profile TEXT in the report"),
	    OPT_AS_LLVM("first", "compute every figure exactly as llvm-profdata does"),
	    REPORT_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-overlap", "[options] base test",
					"Say how alike two profiles are.", options, DIALECT_POSIX};
	struct operands streams = filter_parse(&filter, &program, argc, argv);

	pair_check_operands(streams);
	c.report.is_table = type != 0;
	c.family = family_of_kind[kind];

	double figure = run(&c, &filter, streams.words);

	return filter_finish(&filter) == EXIT_SUCCESS ? gate(figure, least) : EXIT_FAILURE;
}
