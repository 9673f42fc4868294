/*
 * A process can do nothing about its own SIGKILL, so a child waits for that. It then says where
 * the counts are, and wakes the writers that were being held back.
 */
#ifndef PROF_RUN_WATCHDOG_H
#define PROF_RUN_WATCHDOG_H

#include "spool.h"

/* Starts zeroed. */
struct watchdog {
	bool is_started;
	int pipe[2];
	ARRAY(pid_t) held;
};

bool watchdog_start(struct watchdog *dog, const struct spool *spool, struct error *error);

/* Stops a process until the release, which comes even if we die. */
void watchdog_hold(struct watchdog *dog, pid_t pid);
void watchdog_release(struct watchdog *dog);

/* Releases, and frees it. */
void watchdog_dismiss(struct watchdog *dog);

#endif
