#include "program/sweep.h"

#include <dirent.h>

#include "io/file-status.h"
#include "io/output-directory.h"
#include "program/evidence.h"
#include "stream/swept.h"

/* No output of ours has the name of a file that a program or a compiler writes. */
static bool
may_be_output(const char *path)
{
	const struct promise *promise = promise_of_name(path);

	return promise ? promise->type != NULL : !span_ends(span_of(path), SPAN(".gcno"));
}

void
sweep_file(const char *path, const struct stat *status)
{
	if (may_be_output(path))
		swept_add(status);
}

/*
 * Returns the last part of a path, and leaves what leads to it. A final slash is part of neither.
 */
static struct span
cut_name(struct span *path)
{
	path->len -= span_ends(*path, SPAN("/"));

	const size_t start = span_find_last(*path, '/') + 1;
	const struct span name = span_after(*path, start);

	path->len = start;
	return name;
}

static size_t
count_entries(struct span directory, struct span suffix, bool only_directories)
{
	char *path = xformat("%.*s.", (int)directory.len, directory.ptr);
	DIR *entries = opendir(path);
	size_t count = 0;
	struct stat status;

	for (const struct dirent *entry; entries && (entry = readdir(entries));)
		count += entry->d_name[0] != '.' && span_ends(span_of(entry->d_name), suffix) &&
			 (!only_directories ||
			  (fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 &&
			   S_ISDIR(status.st_mode)));
	if (entries)
		closedir(entries);
	free(path);
	return count;
}

bool
looks_globbed(struct operands operands, bool takes_bare_names)
{
	if (operands.count < 2)
		return false;

	struct span directory = span_of(operands.words[0]), suffix = cut_name(&directory);

	suffix = span_after(suffix, MIN(span_find_last(suffix, '.'), suffix.len));

	const bool is_bare = !directory.len || span_is(directory, "./");

	if (is_bare && (!takes_bare_names || operands.count < 3))
		return false;
	for (size_t i = 1; i < operands.count; i++) {
		struct span path = span_of(operands.words[i]);

		if (!span_ends(cut_name(&path), suffix))
			suffix.len = 0;
		if (!span_equal(path, directory) ||
		    (is_bare && strcmp(operands.words[i - 1], operands.words[i]) >= 0))
			return false;
	}
	return count_entries(directory, suffix, span_ends(span_of(operands.words[0]), SPAN("/"))) ==
	       operands.count;
}

void
sweep_if_globbed(struct operands operands, bool takes_bare_names)
{
	int64_t oldest = INT64_MAX;
	size_t ties = 0, first = 0;
	struct stat status;

	while (first < operands.count && !may_be_output(operands.words[first]))
		first++;
	if (first == operands.count || !looks_globbed(operands, takes_bare_names))
		return;
	for (size_t i = 0; i < operands.count; i++) {
		if (stat(operands.words[i], &status) != 0 || nanoseconds(status.st_mtim) > oldest)
			continue;
		ties = nanoseconds(status.st_mtim) == oldest ? ties + 1 : 0;
		oldest = nanoseconds(status.st_mtim);
	}
	for (size_t i = 0; i < operands.count; i++) {
		char *list = xformat("%s/" WRITTEN_LIST_PREFIX "gcda", operands.words[i]);

		if (stat(operands.words[i], &status) == 0 &&
		    (ties || nanoseconds(status.st_mtim) > oldest)) {
			if (S_ISREG(status.st_mode))
				sweep_file(operands.words[i], &status);
			else if (stat(list, &status) == 0)
				swept_add(&status);
		}
		free(list);
	}
}
