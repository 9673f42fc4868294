#include "io/signals.h"

#include <errno.h>
#include <stddef.h>

#include "base/diag.h"

const int stop_requests[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, 0};

bool
signal_is_ignored(int number)
{
	struct sigaction action;

	return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void
do_nothing(int number)
{
	(void)number;
}

void
signal_survive(int number)
{
	sigaction(number, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

static void (*last_actions[2])(void);

static void
act_and_die(int number)
{
	for (size_t i = 0; i < COUNT_OF(last_actions) && last_actions[i]; i++)
		last_actions[i]();
	signal(number, SIG_DFL);
	raise(number);
}

static void
catch_fatal_signals(void)
{
	static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM, SIGTERM,
				    SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGBUS,	 SIGSEGV,
				    SIGILL,  SIGFPE,  SIGSYS,  SIGTRAP, SIGPROF, SIGVTALRM};

	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		struct sigaction action = {.sa_handler = act_and_die}, old;

		sigfillset(&action.sa_mask);
		/* A signal that is ignored, as under nohup, or handled stays so. */
		if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(fatal[i], &action, NULL);
	}
}

void
on_fatal_signal(void (*action)(void))
{
	size_t at = 0;

	while (last_actions[at] && last_actions[at] != action)
		if (++at == COUNT_OF(last_actions))
			bug("too many actions for a fatal signal");
	if (!last_actions[0])
		catch_fatal_signals();
	last_actions[at] = action;
}

sigset_t
signals_block(void)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	return before;
}

void
signals_restore(const sigset_t *before)
{
	const int saved = errno;

	pthread_sigmask(SIG_SETMASK, before, NULL);
	errno = saved;
}
