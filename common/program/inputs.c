/* Expands operands, directories, weights and list files into a list of input files. */
#include "program/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "base/diag.h"
#include "base/map.h"
#include "base/sort.h"
#include "io/output-directory.h"
#include "io/tempfile.h"
#include "program/sweep.h"
#include "stream/swept.h"

/* Sorts paths in reverse order, because add_tree takes them from the end of the list. */
static int
compare_paths(const void *a, const void *b)
{
	return strcmp(*(const char *const *)b, *(const char *const *)a);
}

/*
 * Appends the paths in a directory to pending. The directory is closed before any of them is
 * opened, so a deep tree needs only one descriptor.
 */
static bool
list_directory(struct inputs *inputs, const char *path, string_list *pending, struct error *error)
{
	DIR *directory = opendir(path);
	size_t first = pending->len;
	struct buf child = {0};

	if (!directory)
		return fail_errno(error, path);
	for (const struct dirent *entry; errno = 0, (entry = readdir(directory));) {
		struct span name = span_of(entry->d_name);

		if (span_is(name, ".") || span_is(name, "..") ||
		    span_starts(name, SPAN(TEMPFILE_PREFIX)))
			continue;
		child.len = 0;
		buf_printf(&child, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
			   entry->d_name);
		*ARRAY_PUSH(*pending) = arena_string(&inputs->arena, buf_view(&child));
	}

	bool ok = errno == 0 || fail_errno(error, path);

	closedir(directory);
	buf_free(&child);
	if (pending->len > first)
		sort_stable(pending->items + first, pending->len - first, sizeof *pending->items,
			    compare_paths);
	return ok;
}

/*
 * Whether a directory is being visited for the first time. Symbolic links may form a loop, or lead
 * to one directory twice.
 */
static bool
is_first_visit(struct inputs *inputs, struct map *visited, const struct stat *status)
{
	const uint64_t id[2] = {(uint64_t)status->st_dev, (uint64_t)status->st_ino};
	struct span key = {(const char *)id, sizeof id};

	if (map_get_text(visited, key))
		return false;
	key = arena_span(&inputs->arena, key);
	map_put_text(visited, arena_copy(&inputs->arena, &key, sizeof key));
	return true;
}

static const char *
path_below(const char *root, const char *path)
{
	const char *below = path + strlen(root);

	return below + (*below == '/');
}

const char *
input_path_below(const struct input *input)
{
	const char *slash = strrchr(input->path, '/');

	return input->below ? input->below : slash ? slash + 1 : input->path;
}

bool
input_is_passed_over(const struct input *input)
{
	return input->below && span_ends(span_of(input->path), SPAN(".gcno"));
}

/*
 * A pattern without a slash is for the file's own name, and one with a slash for its path. Without
 * patterns, all is included but the recordings that perf set aside when it was run again.
 */
static bool
is_included(const struct inputs *inputs, const char *root, const char *path)
{
	const char *below = path_below(root, path), *slash = strrchr(path, '/');

	for (size_t i = 0; i < inputs->includes.len; i++) {
		const char *pattern = inputs->includes.items[i];

		if (strchr(pattern, '/')
			? fnmatch(pattern, below, 0) == 0 || fnmatch(pattern, path, 0) == 0
			: fnmatch(pattern, slash ? slash + 1 : path, 0) == 0)
			return true;
	}
	return inputs->includes.len == 0 && !span_ends(span_of(path), SPAN(".data.old"));
}

/* Whether it is the list of an output directory. A tree that was itself named is not swept up. */
static bool
pass_written_list(const struct inputs *inputs, const char *root, const char *path,
		  const struct stat *status)
{
	const char *slash = strrchr(path, '/');

	if (!slash || !span_starts(span_of(slash + 1), SPAN(WRITTEN_LIST_PREFIX)))
		return false;
	if (!inputs->are_programs && strchr(path_below(root, path), '/') &&
	    span_ends(span_of(path), SPAN("gcda")))
		swept_add(status);
	return true;
}

/* A link such as "latest" beside the file that it leads to is not a second run. */
static bool
is_link_to_other_input(const struct inputs *inputs, const char *root, const char *path)
{
	char *top = realpath(root, NULL), *target = realpath(path, NULL);
	const size_t len = top ? strlen(top) : 0;
	bool is_other = false;

	if (top && target && strncmp(target, top, len) == 0 && target[len] == '/') {
		char *other = xformat("%s/%s", root, target + len + 1);

		is_other = is_included(inputs, root, other);
		free(other);
	}
	free(top);
	free(target);
	return is_other;
}

