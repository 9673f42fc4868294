#include "formats/raw/values.h"

#include <inttypes.h>

#include "formats/raw/targets.h"

/* Makes the cursor hold size bytes from the worker's next offset on, or all that the input has. */
static void
hold_next(struct raw_worker *worker, struct cursor *c, uint32_t size)
{
	c->pos = (size_t)(worker->next - c->origin);
	if (cur_left(c) >= size)
		return;

	const struct span bytes = ranges_read_on(&worker->ranges, worker->next, size);

	c->base = span_bytes(bytes);
	c->len = bytes.len;
	c->pos = 0;
	c->origin = worker->next;
}

/* Puts the cursor at the next block of value data, which starts with its size, and passes it. */
static void
seek_next_block(struct raw_worker *worker, struct cursor *c)
{
	hold_next(worker, c, 8);

	const uint32_t size = cur_left(c) < 8 ? 8 : load32(c->base + c->pos, c->big_endian);

	hold_next(worker, c, size);
	worker->next += MIN(size, cur_left(c));
}

static void
name_block(struct raw_worker *worker, const struct pending_profile *pending)
{
	for (size_t i = 0; i < worker->function_values.len; i++) {
		struct value *value = &worker->function_values.items[i];
		const uint64_t address = value->id;

		if (value->kind != VALUE_MEMOP && !targets_name(worker, pending, value))
			*ARRAY_PUSH(worker->foreign_targets) =
			    (struct foreign_target){address, worker->values.len + i};
	}
}

/* When a function has several records, only the first that has any values is used. */
static bool
is_first_with_values(struct raw_worker *worker, uint32_t function)
{
	if (map_get_id(&worker->have_values, function))
		return false;
	map_put_id(&worker->have_values, function, worker);
	return true;
}

static bool
read_block(struct raw_worker *worker, const struct pending_profile *pending, struct cursor *c,
	   const struct raw_sites *expected)
{
	uint32_t sites[VALUE_KINDS];

	worker->function_values.len = 0;
	read_values(c, sites, &worker->function_values);
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		if (sites[kind] != expected->sites[kind])
			cur_error(c, "expected %" PRIu16 " value sites of kind %zu, found %" PRIu32,
				  expected->sites[kind], kind, sites[kind]);
	if (!cur_ok(c))
		return fail_at(
		    c->error, "%.*s",
		    SPAN_BRIEF(pending->binary->layout.functions.items[expected->function].name));
	if (worker->function_values.len == 0 || (pending->binary->layout.has_repeats &&
						 !is_first_with_values(worker, expected->function)))
		return true;
	name_block(worker, pending);
	worker_keep_values(worker, expected->function);
	return true;
}

/*
 * In continuous mode, and when it writes to a buffer, the runtime declares value sites but writes
 * no values. Where the first block would be, the input ends, or has padding or the next profile.
 */
static bool
lacks_value_data(struct raw_worker *worker, struct pending_profile *pending)
{
	const struct span rest = ranges_read_on(&worker->ranges, worker->next, 8);

	pending->ends_before_values = rest.len == 0;
	return rest.len == 0 || (rest.len >= 8 && load_le64(rest.ptr) == 0) || raw_sniff(rest);
}

bool
check_values(struct raw_worker *worker, struct pending_profile *pending)
{
	const struct raw_layout *layout = &pending->binary->layout;
	const struct import *import = worker->ranges.import;

	if (!targets_locate(worker, pending))
		return false;
	worker->next = pending->profile.origin + pending->profile.header.values_start;

	const size_t blocks = layout->with_values.len && !lacks_value_data(worker, pending)
				  ? layout->with_values.len
				  : 0;
	struct cursor c = {.origin = worker->next,
			   .section = "value data",
			   .big_endian = pending->profile.header.big_endian,
			   .error = import->error,
			   .when_cut = PROBLEM_TOO_LARGE};

	/* After a bad block, the loop goes on only to find where the next profile starts. */
	for (size_t i = 0; i < blocks; i++) {
		seek_next_block(worker, &c);
		if (cur_ok(&c))
			read_block(worker, pending, &c, &layout->with_values.items[i]);
	}
	map_free(&worker->have_values);
	return !failed(import->error) || import_salvage(import);
}
