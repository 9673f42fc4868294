#include "io/async-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/cpu.h"

enum { LARGEST_WRITE = 1 << 30, WORTH_A_DISK_WRITE = 2 << 20 };

struct async_writer {
	int fd;
	bool is_urgent;
	size_t unsynced;
	pthread_t thread;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct buf parcel; /* the thread's, while it is not empty */
	bool is_finishing;
	int problem;
};

int
write_whole(int fd, struct span bytes)
{
	while (bytes.len) {
		const ssize_t written = write(fd, bytes.ptr, MIN(bytes.len, LARGEST_WRITE));

		if (written >= 0)
			bytes = span_after(bytes, (size_t)written);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return errno;
	}
	return 0;
}

static void
hurry_to_disk(struct async_writer *c, size_t written)
{
	if (!c->is_urgent || (c->unsynced += written) < WORTH_A_DISK_WRITE)
		return;
	c->unsynced = 0;
#ifdef HAVE_SYNC_FILE_RANGE
	sync_file_range(c->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

static bool
await_parcel(struct async_writer *c)
{
	pthread_mutex_lock(&c->lock);
	while (!c->parcel.len && !c->is_finishing)
		pthread_cond_wait(&c->changed, &c->lock);

	const bool has_one = c->parcel.len;

	pthread_mutex_unlock(&c->lock);
	return has_one;
}

static void *
deliver(void *async_writer)
{
	struct async_writer *c = async_writer;

	while (await_parcel(c)) {
		const size_t size = c->parcel.len;
		const int problem =
		    c->problem ? c->problem : write_whole(c->fd, buf_view(&c->parcel));

		pthread_mutex_lock(&c->lock);
		c->problem = problem;
		c->parcel.len = 0;
		pthread_mutex_unlock(&c->lock);
		pthread_cond_signal(&c->changed);
		hurry_to_disk(c, size);
	}
	return NULL;
}

static void
async_writer_free(struct async_writer *c)
{
	pthread_cond_destroy(&c->changed);
	pthread_mutex_destroy(&c->lock);
	buf_free(&c->parcel);
	free(c);
}

struct async_writer *
async_writer_start(int fd, bool is_urgent)
{
	struct async_writer *c = xmalloc(sizeof *c);

	*c = (struct async_writer){.fd = fd, .is_urgent = is_urgent};
	pthread_mutex_init(&c->lock, NULL);
	pthread_cond_init(&c->changed, NULL);
	if (run_in_background(&c->thread, deliver, c))
		return c;
	async_writer_free(c);
	return NULL;
}

int
async_writer_send(struct async_writer *c, struct buf *buf)
{
	pthread_mutex_lock(&c->lock);
	while (c->parcel.len)
		pthread_cond_wait(&c->changed, &c->lock);

	const struct buf empty = c->parcel;
	const int problem = c->problem;

	c->parcel = *buf;
	*buf = empty;
	pthread_mutex_unlock(&c->lock);
	pthread_cond_signal(&c->changed);
	return problem;
}

int
async_writer_finish(struct async_writer *c)
{
	pthread_mutex_lock(&c->lock);
	c->is_finishing = true;
	pthread_mutex_unlock(&c->lock);
	pthread_cond_signal(&c->changed);
	pthread_join(c->thread, NULL);

	const int problem = c->problem;

	async_writer_free(c);
	return problem;
}
