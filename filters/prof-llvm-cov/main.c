/* prof-llvm-cov - llvm-cov's command line, and its reports written from function records */

#include <errno.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/diag.h"
#include "dropin/pipeline.h"
#include "io/sibling.h"
#include "job.h"

static void
add_join(struct pipeline *pipeline, const struct input_options *input)
{
	struct stage *join = pipeline_add(pipeline, "prof-cov");

	stage_word(join, "--functions");
	stage_word(join, "--as-llvm");
	stage_string(join, "-p", input->profile);
	stage_flag(join, "--empty-profile", input->empty_profile);
	stage_string(join, "--compilation-dir",
		     input->compilation_dir && *input->compilation_dir ? input->compilation_dir
								       : NULL);
	stage_number(join, "-j", input->threads ? MIN(input->threads, cpu_count()) : OPTION_UNSET);
	for (size_t i = 0; i < input->architectures.len; i++)
		stage_string(join, "--arch", input->architectures.items[i]);
	for (size_t i = 0; i < input->objects.len; i++)
		stage_file(join, input->objects.items[i]);
}

/* The last stage is this program again, now reading records. */
static void
add_report(struct pipeline *pipeline, const struct request *request)
{
	struct stage *report = pipeline_add(pipeline, "prof-llvm-cov");

	stage_word(report, command_names[request->command]);
	stage_string(report, "--records", "-");
	if (request->show.directory)
		stage_string(report, "--instr-profile", request->input.profile);
	for (size_t i = 0; i < request->report_words.len; i++)
		stage_word(report, request->report_words.items[i]);
	for (size_t i = 0; i < request->selection.sources.len; i++)
		stage_file(report, request->selection.sources.items[i]);
}

static int
run_pipeline(const struct request *request, const char *program)
{
	static struct pipeline pipeline;
	struct error error = {0};

	pipeline.explain = request->input.explain;
	pipeline.directory = sibling_directory(program, &pipeline.arena, &error);
	if (!pipeline.directory)
		die("%s", error.text);
	add_join(&pipeline, &request->input);
	add_report(&pipeline, request);

	int status = pipeline_run(&pipeline);

	pipeline_free(&pipeline);
	return status;
}

/* The command gcov has a program of its own, which takes over this process. */
static _Noreturn void
become_gcov(const char *program, char *words[])
{
	static char name[] = "llvm-cov";
	static struct arena arena;
	struct error error = {0};
	const char *directory = sibling_directory(program, &arena, &error);

	if (!directory)
		die("%s", error.text);

	char *path = xformat("%sprof-gcov", directory);

	words[0] = name;
	execv(path, words);
	die("%s: %s", path, strerror(errno));
}

/* Options may come before the command. This moves the command to argv[1], ahead of them. */
static enum command
find_command(int argc, char *argv[])
{
	static const struct option none[] = {OPT_END};
	static const struct program program = {
	    "prof-llvm-cov", "command [options] object [source ...]",
	    "Carry out llvm-cov's command line.\n"
	    "For a command's options, give it --help. The commands: export gcov report show",
	    none, DIALECT_LLVM};

	for (int at = 1; at < argc; at++) {
		char *word = argv[at];

		if (word[0] == '-' || is_llvm_option(argv[at - 1], "llvm"))
			continue;
		if (strcmp(word, "gcov") == 0)
			become_gcov(argv[0], argv + at);
		for (enum command command = 0; command < COMMAND_COUNT; command++) {
			if (strcmp(word, command_names[command]) != 0)
				continue;
			memmove(argv + 2, argv + 1, (size_t)(at - 1) * sizeof *argv);
			argv[1] = word;
			return command;
		}
		misuse("unknown command '%s'; expected export, gcov, report or show", word);
	}
	options_parse(&program, argc, argv); /* answers --help and --version */
	misuse("expected a command: export, gcov, report or show");
}

int
main(int argc, char *argv[])
{
	struct request request;

	policy_speak_as_llvm("llvm-cov", "cov");

	enum command command = find_command(argc, argv);

	request_parse(&request, command, argc - 1, argv + 1);
	limit_all_threads(MIN(request.input.threads, cpu_count()));

	int status = request.input.records ? job_run(&request) : run_pipeline(&request, argv[0]);

	request_free(&request);
	return status;
}
