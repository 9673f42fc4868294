/* Makes the parts of an output on several threads, and writes them in order. */
#ifndef IO_ORDERED_H
#define IO_ORDERED_H

#include "base/turns.h"
#include "io/output.h"

/* One thread's view of the part that it is making. */
struct ordered_part {
	struct buf buf;	 /* append the part's bytes to this */
	size_t number;	 /* which part */
	unsigned thread; /* below the number of threads, to choose working memory by */
	struct output *out;
	struct turn *turn;
};

/* Calls make for each of count parts. */
void write_in_order(struct output *out, size_t count, unsigned threads,
		    void (*make)(void *context, struct ordered_part *part), void *context);

/* Waits until all earlier parts are written, and then writes what this one has so far. */
void ordered_flush(struct ordered_part *part);

/* Call this now and then while making a part that may be large, to keep memory bounded. */
static inline void
ordered_drain(struct ordered_part *part)
{
	if (part->buf.len >= (size_t)8 * OUTPUT_CHUNK)
		ordered_flush(part);
}

#endif
