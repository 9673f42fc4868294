#include "presum/values.h"

#include <inttypes.h>

#include "presum/targets.h"

/*
 * Returns a cursor at the block of value data that starts at *end, and moves *end past it. A block
 * starts with its size.
 */
static struct cursor
next_block(struct pending_profile *pending, uint64_t *end, const struct import *import)
{
	const struct raw_profile *profile = &pending->profile;
	const uint64_t start = MIN(*end, profile->bytes.len);

	*end = start + 8;
	if (pending_extend(pending, *end, import) && *end <= profile->bytes.len)
		*end = start + load32(profile->bytes.ptr + start, profile->header.big_endian);
	pending_extend(pending, *end, import);
	return (struct cursor){span_bytes(profile->bytes),
			       (size_t)start,
			       profile->bytes.len,
			       profile->origin,
			       "value data",
			       profile->header.big_endian,
			       import->error,
			       PROBLEM_TOO_LARGE};
}

static void
name_block(struct presum_worker *worker, const struct pending_profile *pending)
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
is_first_with_values(struct presum_worker *worker, uint32_t function)
{
	if (worker->function_values.len == 0 || map_get_id(&worker->have_values, function))
		return false;
	map_put_id(&worker->have_values, function, worker);
	return true;
}

static bool
read_block(struct presum_worker *worker, const struct pending_profile *pending, struct cursor *c,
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
	if (pending->binary->layout.has_repeats &&
	    !is_first_with_values(worker, expected->function))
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
lacks_value_data(struct pending_profile *pending, const struct import *import)
{
	const uint64_t start = pending->profile.header.values_start;

	if (!pending_extend(pending, start + 8, import))
		return false;

	const struct span rest = span_after(pending->profile.bytes, (size_t)start);

	pending->ends_before_values = rest.len == 0;
	return rest.len == 0 || (rest.len >= 8 && load_le64(rest.ptr) == 0) || raw_sniff(rest);
}

bool
check_values(struct presum_worker *worker, struct pending_profile *pending,
	     const struct import *import)
{
	const struct raw_layout *layout = &pending->binary->layout;
	uint64_t end = pending->profile.header.values_start;

	targets_locate(worker, pending);

	const size_t blocks = layout->with_values.len && !lacks_value_data(pending, import)
				  ? layout->with_values.len
				  : 0;

	/* After a bad block, the loop goes on only to find where the next profile starts. */
	for (size_t i = 0; i < blocks; i++) {
		struct cursor c = next_block(pending, &end, import);

		if (cur_ok(&c))
			read_block(worker, pending, &c, &layout->with_values.items[i]);
	}
	map_free(&worker->have_values);
	pending->values_end = worker->values.len;
	worker->end = pending->start + (size_t)MIN(end, pending->profile.bytes.len);
	return !failed(import->error) || import_salvage(import);
}
