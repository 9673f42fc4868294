/* prof-llvm - the command lines of llvm-profdata and its kin, carried out by the other filters */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "dropin/response-files.h"
#include "io/sibling.h"

/* llvm-cov's command line has a program of its own, which takes over this process. */
static _Noreturn void
become_llvm_cov(const struct pipeline *pipeline, char *const arguments[], size_t count)
{
	word_list words = {0};

	*ARRAY_PUSH(words) = xformat("%sprof-llvm-cov", pipeline->directory);
	if (pipeline->release)
		*ARRAY_PUSH(words) = xformat("--llvm=%s", pipeline->release);
	for (size_t i = 0; i < count; i++)
		*ARRAY_PUSH(words) = arguments[i];
	*ARRAY_PUSH(words) = NULL;
	execv(words.items[0], words.items);
	die("%s: %s", words.items[0], strerror(errno));
}

static int
run_cov(struct pipeline *pipeline, int argc, char *argv[])
{
	become_llvm_cov(pipeline, argv + 1, (size_t)argc - 1);
}

static const struct command commands[] = {
    {"merge", run_merge}, {"show", run_show}, {"overlap", run_overlap},
    {"order", run_order}, {"cov", run_cov},   {"profgen", run_profgen},
};

/* The programs without subcommands. A link whose name holds one of these stands in for it. */
static const struct command whole_programs[] = {
    {"llvm-profgen", run_profgen},
    {"create_llvm_prof", run_create_llvm_prof},
    {"create_gcov", run_create_gcov},
};

static const char *
base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Returns N if the program was started as llvm-profdata-N or the like, and otherwise NULL. */
static const char *
release_in_name(const char *path)
{
	struct span name = span_of(base_name(path));
	bool is_versioned = span_skip(&name, SPAN("llvm-profdata-")) ||
			    span_skip(&name, SPAN("llvm-cov-")) ||
			    span_skip(&name, SPAN("llvm-profgen-"));
	uint64_t release;

	return is_versioned && parse_decimal(name, &release) ? name.ptr : NULL;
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
	       "Carry out a command line of LLVM's profile tools as a pipeline of filters.\n\n"
	       "For a command's options, give it --help. The commands:",
	       diag_program());
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		printf(" %s", commands[i].name);
	printf("\n");
	return finish_printing();
}

static bool
is_named(const char *program)
{
	return span_find(span_of(diag_program()), span_of(program)) != SPAN_ABSENT;
}

static int
run_whole_program(const struct command *program, struct pipeline *pipeline, char *const words[],
		  size_t count)
{
	char **argv = arena_array(&pipeline->arena, count + 2, sizeof *argv);

	argv[0] = arena_string(&pipeline->arena, SPAN(""));
	memcpy(argv + 1, words, count * sizeof *words);
	return program->run(pipeline, (int)count + 1, argv);
}

static int
dispatch(struct pipeline *pipeline, char **words, size_t count)
{
	for (size_t i = 0; i < count && !is_named("create_"); i++) {
		/* "llvm-cov gcov" has a --version of its own, which lcov reads. */
		if (strcmp(words[i], "--") == 0 || strcmp(words[i], "gcov") == 0)
			break;
		if (is_llvm_option(words[i], "version"))
			return print_version(pipeline);
	}
	if (is_named("llvm-cov"))
		become_llvm_cov(pipeline, words, count);
	for (size_t i = 0; i < COUNT_OF(whole_programs); i++)
		if (is_named(whole_programs[i].name))
			return run_whole_program(&whole_programs[i], pipeline, words, count);
	for (size_t at = 0; at < count; at++) {
		if (is_llvm_option(words[at], "help") || is_llvm_option(words[at], "h"))
			return print_help();
		for (size_t i = 0; i < COUNT_OF(commands); i++) {
			if (strcmp(words[at], commands[i].name) != 0)
				continue;
			/*
			 * --llvm and --explain may come before the command, so move them after it.
			 */
			memmove(words + 1, words, at * sizeof *words);
			policy_speak_as_llvm(diag_program(), commands[i].name);
			return commands[i].run(pipeline, (int)count, words);
		}
		if (words[at][0] != '-' && !(at > 0 && is_llvm_option(words[at - 1], "llvm")))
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
	policy_speak_as_llvm(diag_program(), "");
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
