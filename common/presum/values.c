#include "presum/values.h"

#include <inttypes.h>

#include "presum/targets.h"

/* Takes the block at *end, which starts with its size, as far as the input has it. */
static struct cursor
next_block(struct part *part, uint64_t *end, const struct import *import)
{
	const struct raw_profile *profile = &part->profile;
	const uint64_t start = MIN(*end, profile->bytes.len);

	*end = start + 8;
	if (part_extend(part, *end, import) && *end <= profile->bytes.len)
		*end = start + load32(profile->bytes.ptr + start, profile->header.big_endian);
	part_extend(part, *end, import);
	return (struct cursor){span_bytes(profile->bytes),
			       (size_t)start,
			       profile->bytes.len,
			       profile->origin,
			       "value data",
			       profile->header.big_endian,
			       import->error,
			       PROBLEM_TOO_LARGE};
}

void
fold_keep_block(struct folder *folder, uint32_t function)
{
	number_repeats(folder->block.items, folder->block.len);
	for (size_t i = 0; i < folder->block.len; i++)
		*ARRAY_PUSH(folder->values) = (struct raw_value){folder->block.items[i], function};
}

static void
name_block(struct folder *folder, const struct part *part)
{
	for (size_t i = 0; i < folder->block.len; i++) {
		struct value *value = &folder->block.items[i];
		const uint64_t address = value->id;

		if (value->kind != VALUE_MEMOP && !targets_name(folder, part, value))
			*ARRAY_PUSH(folder->strays) =
			    (struct stray){address, folder->values.len + i};
	}
}

/* Of the records of one function, the first that has any values speaks for all. */
static bool
is_first_with_values(struct folder *folder, uint32_t function)
{
	if (folder->block.len == 0 || map_get_id(&folder->have_values, function))
		return false;
	map_put_id(&folder->have_values, function, folder);
	return true;
}

static bool
read_block(struct folder *folder, const struct part *part, struct cursor *c,
	   const struct raw_sites *expected)
{
	uint32_t sites[VALUE_KINDS];

	folder->block.len = 0;
	read_values(c, sites, &folder->block);
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		if (sites[kind] != expected->sites[kind])
			cur_error(c, "expected %" PRIu16 " value sites of kind %zu, found %" PRIu32,
				  expected->sites[kind], kind, sites[kind]);
	if (!cur_ok(c))
		return fail_at(
		    c->error, "%.*s",
		    SPAN_BRIEF(part->group->layout.functions.items[expected->function].name));
	if (part->group->layout.has_repeats && !is_first_with_values(folder, expected->function))
		return true;
	name_block(folder, part);
	fold_keep_block(folder, expected->function);
	return true;
}

/*
 * In continuous mode, and when it writes to a buffer, the runtime declares value sites but writes
 * no values. Where the first block would be, the input ends, or has padding or the next profile.
 */
static bool
lacks_value_data(struct part *part, const struct import *import)
{
	const uint64_t start = part->profile.header.values_start;

	if (!part_extend(part, start + 8, import))
		return false;

	const struct span rest = span_after(part->profile.bytes, (size_t)start);

	part->ends_before_values = rest.len == 0;
	return rest.len == 0 || (rest.len >= 8 && load_le64(rest.ptr) == 0) || raw_sniff(rest);
}

bool
fold_check_values(struct folder *folder, struct part *part, const struct import *import)
{
	const struct raw_layout *layout = &part->group->layout;
	uint64_t end = part->profile.header.values_start;

	targets_locate(folder, part);

	const size_t blocks = layout->with_values.len && !lacks_value_data(part, import)
				  ? layout->with_values.len
				  : 0;

	/* After a bad block, it goes on only to find where the next profile starts. */
	for (size_t i = 0; i < blocks; i++) {
		struct cursor c = next_block(part, &end, import);

		if (cur_ok(&c))
			read_block(folder, part, &c, &layout->with_values.items[i]);
	}
	map_free(&folder->have_values);
	part->values_end = folder->values.len;
	folder->end = part->start + (size_t)MIN(end, part->profile.bytes.len);
	return !failed(import->error) || import_salvage(import);
}
