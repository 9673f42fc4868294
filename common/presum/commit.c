#include "presum/commit.h"

#include <inttypes.h>

#include "formats/instr/traces.h"
#include "presum/targets.h"

void
emit_trace(struct presum_worker *worker, const struct import *import, uint64_t weight)
{
	struct buf key = {0};

	worker->run++;
	if (worker->first_calls.len == 0)
		return;
	sort_keyed(worker->first_calls.items, worker->first_calls.len);
	for (size_t i = 0; i < worker->first_calls.len; i++)
		trace_append(&key, *(const struct span *)worker->first_calls.items[i].item);
	import_trace(import, buf_view(&key), 1, weight);
	worker->first_calls.len = 0;
	arena_reset(&worker->called_names);
	buf_free(&key);
}

/*
 * Notes when each function of a temporal profile was first called. In a function that never ran,
 * the timestamp is still all zeros, or all ones with coverage bytes.
 */
static void
note_first_calls(struct presum_worker *worker, const struct pending_profile *pending)
{
	const struct raw_layout *layout = &pending->binary->layout;
	const char *counters = raw_bytes(&pending->profile, RAW_COUNTERS).ptr;

	for (size_t i = 0; i < layout->functions.len; i++) {
		const struct raw_function *f = &layout->functions.items[i];
		uint64_t time = raw_function_counts(f) ? load64(counters + f->counters_at,
								pending->profile.header.big_endian)
						       : 0;

		if (time != 0 && time != UINT64_MAX)
			*ARRAY_PUSH(worker->first_calls) = (struct keyed){
			    time, arena_copy(&worker->called_names, &f->name, sizeof f->name)};
	}
}

static void
add_profile(struct raw_sums *sums, const struct presum_worker *worker,
	    const struct pending_profile *pending, const struct pending_profile *before,
	    uint64_t weight)
{
	const struct raw_layout *layout = &pending->binary->layout;

	if (pending->is_sparse) {
		const size_t nblocks = pending->blocks_end - before->blocks_end;
		const struct sparse_profile sparse = {
		    nblocks ? worker->counter_blocks.items + before->blocks_end : NULL, nblocks,
		    buf_view(&worker->bitmaps).ptr + before->bitmaps_end};

		raw_sums_add_sparse(sums, layout, sparse, pending->counter_bits, weight);
	} else {
		raw_sums_add(sums, layout, &pending->profile, pending->counter_bits, weight);
	}
	if (before->values_end < pending->values_end)
		raw_sums_add_values(sums, worker->values.items + before->values_end,
				    pending->values_end - before->values_end, weight);
}

/*
 * Warns, once for each binary, that a file ends where its value data should start. That is normal
 * in continuous mode, but it may also mean that the file was cut.
 */
static void
warn_of_absent_values(const struct presum_worker *worker, const struct pending_profile *pending,
		      const struct import *import)
{
	if (!worker->is_continuous && !atomic_exchange(&pending->binary->has_lacked_values, true))
		warn("%s: no value data: it was written in continuous mode or to a buffer, or else "
		     "is cut short at offset %" PRIu64,
		     import->source->name,
		     pending->profile.origin + pending->profile.header.values_start);
}

void
add_pending(struct presum_worker *worker, const struct import *import, uint64_t weight,
	    uint64_t input)
{
	if (!like_llvm.leaves_foreign_targets)
		targets_name_foreign(worker);
	for (size_t i = 0; i < worker->pending.len; i++) {
		struct pending_profile *pending = &worker->pending.items[i];
		struct thread_sum *share = &pending->binary->shares[worker->thread];

		pending->profile.bytes = span_after(import->source->bytes, pending->start);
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
			    i ? &pending[-1] : &(struct pending_profile){0}, weight);
		if (pending->profile.header.flags & FLAG_TEMPORAL)
			note_first_calls(worker, pending);
	}
}

void
consume_pending(struct presum_worker *worker, const struct import *import)
{
	source_consume(import->source, worker->end);
	worker_clear(worker);
}

void
commit_pending(struct presum_worker *worker, const struct import *import, uint64_t weight,
	       uint64_t input)
{
	add_pending(worker, import, weight, input);
	consume_pending(worker, import);
}
