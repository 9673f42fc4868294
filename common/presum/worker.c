#include "presum/worker.h"

bool
worker_find_next(struct presum_worker *worker, const struct import *import)
{
	struct source *source = import->source;

	while (source_fill(source, worker->end + 1, import->error) &&
	       worker->end < source->bytes.len) {
		if (source->bytes.ptr[worker->end])
			return true;
		if (worker->pending.len)
			worker->end++;
		else
			source_consume(source, 1);
	}
	return false;
}

bool
worker_holds(const struct presum_worker *worker, const struct binary_sum *binary)
{
	for (size_t i = 0; i < worker->pending.len; i++)
		if (worker->pending.items[i].binary == binary)
			return true;
	return false;
}

bool
worker_holds_many_runs(const struct presum_worker *worker, const struct import *import)
{
	const struct pending_profile *pending = worker->pending.items;
	const size_t last = worker->pending.len - 1;

	for (size_t i = 0; import->source->offset + worker->end > MOST_HELD_BYTES && i < last; i++)
		if (pending[i].binary == pending[last].binary)
			return true;
	return false;
}

void
worker_keep_values(struct presum_worker *worker, uint32_t function)
{
	number_repeats(worker->function_values.items, worker->function_values.len);
	for (size_t i = 0; i < worker->function_values.len; i++)
		*ARRAY_PUSH(worker->values) =
		    (struct raw_value){worker->function_values.items[i], function};
}

void
worker_push_sparse(struct presum_worker *worker, struct pending_profile pending)
{
	pending.is_sparse = true;
	pending.blocks_end = worker->counter_blocks.len;
	pending.bitmaps_end = worker->bitmaps.len;
	pending.values_end = worker->values.len;
	*ARRAY_PUSH(worker->pending) = pending;
}

void
worker_clear(struct presum_worker *worker)
{
	worker->end = worker->pending.len = worker->values.len = 0;
	worker->counter_blocks.len = worker->bitmaps.len = 0;
	worker->vtables.len = worker->foreign_targets.len = 0;
	while (worker->moved_targets.len) {
		struct map *moved = worker->moved_targets.items[--worker->moved_targets.len];

		map_free(moved);
		free(moved);
	}
}

void
worker_free(struct presum_worker *worker)
{
	worker_clear(worker);
	free(worker->pending.items);
	free(worker->values.items);
	free(worker->counter_blocks.items);
	buf_free(&worker->bitmaps);
	free(worker->function_values.items);
	free(worker->foreign_targets.items);
	free(worker->moved_targets.items);
	free(worker->vtables.items);
	free(worker->first_calls.items);
	arena_free(&worker->called_names);
}
