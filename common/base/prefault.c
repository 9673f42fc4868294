#include "base/prefault.h"

#include <stdint.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/cpu.h"

#ifdef HAVE_MADV_POPULATE_WRITE
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards what follows */
static pthread_cond_t requested = PTHREAD_COND_INITIALIZER;
static char *wanted;
static size_t wanted_size;

static void *
serve_requests(void *unused)
{
	for (;;) {
		pthread_mutex_lock(&lock);
		while (!wanted)
			pthread_cond_wait(&requested, &lock);

		const size_t lead = (uintptr_t)wanted % SMALL_PAGE, size = wanted_size + lead;
		char *start = wanted - lead;

		wanted = NULL;
		pthread_mutex_unlock(&lock);
		madvise(start, size, MADV_POPULATE_WRITE);
	}
	return unused;
}

static void
start_server(void)
{
	pthread_t thread;

	if (thread_limit() > 1 && run_in_background(&thread, serve_requests, NULL))
		pthread_detach(thread);
}
#endif

void
prefault(void *memory, size_t size)
{
#ifdef HAVE_MADV_POPULATE_WRITE
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, start_server);
	pthread_mutex_lock(&lock);
	wanted = memory;
	wanted_size = size;
	pthread_mutex_unlock(&lock);
	pthread_cond_signal(&requested);
#else
	(void)memory;
	(void)size;
#endif
}
