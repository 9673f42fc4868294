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

/* Without a thread, the line is brought up to date whenever input is counted. */
static bool is_polled;
static time_t start_time, shown_time;
static int shown_width;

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

/*
 * Whether this process may show the line now. The stages of a pipeline share one line, and the
 * first to lock the terminal keeps it. The stage that counts files has most to tell, so it tries
 * one tick sooner. A background job shows nothing.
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

/*
 * Prints the line, and returns its width. The cursor goes back to its start, so that any message
 * overwrites it.
 */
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

void
progress_count_bytes(uint64_t count)
{
	kibibytes += (size_t)(count >> 10);
	if (!is_polled || time(NULL) == shown_time)
		return;
	shown_time = time(NULL);

	const unsigned ticks = (unsigned)(shown_time - start_time) * TICKS_PER_SECOND;

	if (may_show(ticks))
		shown_width = show(ticks);
}

/* Waits for one tick. Returns false if progress_stop was called. */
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
	pthread_mutex_lock(&lock);
	for (unsigned ticks = 1; wait_a_tick(); ticks++)
		if (may_show(ticks))
			shown_width = show(ticks);
	pthread_mutex_unlock(&lock);
	return unused;
}

void
progress_start(void)
{
	if (is_running || is_polled || !isatty(STDERR_FILENO))
		return;
	pthread_mutex_lock(&lock);
	is_running = run_in_background(&ticker, tick, NULL);
	pthread_mutex_unlock(&lock);
	is_polled = !is_running && thread_limit() == 1;
	start_time = time(NULL);
}

static void
stop_ticker(void)
{
	if (!is_running)
		return;
	pthread_mutex_lock(&lock);
	is_running = false;
	pthread_cond_signal(&stopped);
	pthread_mutex_unlock(&lock);
	pthread_join(ticker, NULL);
}

void
progress_stop(void)
{
	stop_ticker();
	if (shown_width > 0)
		fprintf(stderr, "%*s\r", shown_width, "");
	shown_width = 0;
	is_polled = false;
}
