/*
 * Decides where the counters come from.
 *
 * A pipe that nobody will write to, as a CI runner leaves on standard input, cannot be told from
 * one whose writer is slow. So a pipe is always read, and scripts name the build tree with -p.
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

/* A directory that is named twice, or with one above it, must not count twice. */
static bool
is_searched_with_another(struct operands objects, size_t index)
{
	for (size_t i = 0; i < objects.count; i++)
		if (directory_holds(objects.words[i], objects.words[index]) &&
		    (i < index || !directory_holds(objects.words[index], objects.words[i])))
			return true;
	return false;
}

static void
add_trees_with_counters(struct job *job, struct operands trees)
{
	job->searches_trees = true;
	for (size_t i = 0; i < trees.count; i++)
		if (is_directory(trees.words[i]) && !is_searched_with_another(trees, i) &&
		    has_counters(trees.words[i]))
			*ARRAY_PUSH(job->profiles) = xstrdup(trees.words[i]);
}

/* Neither a terminal nor /dev/null brings a stream. */
static bool
input_is_device(void)
{
	struct stat status;

	return fstat(STDIN_FILENO, &status) == 0 && S_ISCHR(status.st_mode);
}

static const char *
first_directory(struct operands objects)
{
	for (size_t i = 0; i < objects.count; i++)
		if (is_directory(objects.words[i]))
			return objects.words[i];
	return NULL;
}

static void
choose_named_profile(struct job *job, struct operands objects)
{
	char *profile = xstrdup(job->profile);
	bool is_tree = false;

	for (size_t i = 0; i < objects.count && !like_llvm.takes_only_maps; i++)
		is_tree |= directory_holds(profile, objects.words[i]);
	if (is_tree) {
		add_trees_with_counters(job, (struct operands){&profile, 1});
		free(profile);
	} else {
		*ARRAY_PUSH(job->profiles) = profile;
	}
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
	if (!job->searches_trees &&
	    (!job->profile || !is_directory(job->profile) || like_llvm.takes_only_maps))
		return;
	*ARRAY_PUSH(*options) = "--failure-mode";
	*ARRAY_PUSH(*options) = failure_mode_words[job->failure_mode];
	if (job->searches_trees)
		nnames = COUNTER_NAMES;
	else if (must_pass_over_logs(job->profile))
		nnames = COUNT_OF(profile_names);
	for (size_t i = 0; i < nnames; i++) {
		*ARRAY_PUSH(*options) = "--include";
		*ARRAY_PUSH(*options) = profile_names[i];
	}
}

void
job_choose_counters(struct job *job, struct operands objects)
{
	const char *tree = first_directory(objects);

	if (job->profile) {
		choose_named_profile(job, objects);
	} else if (job->has_empty_profile) {
		return;
	} else if (tree && input_is_device() && !job->filter.rules.partial) {
		add_trees_with_counters(job, objects);
		if (isatty(STDIN_FILENO) && job->profiles.len)
			inform("reading the counters in %s; in a script, say so with -p",
			       job->profiles.items[0]);
	} else if (isatty(STDIN_FILENO)) {
		misuse("expected counters on standard input, or -p PROFILE");
	}
	choose_parser_options(job);
	job->parser.converter = through_prof_parse_with_options;
	job->filter.rules.converter = &job->parser.converter;
}

static const char *
first_tree_with_counters(struct operands objects)
{
	for (size_t i = 0; i < objects.count; i++)
		if (is_directory(objects.words[i]) && has_counters(objects.words[i]))
			return objects.words[i];
	return NULL;
}

bool
job_await_counters(struct job *job, struct operands objects)
{
	struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};

	if (job->searches_trees && !job->profiles.len)
		return fail(&job->filter.error,
			    "%s: it has no .gcda or .profraw files; run the tests first, name the "
			    "directory that they wrote to with -p, or give --empty-profile",
			    job->profile ? job->profile : first_directory(objects));
	/* A tree of .gcno files is spared this further search. */
	for (size_t i = 0; job->searches_trees && !job->gcov.list.len && i < job->profiles.len; i++)
		warn_of_default_name(job->profiles.items[i]);
	if (!job->profiles.len && first_directory(objects) && poll(&input, 1, PATIENCE_MS) == 0) {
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
	const char *tree = job->profiles.len || in->line_number || in->conversion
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
