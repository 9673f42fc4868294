/*
 * Work that threads can prepare at once, but must finish one at a time and in order. Each thread
 * takes the next part, prepares it, awaits its turn, and finishes it. The part's data thus stays in
 * the cache of one core, and the result does not depend on the number of threads.
 */
#ifndef BASE_TURNS_H
#define BASE_TURNS_H

#include <stdbool.h>
#include <stddef.h>

/* One thread's view of the part that it is working on. */
struct turn {
	size_t number;	 /* which part */
	unsigned thread; /* below the number of threads, to choose working memory by */
	bool is_last;	 /* set it during the turn, so that no further part is started */
	bool has_passed;
	struct turns *all;
};

/* Calls work for each of count parts, on at most so many threads. */
void run_in_turns(size_t count, unsigned threads, void (*work)(void *context, struct turn *turn),
		  void *context);

/* Waits until all earlier parts have had their turn. It may be called again within the turn. */
void turn_await(struct turn *turn);

/* Ends the turn. That happens anyway when work returns. */
void turn_pass(struct turn *turn);

#endif
