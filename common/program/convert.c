#include "program/convert.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/options.h"
#include "formats/perf/recording.h"
#include "io/output.h"
#include "io/process.h"
#include "io/sibling.h"

/* The processes that turn one input into a stream. */
struct conversion {
	pid_t parser; /* prof-parse */
	pid_t copier; /* feeds it an input that has no path to open again, or is 0 */
};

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

static bool
needs_conversion(struct span head)
{
	/* No profile starts with a zero byte, so such an input is refused at once. */
	if (looks_like_stream(head) || (head.len && head.ptr[0] == '\0'))
		return false;
	/* A line of perf script has a number where a record has its heat. */
	if (memchr(head.ptr, '\0', head.len) || perf_script_sniff(head))
		return true;
	while (head.len) {
		const struct span line = span_trim(text_cut_line(&head));

		if (line.len && line.ptr[0] != '#')
			return !resembles_record(line);
	}
	return false;
}

/* Writes what the source holds, and then the rest of its input. Safe in the child of a fork. */
static bool
copy_input(const struct source *source, int to)
{
	char bytes[1 << 16];
	bool ok = write_whole(to, source->bytes) == 0;

	for (ssize_t got; ok && !source->at_end && (got = read(source->fd, bytes, sizeof bytes));) {
		if (got > 0)
			ok = write_whole(to, (struct span){bytes, (size_t)got}) == 0;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
		else
			ok = errno == EINTR;
	}
	return ok;
}

/*
 * The first bytes of a pipe have been read, and cannot be put back, so a child process copies them
 * and the rest to a new pipe. Returns the end of that for reading, or -1.
 */
static int
start_copier(struct conversion *conversion, const struct source *source, struct error *error)
{
	sigset_t all, before;
	int ends[2];

	if (!make_pipe(ends, error))
		return -1;
	/* The child keeps signals blocked, since our handlers would remove the temporary files. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	conversion->copier = fork();
	if (conversion->copier == 0) {
		close(ends[0]);
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		_exit(copy_input(source, ends[1]) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	if (conversion->copier < 0)
		error_set_errno(error, "cannot start a process");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	close(ends[1]);
	return ends[0];
}

/* With a copy of -1, prof-parse opens the path itself. */
static pid_t
spawn_parser(const char *path, const char *option, string_list more, int copy, int output,
	     struct error *error)
{
	const struct redirection redirections[] = {{output, STDOUT_FILENO}, {copy, STDIN_FILENO}};
	struct arena arena = {0};
	const char *directory = sibling_directory(options_invoked_as(), &arena, error);
	pid_t parser = -1;

	if (directory) {
		char *program = xformat("%sprof-parse", directory);
		string_list words = {0};

		*ARRAY_PUSH(words) = program;
		if (option)
			*ARRAY_PUSH(words) = option;
		for (size_t i = 0; i < more.len; i++)
			*ARRAY_PUSH(words) = more.items[i];
		*ARRAY_PUSH(words) = "--";
		*ARRAY_PUSH(words) = copy < 0 ? path : "-";
		*ARRAY_PUSH(words) = NULL;
		parser = spawn(words.items, redirections, copy < 0 ? 1 : 2, error);
		free(words.items);
		free(program);
	}
	arena_free(&arena);
	return parser;
}

static const char *
option_for_parser(const struct reader *reader)
{
	if (reader->rules.keeps_inputs_apart)
		return "--by-input";
	if (reader->rules.keeps_programs_apart)
		return "--by-program";
	return reader->wants_abbreviated ? "--abbreviate" : NULL;
}

static struct conversion *
start_parser(struct reader *reader, const char *path, string_list options)
{
	struct source *source = reader->source;
	struct error *error = reader->error;
	const bool is_directory = S_ISDIR(source->status.st_mode) && strcmp(path, "-") != 0;

	if (!is_directory && (failed(error) || !needs_conversion(source->bytes)))
		return NULL;
	error_clear(error);

	struct conversion *conversion = xcalloc(1, sizeof *conversion);
	const bool has_path = source->can_reopen || S_ISDIR(source->status.st_mode);
	const int copy = has_path ? -1 : start_copier(conversion, source, error);
	int ends[2];

	source_close(source);
	if (!failed(error) && make_pipe(ends, error)) {
		conversion->parser =
		    spawn_parser(path, option_for_parser(reader), options, copy, ends[1], error);
		close(ends[1]);
		source_open_fd(source, ends[0], input_name(path), error);
	}
	if (copy >= 0)
		close(copy);
	return conversion;
}

static struct conversion *
start(struct reader *reader, const char *path)
{
	return start_parser(reader, path, (string_list){0});
}

static struct conversion *
start_with_options(struct reader *reader, const char *path)
{
	const struct converter_with_options *whole = (const void *)reader->rules.converter;

	return start_parser(reader, path, whole->options);
}

static bool
ends_well(pid_t child)
{
	int status;

	return wait_for(child, &status) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static bool
finish(struct conversion *conversion, struct source *source)
{
	const struct conversion running = *conversion;
	const bool was_read_whole = source->at_end;

	free(conversion);
	source_close(source);
	/* The copier may be waiting for input that nobody wants any more. */
	if (running.copier > 0 && !was_read_whole)
		kill(running.copier, SIGKILL);

	const bool parsed = running.parser <= 0 || ends_well(running.parser);

	if (running.copier > 0 && !parsed)
		kill(running.copier, SIGKILL);
	return (running.copier <= 0 || ends_well(running.copier)) && parsed;
}

const struct converter through_prof_parse = {start, finish};
const struct converter through_prof_parse_with_options = {start_with_options, finish};
