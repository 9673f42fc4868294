/* Parses a command line by a program's table of options, and prints --help. */
#include "base/options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/diag.h"
#include "base/hash.h"

enum { HELP_COLUMN = 30, HELP_WIDTH = 80 };

struct parser {
	const struct program *program;
	char **next; /* the words not yet looked at, ending in NULL */
	struct operands operands;
};

struct given_option {
	const struct option *option;
	const char *text;
	size_t operands_before;
};

/* A process has only one command line, so these can be global. */
static const char *invoked_as = "";
static ARRAY(struct given_option) given;

const char *
options_invoked_as(void)
{
	return invoked_as;
}

bool
option_was_given(const struct option *option)
{
	for (size_t i = 0; i < given.len; i++)
		if (given.items[i].option == option)
			return true;
	return false;
}

/* Prints words in the help's right column, and returns the column reached. */
static int
print_wrapped(int column, const char *text)
{
	for (struct span rest = span_of(text); rest.len;) {
		struct span word = span_cut_word(&rest);

		if (column + 1 + (int)word.len > HELP_WIDTH)
			column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
		column += printf(" %.*s", (int)word.len, word.ptr);
	}
	return column;
}

static void
print_option(const struct option *option)
{
	int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

	column += printf("--%s", option->name);
	if (option->argument)
		column += printf(" %s", option->argument);
	if (column >= HELP_COLUMN - 1) {
		putchar('\n');
		column = 0;
	}
	column += printf("%*s", HELP_COLUMN - 1 - column, "");
	column = print_wrapped(column, option->help);
	for (size_t i = 0; option->choices && option->choices[i]; i++) {
		char word[64];

		snprintf(word, sizeof word, "%s%s%s", i ? "" : "(", option->choices[i],
			 option->choices[i + 1] ? "," : ")");
		column = print_wrapped(column, word);
	}
	putchar('\n');
}

static void
print_help(const struct program *program)
{
	printf("usage: %s %s\n%s\n\n", program->name, program->synopsis, program->purpose);
	for (const struct option *option = program->options; option->name; option++)
		if (option->help)
			print_option(option);
	print_option(&(struct option){.name = "help", .help = "print this text"});
	print_option(&(struct option){.name = "version", .help = "print the version"});
}

/* Exits if name is --help or --version. */
static void
handle_help_and_version(const struct program *program, struct span name)
{
	if (span_is(name, "help") || span_is(name, "h"))
		print_help(program);
	else if (span_is(name, "version"))
		printf("%s (%s) %s\n", program->name, PACKAGE_NAME, PACKAGE_VERSION);
	else
		return;
	if (fflush(stdout) != 0 || ferror(stdout))
		die("standard output: %s", strerror(errno));
	exit(EXIT_SUCCESS);
}

/* Finds an option by its name or letter. Exits if there is none. */
static const struct option *
find_option(const struct program *program, struct span name, const char *dashes)
{
	for (const struct option *option = program->options; option->name; option++)
		if (span_is(name, option->name) || (name.len == 1 && *name.ptr == option->letter))
			return option;
	handle_help_and_version(program, name);

	char word[DETAILS_BYTES];

	snprintf(word, sizeof word, "%s%.*s", dashes, SPAN_BRIEF(name));
	misuse_as(PROBLEM_UNKNOWN_OPTION, word, "unknown option '%s'", word);
}

static _Noreturn void
refuse_value(const struct option *option, const char *text, const char *expected)
{
	const enum problem problem = !option->argument ? PROBLEM_BAD_SWITCH
				     : option->choices ? PROBLEM_BAD_CHOICE
						       : PROBLEM_BAD_NUMBER;
	char details[DETAILS_BYTES];

	snprintf(details, sizeof details, "%s %s", option->name, text);
	misuse_as(problem, details, "--%s: expected %s, found '%s'", option->name, expected, text);
}

