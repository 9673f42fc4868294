#include "io/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/diag.h"

enum { TICKS_PER_SECOND = 4, QUIET_TICKS = 2 * TICKS_PER_SECOND, NANOSECONDS = 1000000000 };

static atomic_size_t files_expected, files_done, kibibytes;
static pthread_t ticker;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stopped = PTHREAD_COND_INITIALIZER;
static bool is_running;

void
progress_expect_files(uint64_t count)
{
	files_expected = (size_t)count;
}

void
progress_count_file(void)
{
	files_done++;
}

void
progress_count_bytes(uint64_t count)
{
	kibibytes += (size_t)(count >> 10);
}

/*
 * The stages of a pipeline share one line: whichever locks the terminal has it until it exits.
 * The stage that counts files knows most, so it asks a tick sooner. A background job stays quiet.
 */
static bool
may_show(unsigned ticks)
{
	struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
	const pid_t foreground = tcgetpgrp(STDERR_FILENO);

	if (ticks < QUIET_TICKS + (files_expected == 0U) ||
	    (foreground > 0 && foreground != getpgrp()))
		return false;
	return fcntl(STDERR_FILENO, F_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Leaves the cursor at the start of the line, so that any message simply covers it. */
static int
show(unsigned ticks)
{
	char files[64] = "";

	if (files_expected > 1)
		snprintf(files, sizeof files, "%zu of %zu files, ", (size_t)files_done,
			 (size_t)files_expected);
	return fprintf(stderr, "%s: %s%zu MiB, %u s\r", diag_program(), files, kibibytes >> 10,
		       ticks / TICKS_PER_SECOND);
}

/* Returns false once it is stopped. */
static bool
wait_a_tick(void)
{
	struct timespec then = {0};

	clock_gettime(CLOCK_REALTIME, &then);
	then.tv_nsec += NANOSECONDS / TICKS_PER_SECOND;
	then.tv_sec += then.tv_nsec / NANOSECONDS;
	then.tv_nsec %= NANOSECONDS;
	while (is_running && pthread_cond_timedwait(&stopped, &lock, &then) == 0)
		continue;
	return is_running;
}

static void *
tick(void *unused)
{
	int width = 0;

	pthread_mutex_lock(&lock);
	for (unsigned ticks = 1; wait_a_tick(); ticks++)
		if (may_show(ticks))
			width = show(ticks);
	pthread_mutex_unlock(&lock);
	if (width > 0)
		fprintf(stderr, "%*s\r", width, "");
	return unused;
}

void
progress_start(void)
{
	if (is_running || !isatty(STDERR_FILENO))
		return;
	/* If no thread can start, there is just no line. */
	pthread_mutex_lock(&lock);
	is_running = run_in_background(&ticker, tick, NULL);
	pthread_mutex_unlock(&lock);
}

void
progress_stop(void)
{
	if (!is_running)
		return;
	pthread_mutex_lock(&lock);
	is_running = false;
	pthread_cond_signal(&stopped);
	pthread_mutex_unlock(&lock);
	pthread_join(ticker, NULL);
}
