/* prof-llvm - llvm-profdata's command line, carried out as a pipeline of the other filters */
#include <stdio.h>

#include "commands.h"
#include "io/sibling.h"
#include "response-files.h"

static const struct command commands[] = {
    {"merge", run_merge},
    {"show", run_show},
    {"overlap", run_overlap},
    {"order", run_order},
};

static const char *
base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* If the program was started under the name llvm-profdata-N, returns N. Otherwise returns NULL. */
static const char *
release_in_name(const char *path)
{
	struct span name = span_of(base_name(path));
	uint64_t release;

	return span_skip(&name, SPAN("llvm-profdata-")) && parse_decimal(name, &release) ? name.ptr
											 : NULL;
}

/* Whether word is -name or --name. LLVM takes either. */
static bool
is_option(const char *word, const char *name)
{
	return word[0] == '-' && strcmp(word + 1 + (word[1] == '-'), name) == 0;
}

static int
finish_printing(void)
{
	if (fflush(stdout) != 0)
		die("cannot write to standard output");
	return EXIT_SUCCESS;
}

/* Build scripts look for "LLVM version N", and compare N with their compiler's. */
static int
print_version(const struct pipeline *pipeline)
{
	const char *chosen = pipeline->release ? pipeline->release : getenv("PROF_LLVM");

	printf("%s (%s) %s\nstands in for LLVM version %s.0.0\n", diag_program(), PACKAGE_NAME,
	       PACKAGE_VERSION, chosen && *chosen ? chosen : "22");
	return finish_printing();
}

static int
print_help(void)
{
	printf("usage: %s [--llvm N] [--explain] command [options] [file ...]\n"
	       "Carry out llvm-profdata's command line as a pipeline of filters.\n\n"
	       "For a command's options, give it --help. The commands:",
	       diag_program());
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		printf(" %s", commands[i].name);
	printf("\n");
	return finish_printing();
}

static int
dispatch(struct pipeline *pipeline, char **words, size_t count)
{
	for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
		if (is_option(words[i], "version"))
			return print_version(pipeline);
	for (size_t at = 0; at < count; at++) {
		if (is_option(words[at], "help") || is_option(words[at], "h"))
			return print_help();
		for (size_t i = 0; i < COUNT_OF(commands); i++) {
			if (strcmp(words[at], commands[i].name) != 0)
				continue;
			/*
			 * --llvm and --explain may come before the command, so move them after it.
			 */
			memmove(words + 1, words, at * sizeof *words);
			diag_imitate_llvm(diag_program(), commands[i].name);
			return commands[i].run(pipeline, (int)count, words);
		}
		if (words[at][0] != '-' && !(at > 0 && is_option(words[at - 1], "llvm")))
			misuse_as(PROBLEM_UNKNOWN_COMMAND, words[at], NULL);
	}
	misuse_as(PROBLEM_NO_COMMAND, "", NULL);
}

int
main(int argc, char *argv[])
{
	static struct pipeline pipeline;
	static word_list words;
	struct error error = {0};

	diag_set_program(argc > 0 ? base_name(argv[0]) : "prof-llvm");
	diag_imitate_llvm(diag_program(), "");
	if (argc < 1 || !expand_response_files(&words, argv + 1, &pipeline.arena, &error))
		die("%s", error.text);
	pipeline.directory = sibling_directory(argv[0], &pipeline.arena, &error);
	if (!pipeline.directory)
		die("%s", error.text);
	pipeline.release = release_in_name(argv[0]);

	int status = dispatch(&pipeline, words.items, words.len);

	free(words.items);
	pipeline_free(&pipeline);
	return status;
}
