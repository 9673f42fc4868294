#include "watchdog.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "io/process.h"

/* Any other message is the id of a process that is about to be held. */
enum { RELEASED = 0, DISMISSED = -1 };

static bool
tell(const struct watchdog *dog, pid_t message)
{
	return write(dog->pipe[1], &message, sizeof message) == sizeof message;
}

static void
wake_all(struct watchdog *dog)
{
	while (dog->held.len)
		kill(dog->held.items[--dog->held.len], SIGCONT);
}

static _Noreturn void
watch(struct watchdog *dog, const struct spool *spool)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	close(dog->pipe[1]);
	for (pid_t message; read(dog->pipe[0], &message, sizeof message) == sizeof message;) {
		if (message == DISMISSED)
			_exit(EXIT_SUCCESS);
		if (message == RELEASED)
			dog->held.len = 0;
		else
			*ARRAY_PUSH(dog->held) = message;
	}
	wake_all(dog);
	spool_advise(spool, "ended without writing the output; all counts are in");
	_exit(EXIT_SUCCESS);
}

bool
watchdog_start(struct watchdog *dog, const struct spool *spool, struct error *error)
{
	if (!make_pipe(dog->pipe, error))
		return false;

	const pid_t child = fork();

	if (child == 0)
		watch(dog, spool);
	if (child < 0)
		return fail_errno(error, "cannot start a process");
	/* With this, and our own read end, its death can neither block us nor kill us. */
	fcntl(dog->pipe[1], F_SETFL, O_NONBLOCK);
	dog->is_started = true;
	return true;
}

void
watchdog_hold(struct watchdog *dog, pid_t pid)
{
	for (size_t i = 0; i < dog->held.len; i++)
		if (dog->held.items[i] == pid)
			return;
	if (tell(dog, pid) && kill(pid, SIGSTOP) == 0)
		*ARRAY_PUSH(dog->held) = pid;
}

void
watchdog_release(struct watchdog *dog)
{
	if (dog->held.len == 0)
		return;
	wake_all(dog);
	tell(dog, RELEASED);
}

void
watchdog_dismiss(struct watchdog *dog)
{
	wake_all(dog);
	if (dog->is_started)
		tell(dog, DISMISSED);
	free(dog->held.items);
}
