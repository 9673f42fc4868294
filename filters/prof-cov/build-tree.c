/*
 * Decides where the counters come from.
 *
 * A pipe that nobody will write to, as a CI runner leaves on standard input, cannot be told from
 * one whose writer is slow. So the command line alone decides: with -p, standard input is never
 * read, and without it, always. No command that works at a terminal can then hang in a script.
 */
#include <poll.h>
#include <unistd.h>

#include "job.h"
#include "program/guard.h"
#include "program/inputs.h"

enum { PATIENCE_MS = 3000 };

/* In a build tree only the first two are read, since an indexed profile may repeat the raw ones. */
static const char *profile_names[] = {"*.gcda", "*.profraw", "*.profdata", "*.proftext"};
enum { COUNTER_NAMES = 2 };

bool
is_directory(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool
directory_holds(const char *directory, const char *path)
{
	char *outer = realpath(directory, NULL), *inner = realpath(path, NULL);
	struct span rest = span_of(inner ? inner : "");
	const bool holds = outer && is_directory(outer) && span_skip(&rest, span_of(outer)) &&
			   (!rest.len || rest.ptr[0] == '/' || !outer[1]);

	free(outer);
	free(inner);
	return holds;
}

/* Returns the path of some file below a directory that has one of the names, or NULL. Free it. */
static char *
find_named(const char *directory, string_list names)
{
	struct inputs inputs = {.includes = names, .are_programs = true, .keeps_missing = true};

	inputs_add_directory(&inputs, directory, 1, &(struct error){0});

	char *path = inputs.files.len ? xstrdup(inputs.files.items->path) : NULL;

	inputs.includes.items = NULL;
	inputs_free(&inputs);
	return path;
}

bool
has_counters(const char *directory)
{
	char *path = find_named(directory, (string_list){profile_names, COUNTER_NAMES, 0});
	const bool has_any = path != NULL;

	free(path);
	return has_any;
}

/* The file does not show whether it replaced the counters of other tests. */
static void
warn_of_default_name(const char *tree)
{
	const char *name = "default.profraw";
	char *path = find_named(tree, (string_list){&name, 1, 0});

	if (path)
		warn("%s: each process replaces a file of this name, so it has only the last run; "
		     "to keep them all, set LLVM_PROFILE_FILE=%%p-%%m.profraw",
		     path);
	free(path);
}

static bool
is_named_as_profile(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(profile_names); i++)
		if (span_ends(span_of(path), span_of(profile_names[i] + strlen("*"))))
			return true;
	return false;
}

/*
 * Tests leave logs beside their profiles. Those can be passed over by their names, unless some file
 * has a profile's contents under another name, and would be lost with them.
 */
static bool
must_pass_over_logs(const char *directory)
{
	struct inputs inputs = {.are_programs = true, .keeps_missing = true};
	const char *log = NULL;
	bool has_named = false, has_unnamed = false;

	inputs_add_directory(&inputs, directory, 1, &(struct error){0});
	for (size_t i = 0; i < inputs.files.len && !has_unnamed; i++) {
		const struct input *file = &inputs.files.items[i];

		if (is_named_as_profile(file->path))
			has_named = true;
		else if (format_of_old_output(file->path))
			has_unnamed = true;
		else if (!log && !input_is_passed_over(file))
			log = file->path;
	}

	const bool must = log && has_named && !has_unnamed;

	if (must)
		inform("passing over the files that are not profiles, such as %s", log);
	inputs_free(&inputs);
	return must;
}

static void
choose_parser_options(struct job *job)
{
	string_list *options = &job->parser.options;
	size_t nnames = 0;

	if (job->allows_empty)
		*ARRAY_PUSH(*options) = "--allow-empty";
	if (!job->searches_tree &&
	    (!job->profile || !is_directory(job->profile) || like_llvm.takes_only_maps))
		return;
	*ARRAY_PUSH(*options) = "--failure-mode";
	*ARRAY_PUSH(*options) = failure_mode_words[job->failure_mode];
	if (job->searches_tree)
		nnames = COUNTER_NAMES;
	else if (must_pass_over_logs(job->profile))
		nnames = COUNT_OF(profile_names);
	for (size_t i = 0; i < nnames; i++) {
		*ARRAY_PUSH(*options) = "--include";
		*ARRAY_PUSH(*options) = profile_names[i];
	}
}

static const char *
first_tree_with_counters(struct operands objects)
{
	for (size_t i = 0; i < objects.count; i++)
		if (is_directory(objects.words[i]) && has_counters(objects.words[i]))
			return objects.words[i];
	return NULL;
}

void
job_choose_counters(struct job *job, struct operands objects)
{
	if (job->has_empty_profile)
		return;
	if (!job->profile && isatty(STDIN_FILENO)) {
		const char *tree = first_tree_with_counters(objects);

		misuse("expected counters on standard input, or -p %s", tree ? tree : "PROFILE");
	}
	for (size_t i = 0; job->profile && i < objects.count && !like_llvm.takes_only_maps; i++)
		job->searches_tree |= directory_holds(job->profile, objects.words[i]);
	choose_parser_options(job);
	job->parser.converter = through_prof_parse_with_options;
	job->filter.rules.converter = &job->parser.converter;
}

bool
job_await_counters(struct job *job, struct operands objects)
{
	struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};

	if (job->searches_tree && !has_counters(job->profile))
		return fail(&job->filter.error,
			    "%s: it has no .gcda or .profraw files; run the tests first, name the "
			    "directory that they wrote to with -p, or give --empty-profile",
			    job->profile);
	/* A tree of .gcno files is spared this further search. */
	if (job->searches_tree && !job->gcov.list.len)
		warn_of_default_name(job->profile);
	if (!job->profile && poll(&input, 1, PATIENCE_MS) == 0) {
		const char *tree = first_tree_with_counters(objects);

		if (tree)
			warn("still waiting for counters on standard input; to read those in %s, "
			     "use: prof-cov -p %s",
			     tree, tree);
	}
	return true;
}

void
job_advise_on_empty_input(struct job *job, struct operands objects)
{
	const struct reader *in = &job->filter.in;
	const char *tree = job->profile || in->line_number || in->conversion
			       ? NULL
			       : first_tree_with_counters(objects);

	if (!tree)
		return;
	error_clear(&job->filter.error);
	error_set(&job->filter.error,
		  "standard input: the stream is empty, as if its writer had failed; to read the "
		  "counters in %s, use: prof-cov -p %s",
		  tree, tree);
}
