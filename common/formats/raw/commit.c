#include "formats/raw/commit.h"

#include <inttypes.h>

#include "formats/instr/traces.h"
#include "formats/raw/targets.h"

static int
compare_times(const void *a, const void *b)
{
	return COMPARE(((const struct first_call *)a)->time, ((const struct first_call *)b)->time);
}

void
emit_trace(struct raw_worker *worker, const struct import *import, uint64_t weight)
{
	struct buf key = {0};

	worker->run++;
	if (worker->trace.len == 0)
		return;
	sort_stable(worker->trace.items, worker->trace.len, sizeof *worker->trace.items,
		    compare_times);
	for (size_t i = 0; i < worker->trace.len; i++)
		trace_append(&key, worker->trace.items[i].name);
	import_trace(import, buf_view(&key), 1, weight);
	worker->trace.len = 0;
	buf_free(&key);
}

static void
add_profile(struct raw_sums *sums, struct raw_worker *worker, const struct pending_profile *pending,
	    struct list_ends start, uint64_t weight)
{
	const struct list_ends end = pending->ends;
	const struct raw_counts counts = {
	    .blocks = end.blocks ? worker->counter_blocks.items + start.blocks : NULL,
	    .nblocks = end.blocks - start.blocks,
	    .counter_bits = pending->counter_bits,
	    .bitmaps = buf_view(&worker->bitmaps).ptr + start.bitmaps};

	raw_sums_add(sums, &pending->binary->layout, counts, weight);
	if (start.values < end.values)
		raw_sums_add_values(sums, worker->values.items + start.values,
				    end.values - start.values, weight);
	for (size_t i = start.first_calls; i < end.first_calls; i++)
		*ARRAY_PUSH(worker->trace) = worker->first_calls.items[i];
}

/*
 * Warns, once for each binary, that a file ends where its value data should start. That is normal
 * in continuous mode, but it may also mean that the file was cut.
 */
static void
warn_of_absent_values(const struct raw_worker *worker, const struct pending_profile *pending,
		      const struct import *import)
{
	if (!worker->is_continuous && !atomic_exchange(&pending->binary->has_lacked_values, true))
		warn("%s: no value data: it was written in continuous mode or to a buffer, or else "
		     "is cut short at offset %" PRIu64,
		     import->source->name,
		     pending->profile.origin + pending->profile.header.values_start);
}

void
add_pending(struct raw_worker *worker, const struct import *import, uint64_t weight, uint64_t input)
{
	if (!like_llvm.leaves_foreign_targets)
		targets_name_foreign(worker);
	for (size_t i = 0; i < worker->pending.len; i++) {
		const struct pending_profile *pending = &worker->pending.items[i];
		struct thread_sum *share = &pending->binary->shares[worker->thread];

		if (share->last_run == worker->run + 1)
			emit_trace(worker, import, weight);
		share->last_run = worker->run + 1;
		if (input < share->first_input) {
			share->first_input = input;
			share->first_offset = pending->profile.origin;
		}
		share->last_input = MAX(share->last_input, input);
		if (pending->ends_before_values)
			warn_of_absent_values(worker, pending, import);
		add_profile(&share->sums, worker, pending,
			    i ? pending[-1].ends : (struct list_ends){0}, weight);
	}
}
