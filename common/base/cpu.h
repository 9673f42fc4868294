/* What the machine offers: wider instructions, and cores. */
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <pthread.h>
#include <stdbool.h>

#include "base/error.h"

/*
 * A hot loop is written once, in portable C, as an ALWAYS_INLINE function. One wrapper calls it
 * plainly, another is marked TARGET_WIDE, and cpu_is_wide picks between them at run time.
 */
#ifdef HAVE_AVX2_TARGET
#define TARGET_WIDE __attribute__((target("avx2,bmi2")))
#else
#define TARGET_WIDE
#endif

/* False when PROF_PORTABLE is set in the environment, which is how tests reach both paths. */
bool cpu_is_wide(void);

enum { MOST_THREADS = 1024 };

/* The variable by which a user, or a drop-in, limits the threads of every filter. */
#define THREADS_VARIABLE "PROF_JOBS"

/* The number of cores that this process may use. */
unsigned cpu_count(void);

/*
 * The most threads that may compute at once, with the main one. It is cpu_count, unless it is set.
 * Every thread is started by one of the functions below, so setting it to 1 means no thread.
 */
unsigned thread_limit(void);
void thread_limit_set(unsigned limit);

/*
 * Starts a thread that mostly waits, and so is not counted against the limit. It takes no signals,
 * so code that blocks them is safe from their handlers. Returns false if the limit was set to 1, or
 * the system refuses.
 */
bool run_in_background(pthread_t *thread, void *(*run)(void *), void *argument);

/* Locks a mutex that may be held for long. Meanwhile its holder may use this thread's core. */
void lock_lending_core(pthread_mutex_t *lock);

/*
 * Runs work(context, i) for each i below count, and waits for all. They run on as many threads as
 * the limit and the system allow, and the rest in turn, so none may wait for another to start.
 */
void run_on_threads(unsigned count, void (*work)(void *context, unsigned index), void *context);

#endif
