/* prof-diff - what changed between two profiles, and set operations on them */
#include "formats/shared/format.h"
#include "gates.h"
#include "lines.h"
#include "losses.h"
#include "moves.h"
#include "program/filter.h"
#include "program/pair.h"
#include "report.h"
#include "report/gcov-names.h"
#include "sets.h"

enum { MAX_RULES_SHOWN = 10 };

struct request {
	int operation, kind;
	uint64_t top;
	struct gates gates;
	const char *rules_path; /* or NULL */
	bool stale_first, is_absolute, verbose, cs;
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

/* Writes the rules that repair moved files to path, or if that is NULL, shows the first few. */
static void
write_rules(const struct changes *changes, const char *path, struct filter *filter)
{
	struct buf rules = {0};
	struct output out = {0};
	size_t shown = 0;

	moves_put_rules(&rules, changes);
	if (path && report_open(filter, &out, path)) {
		output_write(&out, buf_view(&rules));
		output_commit(&out, &filter->error);
	}
	for (struct span rest = buf_view(&rules); !path && rest.len; shown++) {
		const struct span rule = span_cut(&rest, '\n');

		if (shown == MAX_RULES_SHOWN) {
			inform("more has moved; --remap-rules FILE writes every rule");
			break;
		}
		inform("moved; prof-remap repairs it with the rule: %.*s", (int)rule.len, rule.ptr);
	}
	buf_free(&rules);
}

/* Writes the report, and returns whether the gates are passed. */
static bool
report(const struct profile pair[SIDES], const struct request *request, struct filter *filter)
{
	const enum family family = choose_family(pair, request->kind, &filter->error);
	const bool has_first_round = profile_has_round(&pair[BEFORE], ROUND_FIRST) ||
				     profile_has_round(&pair[AFTER], ROUND_FIRST);
	const enum round round = request->cs || !has_first_round ? ROUND_CS : ROUND_FIRST;
	const enum row_order order = request->stale_first ? STALE_FIRST : LARGEST_FIRST;
	struct changes changes = {.is_absolute = request->is_absolute};
	bool passed = true;

	if (family == FAMILY_COVERAGE) {
		if (request->stale_first || request->gates.max_stale.denominator)
			return fail(&filter->error, "--stale-first and the --fail options are for "
						    "profiles, not for coverage");
		report_lines(pair, request->top,
			     request->verbose || output_is_terminal(&filter->out), &filter->out,
			     &filter->error);
		return true;
	}
	changes_find(&changes, pair, family, round);
	if (request->stale_first)
		losses_find(&changes);
	if (!failed(&filter->error) &&
	    labels_demangle(&changes.labels, chosen_demangler(&request->names), &filter->error)) {
		report_rows(&changes, order, request->top, &filter->out);
		output_flush(&filter->out);
		if (request->stale_first)
			write_rules(&changes, request->rules_path, filter);
		if (request->verbose || output_is_terminal(&filter->out))
			report_totals(&changes, order);
		passed = gates_pass(&request->gates, pair, &changes, family, round);
	}
	changes_free(&changes);
	return passed;
}

/* Returns whether the gates are passed. */
static bool
run(const struct request *request, char *const paths[SIDES], struct filter *filter)
{
	struct profile pair[SIDES];
	struct spellings spellings = {0};
	bool passed = true;

	if (read_both(pair, paths, filter) && check_alike(pair, paths, &filter->error)) {
		if (request->stale_first)
			name_unmoved_gcov_functions(pair);
		else if (request->operation == SET_NONE)
			name_gcov_functions(pair, SIDES);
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
check_usage(const struct request *request, const char *output)
{
	if (request->operation != SET_NONE && request->stale_first)
		misuse("--stale-first, --fail-lost and --remap-rules are for the report, "
		       "not for a set operation");
	if (request->rules_path && strcmp(request->rules_path, output ? output : "-") == 0)
		misuse("--remap-rules and the report cannot go to the same place; use -o");
	if (request->operation != SET_NONE &&
	    (request->gates.max_stale.denominator || request->top || request->cs ||
	     request->is_absolute || request->kind >= 0 || chosen_demangler(&request->names)))
		misuse("--fail-stale, --top, --absolute, --cs, --kind and --demangle are for the "
		       "report, not for a set operation");
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.rules.refuses_addresses = true};
	struct request r = {.kind = -1};
	const struct option options[] = {
	    OPT_NUMBER('n', "top", "N", &r.top, 0, UINT64_MAX, "list only the first N rows"),
	    OPT_FLAG(0, "absolute", &r.is_absolute, "compare weights, and not shares of the whole"),
	    OPT_FLAG(0, "stale-first", &r.stale_first,
		     "list first the functions whose counts a compiler would lose, and why"),
	    OPT_PERCENT(0, "fail-lost", &r.gates.max_lost,
			"exit 1 if a compiler would lose more than PERCENT of A's weight"),
	    OPT_PERCENT(0, "fail-stale", &r.gates.max_stale,
			"exit 1 if more than PERCENT of A's weight has a changed hash"),
	    OPT_STRING(0, "remap-rules", "FILE", &r.rules_path,
		       "write to FILE the prof-remap rules that repair moved files"),
	    OPT_CHOICE(0, "kind", "KIND", &r.kind, family_words, "the kind of profile to compare"),
	    OPT_FLAG(0, "cs", &r.cs, "compare the context-sensitive round of counters"),
	    OPT_FLAG('v', "verbose", &r.verbose, "print totals on standard error"),
	    OPT_SELECT(0, "subtract", &r.operation, SET_SUBTRACT,
		       "write A's counts minus B's, or 0 where B's are larger"),
	    OPT_SELECT(0, "intersect", &r.operation, SET_INTERSECT,
		       "write the smaller of each pair of counts"),
	    OPT_SELECT(0, "only", &r.operation, SET_ONLY, "write the counts of A that are 0 in B"),
	    DEMANGLE_OPTIONS(&r.names),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-diff", "[options] A B",
	    "List what changed from stream A to B, or combine them as sets.", options,
	    DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);

	pair_check_operands(inputs);
	r.stale_first |= r.gates.max_lost.denominator || r.rules_path;
	check_usage(&r, filter.output_path);
	filter.product = r.operation == SET_NONE ? PRODUCT_REPORT : PRODUCT_STREAM;
	filter_start(&filter, inputs);

	const bool passed = run(&r, inputs.words, &filter);

	return filter_finish(&filter) == EXIT_SUCCESS && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
