/* The command line parser. A program describes its options in a table, which also gives --help. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stdbool.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/policy.h"

typedef ARRAY(const char *) string_list;

struct option {
	char letter;	      /* or 0 */
	const char *name;     /* without dashes */
	const char *argument; /* its name in the help, or NULL for a switch */
	const char *help;     /* or NULL to leave the option out of the help */
	/*
	 * Parses text into target. Returns NULL, or on failure a description of what it expected. A
	 * switch is passed "true".
	 */
	const char *(*set)(const struct option *option, const char *text);
	void *target;
	uint64_t low, high;	    /* a number's range; low is the constant of OPT_SELECT */
	const char *const *choices; /* ends in NULL */
};

/* Each setter needs a target of one type. The macros below make the compiler check it. */
const char *option_set_flag(const struct option *option, const char *text);
const char *option_set_as_llvm(const struct option *option, const char *text);
const char *option_set_constant(const struct option *option, const char *text);
const char *option_set_string(const struct option *option, const char *text);
const char *option_set_list(const struct option *option, const char *text);
const char *option_set_number(const struct option *option, const char *text);
const char *option_set_size(const struct option *option, const char *text);
const char *option_set_real(const struct option *option, const char *text);
const char *option_set_ratio(const struct option *option, const char *text);
const char *option_set_percent(const struct option *option, const char *text);
const char *option_set_least_percent(const struct option *option, const char *text);
const char *option_set_millionths(const struct option *option, const char *text);
const char *option_set_choice(const struct option *option, const char *text);

/*
 * Parses a share for the option of that name: a number of millionths such as 990000, or a
 * percentage such as 99%. It exits on a number below 10000, which was probably meant as a
 * percentage.
 */
bool option_parse_millionths(const char *name, struct span text, uint64_t *value);

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define OPTION_(letter_, name_, argument_, setter, type, target_, help_) \
	.letter = (letter_), .name = (name_), .argument = (argument_), .help = (help_), \
	.set = option_set_##setter, .target = _Generic((target_), type *: (target_))
/* NOLINTEND(bugprone-macro-parentheses) */

#define OPT_FLAG(letter, name, target, help) \
	{OPTION_(letter, name, NULL, flag, bool, target, help)}
/* The switch for base/policy.h, which is called first or as-llvm. */
#define OPT_AS_LLVM(name_, help_) {.name = (name_), .help = (help_), .set = option_set_as_llvm}
/* One of several switches that each store a constant. */
#define OPT_SELECT(letter, name, target, value, help) \
	{OPTION_(letter, name, NULL, constant, int, target, help), .low = (value)}
#define OPT_STRING(letter, name, argument, target, help) \
	{OPTION_(letter, name, argument, string, const char *, target, help)}
/* An option that may be repeated. */
#define OPT_LIST(letter, name, argument, target, help) \
	{OPTION_(letter, name, argument, list, string_list, target, help)}
#define OPT_NUMBER(letter, name, argument, target, least, most, help) \
	{OPTION_(letter, name, argument, number, uint64_t, target, help), \
	 .low = (least), .high = (most)}
/* A size in bytes, with an optional K, M, G or T. */
#define OPT_SIZE(letter, name, target, help) \
	{OPTION_(letter, name, "SIZE", size, uint64_t, target, help)}
/* A real number from 0 to most. */
#define OPT_REAL(letter, name, argument, target, most, help) \
	{OPTION_(letter, name, argument, real, double, target, help), .high = (most)}
#define OPT_RATIO(letter, name, argument, target, help) \
	{OPTION_(letter, name, argument, ratio, struct ratio, target, help)}
/* A percentage from 0 to 100, with or without a percent sign. */
#define OPT_PERCENT(letter, name, target, help) \
	{OPTION_(letter, name, "PERCENT", percent, struct ratio, target, help)}
/* The same for the least that passes a gate, where 0.8 in place of 80 would pass anything. */
#define OPT_LEAST_PERCENT(letter, name, target, help) \
	{OPTION_(letter, name, "PERCENT", least_percent, struct ratio, target, help)}
/* A share, stored in millionths. See option_parse_millionths. */
#define OPT_MILLIONTHS(name, target, most, help) \
	{OPTION_(0, name, "SHARE", millionths, uint64_t, target, help), .high = (most)}
/* One of a list of words. It stores the word's index. */
#define OPT_CHOICE(letter, name, argument, target, words, help) \
	{OPTION_(letter, name, argument, choice, int, target, help), .choices = (words)}
#define OPT_END {0}
/* clang-format on */

enum dialect {
	DIALECT_POSIX, /* -ab -oFILE -o FILE --name=VALUE --name VALUE, before or after operands */
	DIALECT_COMMAND, /* the same, but the first operand ends the options */
	DIALECT_LLVM,	 /* one or two dashes, no groups, and =true or =false on switches */
};

struct program {
	const char *name;
	const char *synopsis; /* what follows the name */
	const char *purpose;  /* one sentence */
	const struct option *options;
	enum dialect dialect;
};

struct operands {
	char **words; /* within argv, and ending in NULL */
	size_t count;
};

/*
 * Parses the command line and sets up the process, so call it first in main. It exits after --help
 * and --version, and on misuse.
 */
struct operands options_parse(const struct program *program, int argc, char *argv[]);

/* After options_parse: the program's argv[0], and whether the command line had an option. */
const char *options_invoked_as(void);
bool option_was_given(const struct option *option);

#endif
