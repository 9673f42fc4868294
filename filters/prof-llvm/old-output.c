#include "old-output.h"

#include <libgen.h>
#include <poll.h>
#include <unistd.h>

#include "io/file-status.h"
#include "io/output.h"
#include "program/inputs.h"
#include "program/sweep.h"

static bool
is_in(const char *directory, const char *path)
{
	char *copy = xstrdup(path), *home = realpath(dirname(copy), NULL);
	const bool is_same = home && strcmp(home, directory) == 0;

	free(copy);
	free(home);
	return is_same;
}

bool
lies_among_inputs(const char *output, struct operands inputs)
{
	char *copy = xstrdup(output), *home = realpath(dirname(copy), NULL);
	bool is_below = false;

	for (size_t i = 0; home && i < inputs.count && !is_below; i++) {
		struct stat status;
		char *top = stat(inputs.words[i], &status) == 0 && S_ISDIR(status.st_mode)
				? realpath(inputs.words[i], NULL)
				: NULL;
		struct span rest = span_of(home);

		is_below = top && span_skip(&rest, span_of(top)) && (!rest.len || *rest.ptr == '/');
		free(top);
	}
	is_below =
	    is_below || (home && looks_globbed(inputs, false) && is_in(home, inputs.words[0]));
	free(copy);
	free(home);
	return is_below;
}

/* A file that was there before and has been written since may be one that %m adds each run to. */
static bool
has_come_since(const char *path, const struct stat *file, const struct stat *output)
{
	const int64_t then = nanoseconds(output->st_ctim), birth = file_birth(path);

	return nanoseconds(file->st_ctim) > then &&
	       !(birth && birth <= then && nanoseconds(file->st_mtim) > then);
}

static bool
write_list(struct tempfile *file, const struct buf *list)
{
	const int fd = tempfile_create(file, span_of(temp_directory()));
	const bool ok = fd >= 0 && write_whole(fd, buf_view(list)) == 0;

	return fd >= 0 && close(fd) == 0 && ok;
}

bool
other_inputs_list(struct other_inputs *others, const char *output, struct operands inputs)
{
	struct inputs found = {0};
	struct buf all = {0}, older = {0};
	struct stat old, file;
	bool ok = stat(output, &old) == 0 && inputs_gather(&found, inputs, &(struct error){0});

	for (size_t i = 0; ok && i < found.files.len; i++) {
		const char *path = found.files.items[i].path;

		ok = stat(path, &file) == 0;
		if (!ok || is_same_file(&file, &old))
			continue;
		buf_printf(&all, "1,%s\n", path);
		others->has_older |= !has_come_since(path, &file, &old);
		/* Such a file may have been moved here, or only been given another mode. */
		if (!has_come_since(path, &file, &old) ||
		    nanoseconds(file.st_mtim) <= nanoseconds(old.st_mtim))
			buf_printf(&older, "1,%s\n", path);
	}
	others->may_have_older = older.len > 0;
	ok = ok && write_list(&others->all, &all) && write_list(&others->older, &older);
	buf_free(&all);
	buf_free(&older);
	inputs_free(&found);
	return ok;
}

void
other_inputs_free(struct other_inputs *others)
{
	tempfile_remove(&others->older);
	tempfile_remove(&others->all);
}

bool
have_same_bytes(const char *a, const char *b)
{
	struct source x = {0}, y = {0};
	struct error error = {0};
	const bool are_same = source_open(&x, a, &error) && source_slurp(&x, &error) &&
			      source_open(&y, b, &error) && source_slurp(&y, &error) &&
			      span_equal(x.bytes, y.bytes);

	source_free(&x);
	source_free(&y);
	return are_same;
}

void
wait_for_file_clock(void)
{
	enum { LONGEST_TICK_MS = 10 };

	poll(NULL, 0, 2 * LONGEST_TICK_MS);
}
