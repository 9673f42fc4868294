#include "io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/signals.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has no header for it */

bool
make_pipe(int ends[2], struct error *error)
{
	if (pipe(ends) != 0)
		return fail_errno(error, "cannot make a pipe");
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return true;
}

static int
reset_signals(posix_spawnattr_t *attributes)
{
	sigset_t set;

	sigemptyset(&set);
	posix_spawnattr_setsigmask(attributes, &set);
	sigaddset(&set, SIGPIPE);
	posix_spawnattr_setsigdefault(attributes, &set);
	return posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

pid_t
spawn(const char *const argv[], const struct redirection *redirections, size_t count,
      struct error *error)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	pid_t child = -1;

	/* With SIGCHLD ignored, as a parent may leave it, children leave no status to wait for. */
	if (signal_is_ignored(SIGCHLD))
		signal(SIGCHLD, SIG_DFL);
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);

	int problem = reset_signals(&attributes);

	for (size_t i = 0; i < count && !problem; i++)
		problem = posix_spawn_file_actions_adddup2(&actions, redirections[i].from,
							   redirections[i].to);
	if (!problem)
		problem = posix_spawnp(&child, argv[0], &actions, &attributes, (char *const *)argv,
				       environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (!problem)
		return child;
	errno = problem;
	error_set_errno(error, argv[0]);
	errno = problem;
	return -1;
}

pid_t
wait_for(pid_t child, int *status)
{
	pid_t ended;

	do
		ended = waitpid(child, status, 0);
	while (ended < 0 && errno == EINTR);
	return ended;
}

static bool
is_space(char c)
{
	return is_blank(c) || c == '\n';
}

bool
cut_shell_word(struct span *text, struct buf *word)
{
	char quote = 0;

	while (text->len && is_space(*text->ptr))
		*text = span_after(*text, 1);
	if (!text->len)
		return false;
	for (word->len = 0; text->len && (quote || !is_space(*text->ptr));
	     *text = span_after(*text, 1)) {
		char c = *text->ptr;

		if (c == '\\' && text->len > 1) {
			*text = span_after(*text, 1);
			buf_putc(word, *text->ptr);
		} else if (quote ? c == quote : c == '"' || c == '\'') {
			quote = (char)(quote ? 0 : c);
		} else {
			buf_putc(word, c);
		}
	}
	return true;
}

void
put_shell_word(struct buf *out, const char *word)
{
	buf_putc(out, '\'');
	for (; *word; word++)
		buf_put(out, *word == '\'' ? SPAN("'\\''") : (struct span){word, 1});
	buf_putc(out, '\'');
}