bool
inputs_add_directory(struct inputs *inputs, const char *root, uint64_t weight, struct error *error)
{
	string_list pending = {0};
	struct map visited = {0};

	*ARRAY_PUSH(pending) = root;
	while (pending.len && !failed(error)) {
		const char *path = pending.items[--pending.len];
		struct stat status;
		const bool has_entry = lstat(path, &status) == 0;
		const bool is_link = has_entry && S_ISLNK(status.st_mode);
		const bool is_missing = !has_entry || (is_link && stat(path, &status) != 0);

		if (!is_missing && S_ISDIR(status.st_mode)) {
			if (is_first_visit(inputs, &visited, &status))
				list_directory(inputs, path, &pending, error);
			continue;
		}
		if ((!is_missing && pass_written_list(inputs, root, path, &status)) ||
		    !is_included(inputs, root, path))
			continue;
		if (is_missing && !inputs->keeps_missing) {
			error_set_errno(error, path);
		} else if (is_missing ||
			   (S_ISREG(status.st_mode) &&
			    !(is_link && is_link_to_other_input(inputs, root, path)))) {
			*ARRAY_PUSH(inputs->files) =
			    (struct input){path, weight, !is_missing, path_below(root, path),
					   is_missing ? 0 : (uint64_t)status.st_size};
			if (!is_missing && !inputs->are_programs)
				sweep_file(path, &status);
		}
	}
	free(pending.items);
	map_free(&visited);
	return !failed(error);
}

static bool
add_path(struct inputs *inputs, const char *path, uint64_t weight, struct error *error)
{
	struct stat status = {0};

	if (strcmp(path, "-") != 0 && stat(path, &status) != 0 && !inputs->keeps_missing)
		return fail_errno(error, path);
	if (S_ISDIR(status.st_mode))
		return inputs_add_directory(inputs, path, weight, error);

	/* As in rsync, TREE/./FILE names one file of a tree. */
	const char *top = strstr(path, "/./");

	*ARRAY_PUSH(inputs->files) =
	    (struct input){path, weight, S_ISREG(status.st_mode), top ? top + strlen("/./") : NULL,
			   (uint64_t)status.st_size};
	return true;
}

bool
parse_weight(struct span text, uint64_t *weight, struct error *error)
{
	return (parse_decimal(span_trim(text), weight) && *weight > 0) ||
	       fail(error, "input weight must be a positive integer, found '%.*s'",
		    SPAN_BRIEF(text));
}

/*
 * Adds a [WEIGHT,]PATH line of a list. A comma is part of the path unless a number comes before it.
 */
static bool
add_listed(void *context, struct span line, struct error *error)
{
	struct inputs *inputs = context;
	struct span path = line, first = span_cut(&path, ',');
	const char *whole = arena_string(&inputs->arena, line);
	uint64_t weight = 1;

	if (first.len == line.len || (first.len && strspn(whole, "0123456789+-. \t") < first.len))
		return add_path(inputs, whole, weight, error);
	return parse_weight(first, &weight, error) &&
	       add_path(inputs, arena_string(&inputs->arena, span_trim(path)), weight, error);
}

bool
inputs_gather(struct inputs *inputs, struct operands operands, struct error *error)
{
	uint64_t common = 1, weight;
	size_t named = operands.count + inputs->lists.len;

	for (size_t i = 0; i < inputs->weights.len; i++) {
		if (strchr(inputs->weights.items[i], ','))
			named++;
		else if (!parse_weight(span_of(inputs->weights.items[i]), &common, error))
			return false;
	}
	sweep_if_globbed(operands, false);
	if (named == 0)
		return add_path(inputs, "-", common, error);
	for (size_t i = 0; i < operands.count; i++)
		if (!add_path(inputs, operands.words[i], common, error))
			return false;
	for (size_t i = 0; i < inputs->weights.len; i++) {
		const char *text = inputs->weights.items[i], *comma = strchr(text, ',');

		if (comma && !(parse_weight(span_between(text, comma), &weight, error) &&
			       add_path(inputs, comma + 1, weight, error)))
			return false;
	}
	for (size_t i = 0; i < inputs->lists.len; i++)
		if (!read_live_list(inputs->lists.items[i], add_listed, inputs, inputs->on_pause,
				    error))
			return false;
	if (inputs->files.len == 0 && inputs->includes.len)
		return fail(error, "no file in the directories matches --include '%s'",
			    inputs->includes.items[0]);
	return inputs->files.len > 0 ||
	       fail_as(error, PROBLEM_NO_INPUTS,
		       "no input files specified: the lists and directories are empty");
}

void
inputs_free(struct inputs *inputs)
{
	free(inputs->weights.items);
	free(inputs->lists.items);
	free(inputs->includes.items);
	free(inputs->files.items);
	arena_free(&inputs->arena);
}
