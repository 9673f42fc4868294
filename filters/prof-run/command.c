/* Runs the user's command, forwards signals to it, and passes on its exit status. */
#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/signals.h"

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNALLED = 128,
	LOWEST_LIFELINE = 10, /* shell scripts use the descriptors below this */
};

static _Atomic pid_t child; /* 0 unless it is running */
static atomic_bool was_signalled;

static bool
is_in_foreground(void)
{
	const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (terminal < 0)
		return false;

	const bool is_foreground = tcgetpgrp(terminal) == getpgrp();

	close(terminal);
	return is_foreground;
}

/*
 * Whether a signal was typed at the terminal. The terminal signals the whole foreground process
 * group, so the command already has such a signal. Most systems mark a signal from kill() in
 * si_code. macOS does not, so this also checks that we are in the foreground.
 */
static bool
is_typed(int signal_number, const siginfo_t *info)
{
	return (signal_number == SIGINT || signal_number == SIGQUIT) && info->si_code != SI_USER &&
	       info->si_code != SI_QUEUE && is_in_foreground();
}

static void
pass_on(int signal_number, siginfo_t *info, void *context)
{
	const int saved = errno;
	const pid_t target = child;

	(void)context;
	/* Programs give these three their own meanings, so to the command they need not mean
	 * "stop". */
	if (!target ||
	    (signal_number != SIGUSR1 && signal_number != SIGUSR2 && signal_number != SIGALRM))
		was_signalled = true;
	if (target && !is_typed(signal_number, info))
		kill(target, signal_number);
	errno = saved;
}

static void
catch_signals(void)
{
	const struct sigaction action = {.sa_sigaction = pass_on,
					 .sa_flags = SA_SIGINFO | SA_RESTART};

	for (const int *number = stop_requests; *number; number++)
		if (!signal_is_ignored(*number))
			sigaction(*number, &action, NULL);
}

bool
command_start(struct command *command, char *const argv[], struct error *error)
{
	sigset_t all, old;
	int ends[2];

	if (!make_pipe(ends, error))
		return false;
	command->lifeline = ends[0];
	/*
	 * Block signals until the child's id is stored, so that none is lost before it can be
	 * forwarded.
	 */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	catch_signals();

	const int inherited = fcntl(ends[1], F_DUPFD, LOWEST_LIFELINE);
	const pid_t started = spawn((const char *const *)argv, NULL, 0, error);

	if (started > 0)
		child = started;
	else
		command->status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	sigprocmask(SIG_SETMASK, &old, NULL);
	if (inherited >= 0)
		close(inherited);
	close(ends[1]);
	return started > 0;
}

/*
 * This reaps every child. As process 1 of a container, prof-run inherits orphans, and they would
 * look alive until reaped.
 */
bool
command_is_running(struct command *command)
{
	int status;

	for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (ended == child) {
			child = 0;
			command->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
			command->status = command->signal ? EXIT_SIGNALLED + command->signal
							  : WEXITSTATUS(status);
		}
	}
	return child != 0;
}

bool
command_has_descendants(const struct command *command)
{
	struct pollfd lifeline = {.fd = command->lifeline, .events = POLLIN};

	return poll(&lifeline, 1, 0) <= 0 || !(lifeline.revents & POLLHUP);
}

bool
command_was_signalled(void)
{
	return was_signalled;
}

int
command_pass_status(const struct command *command)
{
	if (command->signal) {
		/* Dump no core, since it would overwrite the command's. */
		setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
		signal(command->signal, SIG_DFL);
		raise(command->signal);
	}
	return command->status;
}
