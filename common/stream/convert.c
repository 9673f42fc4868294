#include "stream/convert.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/options.h"
#include "io/async-writer.h"
#include "io/process.h"
#include "io/sibling.h"
#include "io/tempfile.h"
#include "stream/marks.h"
#include "stream/schema.h"

/* The copy of a pipe has a limit, or one that never ends would fill the disk. */
enum { MOST_COPIED = 1 << 30 };

/*
 * A line with a known type, or with a heat in its fourth column, is a record even if the rest of it
 * is wrong. The stream's own reader can then say what the mistake is.
 */
static bool
resembles_record(struct span line)
{
	struct type type;
	uint64_t number;

	span_cut_word(&line);
	if (type_parse(span_cut_word(&line), &type))
		return true;
	span_cut_word(&line);

	const struct span heat = span_cut_word(&line);

	return line.len && (span_is(heat, "-") || parse_decimal(heat, &number));
}

bool
needs_conversion(struct span head)
{
	/* No profile starts with a zero byte, so such an input is not worth copying. */
	if (looks_like_stream(head) || (head.len && head.ptr[0] == '\0'))
		return false;
	if (memchr(head.ptr, '\0', head.len))
		return true;
	while (head.len) {
		const struct span line = span_trim(text_cut_line(&head));

		if (line.len && line.ptr[0] != '#')
			return !resembles_record(line);
	}
	return false;
}

/* A pipe cannot be read twice, so prof-parse gets a copy of it. Returns a descriptor, or -1. */
static int
copy_to_file(struct source *source, struct error *error)
{
	const int fd = tempfile_anonymous(error);
	uint64_t size = 0;

	while (!failed(error) && source_fill(source, 1, error) && source->bytes.len) {
		size += source->bytes.len;
		if (size > MOST_COPIED)
			error_set(
			    error,
			    "it is not a stream, and is longer than the limit of %d bytes for a "
			    "profile on a pipe; pass it through prof-parse first",
			    MOST_COPIED);
		else if ((errno = write_whole(fd, source->bytes)))
			error_set_errno(error, temp_directory());
		source_consume(source, source->bytes.len);
	}
	if (!failed(error) && lseek(fd, 0, SEEK_SET) == 0)
		return fd;
	error_set_errno(error, temp_directory());
	if (fd >= 0)
		close(fd);
	return -1;
}

/* With a copy of -1, prof-parse opens the path itself. */
static pid_t
spawn_parser(const char *path, int copy, int output, struct error *error)
{
	const struct redirection redirections[] = {{output, STDOUT_FILENO}, {copy, STDIN_FILENO}};
	struct arena arena = {0};
	const char *directory = sibling_directory(options_invoked_as(), &arena, error);
	pid_t parser = -1;

	if (directory) {
		char *program = xformat("%sprof-parse", directory);

		parser = spawn((const char *[]){program, "--", copy < 0 ? path : "-", NULL},
			       redirections, copy < 0 ? 1 : 2, error);
		free(program);
	}
	arena_free(&arena);
	return parser;
}

pid_t
conversion_start(struct source *source, const char *path, struct error *error)
{
	const bool has_path = source->can_reopen || S_ISDIR(source->status.st_mode);
	const int copy = has_path ? -1 : copy_to_file(source, error);
	pid_t parser = -1;
	int ends[2];

	source_close(source);
	if (!failed(error) && make_pipe(ends, error)) {
		parser = spawn_parser(path, copy, ends[1], error);
		close(ends[1]);
		source_open_fd(source, ends[0], input_name(path), error);
	}
	if (copy >= 0)
		close(copy);
	return parser;
}

bool
conversion_finish(struct source *source, pid_t parser)
{
	int status;

	source_close(source);
	return wait_for(parser, &status) == parser && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
