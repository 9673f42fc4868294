/* Decodes the functions of an extbinary file on several threads. */
#include "base/cpu.h"
#include "base/turns.h"
#include "formats/sample/extbinary.h"

enum {
	BATCH_BYTES = 48 << 10, /* of functions, whose trees then fit in the processor's cache */
	MOST_DECODERS = 3,	/* more would only wait for their turn */
};

/* One thread's own copy of the reader, and the trees that it has built but not yet emitted. */
struct decoder {
	struct ext_reader x;
	struct import import;
	struct error error;
	ARRAY(struct frame *) roots;
};

/* Threads decode batches of functions at once, and take turns to emit them. */
struct batches {
	struct ext_reader *x;
	struct cursor functions;
	function_ranges ranges;
	ARRAY(size_t) starts; /* each batch's first range; and lastly the number of ranges */
	struct decoder *decoders;
	size_t emitted;
	bool has_stopped;
};

static void
read_batch(void *context, struct turn *turn)
{
	struct batches *all = context;
	const struct function_range *ranges = all->ranges.items;
	const size_t end = all->starts.items[turn->number + 1];
	struct decoder *d = &all->decoders[turn->thread];
	struct sample_reader *r = &all->x->b.r;
	struct cursor c = all->functions;
	size_t i = all->starts.items[turn->number];

	c.error = &d->error;
	for (; i < end; i++) {
		const struct function_range *soon = &ranges[MIN(i + 4, end - 1)];

		prefetch_bytes(all->functions.base + soon->start, soon->end - soon->start);
		c.pos = ranges[i].start;
		c.len = ranges[i].end;
		if (!ext_decode_function(&d->x, &c) || cur_left(&c))
			break;
		*ARRAY_PUSH(d->roots) = d->x.b.r.root;
	}
	turn_await(turn);
	if (!all->has_stopped) {
		for (size_t j = 0; j < d->roots.len; j++)
			emit_tree(r, d->roots.items[j]);
		r->scratch.saturated |= d->x.b.r.scratch.saturated;
		all->emitted = i;
		all->has_stopped = i < end;
	}
	turn->is_last = all->has_stopped;
	turn_pass(turn);
	d->roots.len = 0;
	drop_function(&d->x.b.r);
}

static void
read_batches(struct batches *all)
{
	const unsigned threads = MIN(thread_limit(), MOST_DECODERS);
	struct ext_reader *x = all->x;

	all->decoders = xcalloc(threads, sizeof *all->decoders);
	for (struct decoder *d = all->decoders; d < all->decoders + threads; d++) {
		d->import = *x->import;
		d->x = *x;
		d->x.import = d->x.b.r.import = &d->import;
		d->import.error = d->x.contexts.error = d->x.metadata.error = &d->error;
		d->x.b.r.scratch = (struct trees){.one_shape = true};
	}
	run_in_turns(all->starts.len - 1, threads, read_batch, all);
	for (struct decoder *d = all->decoders; d < all->decoders + threads; d++) {
		trees_free(&d->x.b.r.scratch);
		free(d->roots.items);
	}
	free(all->decoders);
}

size_t
ext_read_ranges(struct ext_reader *x, struct cursor functions, function_ranges ranges)
{
	struct batches all = {.x = x, .functions = functions, .ranges = ranges};

	for (size_t i = 0, size = BATCH_BYTES; i < ranges.len; i++) {
		if (size >= BATCH_BYTES) {
			*ARRAY_PUSH(all.starts) = i;
			size = 0;
		}
		size += ranges.items[i].end - ranges.items[i].start;
	}
	*ARRAY_PUSH(all.starts) = ranges.len;
	read_batches(&all);
	free(all.starts.items);
	return all.emitted;
}
