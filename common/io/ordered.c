/* Each thread takes the next part, makes it, and waits for its turn to write it. */
#include "io/ordered.h"

#include "base/cpu.h"

struct ordered_parts {
	struct output *out;
	void (*make)(void *context, struct ordered_part *part);
	void *context;
	size_t count;

	pthread_mutex_t lock; /* guards what follows */
	pthread_cond_t turn_changed;
	size_t next; /* the first part that no thread has taken */
	size_t turn; /* the part whose thread may use the output */
};

void
ordered_flush(struct ordered_part *part)
{
	struct ordered_parts *all = part->all;

	pthread_mutex_lock(&all->lock);
	while (all->turn != part->number)
		pthread_cond_wait(&all->turn_changed, &all->lock);
	pthread_mutex_unlock(&all->lock);
	output_write(all->out, buf_view(&part->buf));
	part->buf.len = 0;
}

static void
make_parts(void *context, unsigned thread)
{
	struct ordered_parts *all = context;
	struct ordered_part part = {.thread = thread, .all = all};

	pthread_mutex_lock(&all->lock);
	while (all->next < all->count) {
		part.number = all->next++;
		pthread_mutex_unlock(&all->lock);
		all->make(all->context, &part);
		ordered_flush(&part);
		pthread_mutex_lock(&all->lock);
		if (output_failed(all->out))
			all->next = all->count;
		all->turn++;
		pthread_cond_broadcast(&all->turn_changed);
	}
	pthread_mutex_unlock(&all->lock);
	buf_free(&part.buf);
}

bool
write_in_order(struct output *out, size_t count, unsigned threads,
	       void (*make)(void *context, struct ordered_part *part), void *context,
	       struct error *error)
{
	struct ordered_parts all = {.out = out, .make = make, .context = context, .count = count};

	pthread_mutex_init(&all.lock, NULL);
	pthread_cond_init(&all.turn_changed, NULL);

	const bool ok = run_in_parallel((unsigned)MIN(threads, count), make_parts, &all, error);

	pthread_cond_destroy(&all.turn_changed);
	pthread_mutex_destroy(&all.lock);
	return ok;
}
