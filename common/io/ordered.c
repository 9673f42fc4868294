#include "io/ordered.h"

#include "base/alloc.h"

struct ordered_parts {
	struct output *out;
	void (*make)(void *context, struct ordered_part *part);
	void *context;
	struct buf *buffers; /* one for each thread */
};

void
ordered_flush(struct ordered_part *part)
{
	turn_await(part->turn);
	output_write(part->out, buf_view(&part->buf));
	part->buf.len = 0;
}

static void
make_part(void *context, struct turn *turn)
{
	const struct ordered_parts *all = context;
	struct ordered_part part = {all->buffers[turn->thread], turn->number, turn->thread,
				    all->out, turn};

	all->make(all->context, &part);
	ordered_flush(&part);
	all->buffers[turn->thread] = part.buf;
	turn->is_last |= output_failed(all->out);
}

void
write_in_order(struct output *out, size_t count, unsigned threads,
	       void (*make)(void *context, struct ordered_part *part), void *context)
{
	struct ordered_parts all = {out, make, context, xcalloc(threads, sizeof *all.buffers)};

	run_in_turns(count, threads, make_part, &all);
	for (unsigned i = 0; i < threads; i++)
		buf_free(&all.buffers[i]);
	free(all.buffers);
}
