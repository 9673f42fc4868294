#ifndef IO_SIGNALS_H
#define IO_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* The signals by which a user or another program asks a process to stop. Ends in 0. */
extern const int stop_requests[];

/* Whether a signal is ignored. A parent such as nohup may have chosen that, and it must stay so. */
bool signal_is_ignored(int number);

/* Catches a signal and does nothing. Children do not inherit that, as they would SIG_IGN. */
void signal_survive(int number);

/* Has the action run before a signal ends the process, if it is one that can be caught. */
void on_fatal_signal(void (*action)(void));

/* Makes every signal wait in this thread. The result is for signals_restore, which keeps errno. */
sigset_t signals_block(void);
void signals_restore(const sigset_t *before);

#endif
