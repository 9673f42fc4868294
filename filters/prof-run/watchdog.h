/*
 * A process can say nothing after its own SIGKILL. The watchdog is a child that waits for such a
 * death, and then tells the user where the counts are.
 */
#ifndef PROF_RUN_WATCHDOG_H
#define PROF_RUN_WATCHDOG_H

#include "spool.h"

/* Start with a zeroed struct. */
struct watchdog {
	pid_t pid; /* 0 until it is started */
	int pipe[2];
};

bool watchdog_start(struct watchdog *dog, const struct spool *spool, struct error *error);

/* Lets the watchdog end in silence. */
void watchdog_dismiss(const struct watchdog *dog);

#endif
