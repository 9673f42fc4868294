/* prof-diff - what changed between two profiles, and set operations on them */
#include "changes.h"
#include "filter/filter.h"
#include "filter/pair.h"
#include "formats/shared/format.h"
#include "report/listing.h"
#include "sets.h"

struct request {
	int operation, kind;
	uint64_t top;
	struct ratio most_stale; /* in percent; the denominator is 0 if there is no gate */
	bool verbose, cs;
	struct report_write_options names;
};

/* Reads A and B. Each gets its own reader, so that each is checked to be a complete stream. */
static bool
read_both(struct profile pair[SIDES], char *const paths[SIDES], struct filter *filter)
{
	for (int side = 0; side < SIDES; side++) {
		reader_free(&filter->in);
		reader_init(&filter->in, paths + side, 1, filter->rules, &filter->error);
		profile_read(&pair[side], SHAPES_ALL, &filter->in);
	}
	return !failed(&filter->error);
}

static bool
check_alike(const struct profile pair[SIDES], char *const paths[SIDES], struct error *error)
{
	struct mix mix = pair[BEFORE].merge.mix;

	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (!mix_add_type(&mix, profile_type(&pair[AFTER], family), error))
			return fail_at(error, "%s and %s", input_name(paths[BEFORE]),
				       input_name(paths[AFTER]));
	return true;
}

static enum family
choose_family(const struct profile pair[SIDES], int kind, struct error *error)
{
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (families_of_word(kind) & FAMILY_BIT(family) &&
		    (profile_has(&pair[BEFORE], family) || profile_has(&pair[AFTER], family)))
			return family;
	if (kind >= 0)
		error_set(error, "neither profile has anything of --kind %s", family_words[kind]);
	return FAMILY_NONE;
}

static bool
exceeds(uint64_t part, uint64_t whole, struct ratio percent)
{
	percent.denominator = saturating_mul(percent.denominator, 100);
	return part > scale_down(whole, percent);
}

static bool
passes_gate(const struct changes *changes, struct ratio most_stale, const char *weight)
{
	struct buf stale = {0};

	if (!exceeds(changes->stale_weight, changes->totals[BEFORE], most_stale))
		return true;
	buf_percent(&stale, changes->stale_weight, changes->totals[BEFORE]);
	complain("%s%% of the %s is stale, more than --fail-stale allows", buf_string(&stale),
		 weight);
	buf_free(&stale);
	return false;
}

/*
 * Applies --fail-stale. It checks both rounds of context-sensitive PGO, because the compiler uses
 * both.
 */
static bool
check_stale(const struct profile pair[SIDES], const struct changes *reported, enum family family,
	    enum round round, struct ratio most_stale)
{
	struct changes other = {0};

	if (family == FAMILY_INSTR)
		changes_find(&other, pair, family, round == ROUND_CS ? ROUND_FIRST : ROUND_CS);
	if (!reported->has_versions && !other.has_versions)
		warn("--fail-stale cannot fail: no function has a hash or checksum in both "
		     "profiles");

	const bool passed = passes_gate(reported, most_stale, "weight") &&
			    passes_gate(&other, most_stale, "other round's weight");

	changes_free(&other);
	return passed;
}

/* Returns whether the gate, if there is one, is passed. */
static bool
report(const struct profile pair[SIDES], const struct request *request, struct filter *filter)
{
	const enum family family = choose_family(pair, request->kind, &filter->error);
	const bool has_first_round = profile_has_round(&pair[BEFORE], ROUND_FIRST) ||
				     profile_has_round(&pair[AFTER], ROUND_FIRST);
	const enum round round = request->cs || !has_first_round ? ROUND_CS : ROUND_FIRST;
	struct changes changes = {0};
	bool passed = true;

	changes_find(&changes, pair, family, round);
	if (!failed(&filter->error) &&
	    labels_demangle(&changes.labels, chosen_demangler(&request->names), &filter->error)) {
		changes_list(&changes, request->top, &filter->out);
		output_flush(&filter->out);
		if (request->verbose || output_is_terminal(&filter->out))
			changes_summarize(&changes);
		passed = !request->most_stale.denominator ||
			 check_stale(pair, &changes, family, round, request->most_stale);
	}
	changes_free(&changes);
	return passed;
}

/* Returns whether the gate, if there is one, is passed. */
static bool
run(const struct request *request, char *const paths[SIDES], struct filter *filter)
{
	struct profile pair[SIDES];
	struct spellings spellings = {0};
	bool passed = true;

	if (read_both(pair, paths, filter) && check_alike(pair, paths, &filter->error)) {
		pair_agree_on_names(pair, &spellings);
		if (request->operation == SET_NONE)
			passed = report(pair, request, filter);
		else
			combine((enum set_operation)request->operation, &pair[BEFORE], &pair[AFTER],
				output_sink(&filter->out), &filter->error);
	}
	profile_free(&pair[BEFORE]);
	profile_free(&pair[AFTER]);
	spellings_free(&spellings);
	return passed;
}

static void
check_usage(const struct request *request)
{
	if (request->most_stale.numerator > saturating_mul(request->most_stale.denominator, 100))
		misuse("--fail-stale: expected a percentage from 0 to 100");
	if (request->operation != SET_NONE &&
	    (request->most_stale.denominator || request->top || request->cs || request->kind >= 0 ||
	     chosen_demangler(&request->names)))
		misuse("--fail-stale, --top, --cs, --kind and --demangle are for the report, "
		       "not for a set operation");
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct request r = {.kind = -1};
	const struct option options[] = {
	    OPT_NUMBER('n', "top", "N", &r.top, 0, UINT64_MAX, "list the N largest changes"),
	    OPT_RATIO(0, "fail-stale", "PERCENT", &r.most_stale,
		      "exit 1 if more of A's weight than this is stale"),
	    OPT_CHOICE(0, "kind", "KIND", &r.kind, family_words, "the kind of profile to compare"),
	    OPT_FLAG(0, "cs", &r.cs, "compare the context-sensitive round of counters"),
	    OPT_FLAG('v', "verbose", &r.verbose, "print totals on standard error"),
	    OPT_SELECT(0, "subtract", &r.operation, SET_SUBTRACT,
		       "write A's counts minus B's, or 0 where B's are larger"),
	    OPT_SELECT(0, "intersect", &r.operation, SET_INTERSECT,
		       "write the smaller of each pair of counts"),
	    OPT_SELECT(0, "only", &r.operation, SET_ONLY, "write the counts of A that are 0 in B"),
	    REPORT_WRITE_OPTIONS(&r.names),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-diff", "[options] A B",
	    "List what changed from stream A to B, or combine them as sets.", options,
	    DIALECT_POSIX};
	struct operands inputs = options_parse(&program, argc, argv);

	pair_check_operands(inputs);
	check_usage(&r);
	filter.bare = filter.bare || r.operation == SET_NONE;
	filter_start(&filter, inputs);

	const bool passed = run(&r, inputs.words, &filter);

	return filter_finish(&filter) == EXIT_SUCCESS && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
