#include "growing-total.h"

#include <libgen.h>
#include <poll.h>

#include "filter/inputs.h"
#include "io/file-status.h"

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

bool
is_growing_total(const char *output, struct operands inputs)
{
	struct inputs found = {0};
	struct stat total, file;
	bool is_growing =
	    stat(output, &total) == 0 && inputs_gather(&found, inputs, &(struct error){0});

	for (size_t i = 0; is_growing && i < found.files.len; i++) {
		const char *path = found.files.items[i].path;

		is_growing = stat(path, &file) != 0 || is_same_file(&file, &total) ||
			     has_come_since(path, &file, &total);
	}
	inputs_free(&found);
	return is_growing;
}

void
wait_for_file_clock(void)
{
	enum { LONGEST_TICK_MS = 10 };

	poll(NULL, 0, 2 * LONGEST_TICK_MS);
}