/* attached is the value that came in the option's own word, if any. */
static void
apply(struct parser *parser, const struct option *option, const char *attached)
{
	const char *text = attached;

	if (!option->argument && attached && parser->program->dialect != DIALECT_LLVM)
		misuse("--%s takes no value", option->name);
	if (!text && option->argument && !*parser->next)
		misuse_as(PROBLEM_MISSING_VALUE, option->name, "--%s needs a value: %s",
			  option->name, option->argument);
	if (!text)
		text = option->argument ? *parser->next++ : "true";

	const char *expected = option->set(option, text);

	if (expected)
		refuse_value(option, text, expected);
	*ARRAY_PUSH(given) = (struct given_option){option, text, parser->operands.count};
}

/* A weight with a comma names its own input. Any other is for all the operands. */
static bool
is_common_weight(const struct given_option *g)
{
	return strcmp(g->option->name, "weight") == 0 && !strchr(g->text, ',');
}

/*
 * Whoever gives two names or two weights expects both to count, and whoever puts a weight between
 * operands expects it to count for only some. Any other setting overrides an earlier one, so that a
 * script's defaults can be changed.
 */
static void
refuse_ambiguity(const struct parser *parser)
{
	for (const struct given_option *g = given.items; g && g < given.items + given.len; g++) {
		const bool is_weight = is_common_weight(g);

		if (!is_weight && g->option->set != option_set_string)
			continue;
		if (is_weight && g->operands_before && g->operands_before < parser->operands.count)
			misuse("-w %s stands between operands, but would apply to them all; to "
			       "weight one, use prof-parse -w N,FILE",
			       g->text);
		for (const struct given_option *later = g + 1; later < given.items + given.len;
		     later++)
			if (later->option == g->option &&
			    (is_weight ? is_common_weight(later)
				       : strcmp(g->text, later->text) != 0))
				misuse("--%s takes one value, but was given '%s' and '%s'%s",
				       g->option->name, g->text, later->text,
				       is_weight ? "; to weight one input, use prof-parse -w N,FILE"
						 : "");
	}
}

static void
parse_long(struct parser *parser, const char *word)
{
	const char *dashes = word[1] == '-' ? "--" : "-", *name = word + strlen(dashes);
	size_t len = strcspn(name, "=");

	apply(parser, find_option(parser->program, (struct span){name, len}, dashes),
	      name[len] ? name + len + 1 : NULL);
}

static void
parse_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct option *option =
		    find_option(parser->program, (struct span){letters, 1}, "-");

		apply(parser, option, option->argument && letters[1] ? letters + 1 : NULL);
		if (option->argument)
			return;
	}
}

/*
 * Opens /dev/null on any standard descriptor that is closed. Otherwise the next file opened would
 * get that number, and be read as input or receive messages. It is opened in the wrong direction,
 * so that using it still fails.
 */
static void
reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
			die("descriptor %d is closed", fd);
}

static void
limit_threads(void)
{
	const char *text = getenv(THREADS_VARIABLE);
	uint64_t limit = 0;

	if (!text || !*text)
		return;
	if (!parse_decimal(span_of(text), &limit) || limit == 0 || limit > MOST_THREADS)
		misuse(THREADS_VARIABLE ": expected a number from 1 to %d, found '%s'",
		       MOST_THREADS, text);
	thread_limit_set((unsigned)limit);
}

struct operands
options_parse(const struct program *program, int argc, char *argv[])
{
	struct parser parser = {program, argv + (argc > 0), {argv + (argc > 0), 0}};
	bool options_ended = false;

	invoked_as = argc > 0 ? argv[0] : program->name;
	diag_set_program(program->name);
	reserve_standard_descriptors();
	alloc_tune();
	hash_draw_seed();
	limit_threads();
	while (*parser.next) {
		char *word = *parser.next++;

		if (options_ended || word[0] != '-' || !word[1]) {
			parser.operands.words[parser.operands.count++] = word;
			options_ended = options_ended || program->dialect == DIALECT_COMMAND;
		} else if (strcmp(word, "--") == 0) {
			options_ended = true;
		} else if (word[1] == '-' || program->dialect == DIALECT_LLVM) {
			parse_long(&parser, word);
		} else {
			parse_letters(&parser, word + 1);
		}
	}
	parser.operands.words[parser.operands.count] = NULL;
	if (program->dialect != DIALECT_LLVM)
		refuse_ambiguity(&parser);
	return parser.operands;
}
