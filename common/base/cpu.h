/* What the machine offers: wider instructions, and cores. */
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <pthread.h>
#include <stdbool.h>

#include "base/error.h"

/*
 * A kernel is written once, in portable C, as an ALWAYS_INLINE function. One wrapper calls it
 * plainly, another is marked TARGET_WIDE, and cpu_is_wide picks between them at run time.
 */
#ifdef HAVE_AVX2_TARGET
#define TARGET_WIDE __attribute__((target("avx2,bmi2")))
#else
#define TARGET_WIDE
#endif

/* False when PROF_PORTABLE is set in the environment, which is how tests reach both paths. */
bool cpu_is_wide(void);

unsigned cpu_count(void);

/* Starts a thread that takes no signals, so that one who blocks them is safe from their handlers.
 */
bool run_in_background(pthread_t *thread, void *(*run)(void *), void *argument);

/*
 * Runs work(context, i) for each i below count, each on a thread, and waits for all. If a thread
 * cannot start, the others still finish and the result is an error.
 */
bool run_in_parallel(unsigned count, void (*work)(void *context, unsigned index), void *context,
		     struct error *error);

#endif
