#ifndef IO_SIGNALS_H
#define IO_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* The signals by which a user or another program asks a process to stop. Ends in 0. */
extern const int stop_requests[];

/* Whoever started us may have chosen that, as nohup does, and it must then stay so. */
bool signal_is_ignored(int number);

/* Catches it and does nothing. Unlike ignoring it, no child inherits that. */
void signal_survive(int number);

#endif
