/* The options of prof-fmt that concern reports of source coverage. */
#ifndef FORMATS_SHARED_COVERAGE_OPTIONS_H
#define FORMATS_SHARED_COVERAGE_OPTIONS_H

#include "base/options.h"

struct percentage {
	struct ratio value;
	struct span text; /* as it was typed, less any percent sign; empty if it was not given */
};

/* The least coverage that passes. */
struct coverage_gates {
	struct percentage lines, branches, functions, conditions;
};

/* Which functions of a tracefile have their last line. The words are in this order. */
enum last_lines { LAST_LINES_NEEDED, LAST_LINES_ALL, LAST_LINES_NONE };
extern const char *const last_lines_words[];

struct coverage_write_options {
	int last_lines; /* an enum last_lines */
	bool lists_uncovered;
	bool omits_methods, omits_conditions, marks_throws;
	uint64_t max_size; /* or 0 for the default */
	const char *title; /* or NULL */
	struct coverage_gates gates;
};

const char *option_set_percentage(const struct option *option, const char *text);

/* clang-format off */
#define OPT_PERCENTAGE(name, target, help) \
	{OPTION_(0, name, "PERCENT", percentage, struct percentage, target, help)}

/* Rows for a table of options. The struct starts zeroed. */
#define COVERAGE_WRITE_OPTIONS(options) \
	OPT_FLAG(0, "uncovered", &(options)->lists_uncovered, \
		 "list the lines that never ran in -t table"), \
	OPT_STRING(0, "title", "TEXT", &(options)->title, "the heading of -t html"), \
	OPT_FLAG(0, "no-methods", &(options)->omits_methods, \
		 "leave the functions out of -t cobertura"), \
	OPT_CHOICE(0, "last-lines", "WHICH", &(options)->last_lines, last_lines_words, \
		   "the functions whose last line -t lcov gives"), \
	OPT_FLAG(0, "mark-throws", &(options)->marks_throws, \
		 "in -t lcov, mark the branches of exceptions for lcov 2"), \
	OPT_FLAG(0, "no-mcdc", &(options)->omits_conditions, \
		 "leave the conditions out of -t lcov, for lcov 2.0"), \
	OPT_SIZE(0, "max-size", &(options)->max_size, \
		 "keep -t markdown within SIZE; the default fits a comment"), \
	OPT_PERCENTAGE("fail-under", &(options)->gates.lines, \
		       "exit with 3 if less of the lines is covered"), \
	OPT_PERCENTAGE("fail-under-branches", &(options)->gates.branches, \
		       "or less of the branches"), \
	OPT_PERCENTAGE("fail-under-functions", &(options)->gates.functions, \
		       "or less of the functions"), \
	OPT_PERCENTAGE("fail-under-conditions", &(options)->gates.conditions, \
		       "or less of the MC/DC conditions")
/* clang-format on */

#endif
