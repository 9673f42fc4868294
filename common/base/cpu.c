#include "base/cpu.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

/* Small, so that many threads fit under a limit on address space; nothing recurses deeply. */
enum { THREAD_STACK = 1 << 20 };

bool
cpu_is_wide(void)
{
#ifdef HAVE_AVX2_TARGET
	enum { UNKNOWN, NARROW, WIDE };
	static atomic_int answer;

	if (answer == UNKNOWN)
		answer = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
				 !getenv("PROF_PORTABLE")
			     ? WIDE
			     : NARROW;
	return answer == WIDE;
#else
	return false;
#endif
}

unsigned
cpu_count(void)
{
	long count = 1;

#ifdef HAVE_SCHED_GETAFFINITY
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return (unsigned)CPU_COUNT(&allowed);
#endif
#ifdef _SC_NPROCESSORS_ONLN
	count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
	return count > 1 ? (unsigned)count : 1;
}

static unsigned chosen_limit;	  /* 0 unless thread_limit_set was called */
static atomic_uint extra_threads; /* those that are computing, besides the main one */

void
thread_limit_set(unsigned limit)
{
	chosen_limit = limit;
}

unsigned
thread_limit(void)
{
	return chosen_limit ? chosen_limit : cpu_count();
}

/* Counts one more thread, if the limit allows it. The main thread counts too. */
static bool
reserve_thread(void)
{
	if (++extra_threads < thread_limit())
		return true;
	extra_threads--;
	return false;
}

void
lock_lending_core(pthread_mutex_t *lock)
{
	if (pthread_mutex_trylock(lock) == 0)
		return;
	extra_threads--;
	pthread_mutex_lock(lock);
	extra_threads++;
}

static int
thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK);

	const int problem = pthread_create(thread, &attributes, run, argument);

	pthread_attr_destroy(&attributes);
	return problem;
}

bool
run_in_background(pthread_t *thread, void *(*run)(void *), void *argument)
{
	sigset_t all, old;

	if (chosen_limit == 1)
		return false;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);

	const int problem = thread_start(thread, run, argument);

	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return !problem;
}

struct job {
	pthread_t thread;
	void (*work)(void *context, unsigned index);
	void *context;
	unsigned index;
};

static void *
run_job(void *argument)
{
	const struct job *job = argument;

	job->work(job->context, job->index);
	extra_threads--;
	return NULL;
}

void
run_on_threads(unsigned count, void (*work)(void *context, unsigned index), void *context)
{
	struct job *jobs = xcalloc(count, sizeof *jobs);
	unsigned started = 1;

	for (; started < count && reserve_thread(); started++) {
		jobs[started] = (struct job){.work = work, .context = context, .index = started};
		if (thread_start(&jobs[started].thread, run_job, &jobs[started]) != 0) {
			extra_threads--;
			break;
		}
	}
	if (count)
		work(context, 0);
	for (unsigned i = started; i < count; i++)
		work(context, i);
	while (started-- > 1)
		pthread_join(jobs[started].thread, NULL);
	free(jobs);
}
