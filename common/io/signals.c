#include "io/signals.h"

#include <stddef.h>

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
