#include "base/turns.h"

#include "base/compiler.h"
#include "base/cpu.h"

struct turns {
	void (*work)(void *context, struct turn *turn);
	void *context;
	size_t count;

	pthread_mutex_t lock; /* guards what follows */
	pthread_cond_t passed;
	size_t next;	/* the first part that no thread has taken */
	size_t current; /* the part whose turn it is */
};

void
turn_await(struct turn *turn)
{
	struct turns *all = turn->all;

	pthread_mutex_lock(&all->lock);
	while (all->current != turn->number)
		pthread_cond_wait(&all->passed, &all->lock);
	pthread_mutex_unlock(&all->lock);
}

void
turn_pass(struct turn *turn)
{
	struct turns *all = turn->all;

	if (turn->has_passed)
		return;
	turn_await(turn);
	turn->has_passed = true;
	pthread_mutex_lock(&all->lock);
	if (turn->is_last)
		all->next = all->count;
	all->current++;
	pthread_mutex_unlock(&all->lock);
	pthread_cond_broadcast(&all->passed);
}

static bool
take_part(struct turns *all, size_t *number)
{
	pthread_mutex_lock(&all->lock);

	const bool has_one = all->next < all->count;

	*number = all->next;
	all->next += has_one;
	pthread_mutex_unlock(&all->lock);
	return has_one;
}

static void
work_on_parts(void *context, unsigned thread)
{
	struct turns *all = context;

	for (size_t number; take_part(all, &number);) {
		struct turn turn = {.number = number, .thread = thread, .all = all};

		all->work(all->context, &turn);
		turn_pass(&turn);
	}
}

void
run_in_turns(size_t count, unsigned threads, void (*work)(void *context, struct turn *turn),
	     void *context)
{
	struct turns all = {.work = work, .context = context, .count = count};

	pthread_mutex_init(&all.lock, NULL);
	pthread_cond_init(&all.passed, NULL);
	run_on_threads((unsigned)MIN(MAX(threads, 1), count), work_on_parts, &all);
	pthread_cond_destroy(&all.passed);
	pthread_mutex_destroy(&all.lock);
}
