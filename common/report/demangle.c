/* Runs a demangler on a list of names. */
#include "report/demangle.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "io/output.h"
#include "io/process.h"
#include "io/source.h"

static bool
fits_a_line(struct span name)
{
	return !name.len || !memchr(name.ptr, '\n', name.len);
}

static bool
write_questions(const struct span *names, size_t count, int fd, struct error *error)
{
	struct output out = {0};

	if (!output_open_fd(&out, fd, "a temporary file", error))
		return false;
	for (size_t i = 0; i < count; i++) {
		if (!fits_a_line(names[i]))
			continue;
		buf_put(&out.buf, names[i]);
		buf_putc(&out.buf, '\n');
		output_drain(&out);
	}
	return output_commit(&out, error) &&
	       (lseek(fd, 0, SEEK_SET) == 0 || fail_errno(error, "a temporary file"));
}

static bool
run(const char *const command[], int input, int output, struct error *error)
{
	const struct redirection ends[] = {{input, STDIN_FILENO}, {output, STDOUT_FILENO}};
	pid_t child = spawn(command, ends, COUNT_OF(ends), error);
	int status;

	if (child < 0)
		return false;
	if (wait_for(child, &status) < 0)
		return fail_errno(error, command[0]);
	if (WIFSIGNALED(status))
		return fail(error, "%s was killed by signal %d", command[0], WTERMSIG(status));
	return WEXITSTATUS(status) == 0 ||
	       fail(error, "%s exited with status %d", command[0], WEXITSTATUS(status));
}

static bool
read_answers(struct source *answers, struct span *names, size_t count, struct arena *arena,
	     struct error *error)
{
	struct span line;

	for (size_t i = 0; i < count; i++) {
		if (!fits_a_line(names[i]))
			continue;
		if (!source_line(answers, &line, error))
			return fail(error, "expected a line from %s for each name, found too few",
				    answers->name);
		if (line.len)
			names[i] = arena_span(arena, line);
	}
	if (source_line(answers, &line, error))
		return fail(error, "expected a line from %s for each name, found too many",
			    answers->name);
	return !failed(error);
}

/* The names go through files. With pipes, each side could wait for the other for ever. */
bool
demangle_names(const char *const command[], struct span *names, size_t count, struct arena *arena,
	       struct error *error)
{
	if (!command[0])
		return fail(error, "cannot demangle: the command is empty");

	int questions = tempfile_anonymous(error), replies = tempfile_anonymous(error);
	struct source answers = {0};

	if (!failed(error) && write_questions(names, count, questions, error) &&
	    run(command, questions, replies, error)) {
		if (source_open_fd(&answers, replies, command[0], error))
			read_answers(&answers, names, count, arena, error);
		source_free(&answers);
	} else if (replies >= 0) {
		close(replies);
	}
	if (questions >= 0)
		close(questions);
	return !failed(error) || fail_at(error, "cannot demangle");
}

const char *const *
demangler_words(const char *line, struct arena *arena)
{
	if (!line)
		return NULL;

	ARRAY(const char *) words = {0};
	struct span rest = span_of(line);
	struct buf word = {0};

	/* The path of a program needs no quotes, even if it has blanks. */
	if (strchr(line, '/') && access(line, X_OK) == 0)
		*ARRAY_PUSH(words) = line;
	else
		while (cut_shell_word(&rest, &word))
			*ARRAY_PUSH(words) = arena_string(arena, buf_view(&word));
	*ARRAY_PUSH(words) = NULL;

	const char *const *command =
	    arena_copy(arena, words.items, words.len * sizeof *words.items);

	free(words.items);
	buf_free(&word);
	return command;
}

struct known_symbol {
	struct span symbol;
	size_t index; /* into shown */
};

void
function_names_add(struct function_names *names, struct span symbol)
{
	const struct known_symbol known = {symbol, names->shown.len};

	if (map_get_text(&names->by_symbol, symbol))
		return;
	map_put_text(&names->by_symbol, arena_copy(&names->arena, &known, sizeof known));
	*ARRAY_PUSH(names->shown) = symbol;
}

bool
function_names_demangle(struct function_names *names, const char *const command[],
			struct error *error)
{
	return !names->shown.len ||
	       demangle_names(command, names->shown.items, names->shown.len, &names->arena, error);
}

struct span
function_name_of(const struct function_names *names, struct span symbol)
{
	const struct known_symbol *known = map_get_text(&names->by_symbol, symbol);

	return known ? names->shown.items[known->index] : symbol;
}

void
function_names_free(struct function_names *names)
{
	free(names->shown.items);
	map_free(&names->by_symbol);
	arena_free(&names->arena);
}
