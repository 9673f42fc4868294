#include "formats/raw/worker.h"

void
worker_start(struct raw_worker *worker, const struct import *import, bool may_seek)
{
	worker->ranges.import = import;
	worker->ranges.may_seek = may_seek && !import->source->at_end;
	worker->ranges.store.len = 0;
	worker->next = import->source->offset;
}

void
worker_hold(struct raw_worker *worker, struct raw_profile *profile)
{
	profile->bytes =
	    ranges_read_on(&worker->ranges, profile->origin, profile->header.values_start);
}

bool
worker_holds(const struct raw_worker *worker, size_t count, const struct binary_sum *binary)
{
	for (size_t i = 0; i < count; i++)
		if (worker->pending.items[i].binary == binary)
			return true;
	return false;
}

void
worker_keep_values(struct raw_worker *worker, uint32_t function)
{
	number_repeats(worker->function_values.items, worker->function_values.len);
	for (size_t i = 0; i < worker->function_values.len; i++)
		*ARRAY_PUSH(worker->values) =
		    (struct raw_value){worker->function_values.items[i], function};
}

void
worker_push(struct raw_worker *worker, struct pending_profile *pending)
{
	pending->ends = (struct list_ends){worker->counter_blocks.len, worker->bitmaps.len,
					   worker->values.len, worker->first_calls.len};
	*ARRAY_PUSH(worker->pending) = *pending;
}

void
worker_clear(struct raw_worker *worker)
{
	worker->pending.len = worker->values.len = worker->first_calls.len = 0;
	worker->counter_blocks.len = worker->bitmaps.len = 0;
	worker->vtables.len = worker->foreign_targets.len = 0;
	while (worker->moved_targets.len) {
		struct map *moved = worker->moved_targets.items[--worker->moved_targets.len];

		map_free(moved);
		free(moved);
	}
}

void
worker_shrink(struct raw_worker *worker)
{
	worker_clear(worker);
	free(worker->values.items);
	free(worker->counter_blocks.items);
	memset(&worker->values, 0, sizeof worker->values);
	memset(&worker->counter_blocks, 0, sizeof worker->counter_blocks);
	buf_free(&worker->ranges.store);
}

void
worker_free(struct raw_worker *worker)
{
	worker_shrink(worker);
	free(worker->pending.items);
	buf_free(&worker->bitmaps);
	free(worker->function_values.items);
	free(worker->foreign_targets.items);
	free(worker->moved_targets.items);
	free(worker->vtables.items);
	free(worker->first_calls.items);
	free(worker->trace.items);
}
