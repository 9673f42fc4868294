/* The child process that tells the user where the counts are if prof-run is killed. */
#include "watchdog.h"

#include <signal.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/process.h"

/* A byte on the pipe is a dismissal. If the pipe ends without one, the parent has died. */
static _Noreturn void
watch(const struct watchdog *dog, const struct spool *spool)
{
	sigset_t all;
	char dismissal;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	close(dog->pipe[1]);
	if (read(dog->pipe[0], &dismissal, 1) == 0)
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
	/* The read end stays open here too, so that the child's death cannot cause a SIGPIPE. */
	dog->pid = child;
	return true;
}

void
watchdog_dismiss(const struct watchdog *dog)
{
	if (!dog->pid)
		return;
	if (write(dog->pipe[1], "", 1) == 1)
		wait_for(dog->pid, &(int){0});
	else
		warn("cannot dismiss the watchdog process");
}
