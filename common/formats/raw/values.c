#include "formats/raw/values.h"

#include <inttypes.h>

/* Sorts the profile's vtable records by address. They are copied, since the window may move. */
static void
sort_vtables(struct folder *folder, const struct raw_profile *profile)
{
	const struct raw_header *h = &profile->header;

	folder->vtables.len = folder->vtable_records.len = 0;
	buf_put(&folder->vtable_records, raw_bytes(profile, RAW_VTABLES));

	char *records = folder->vtable_records.data;

	for (size_t at = 0; at + h->vtable_size <= folder->vtable_records.len; at += h->vtable_size)
		*ARRAY_PUSH(folder->vtables) = (struct keyed){
		    raw_pointer(records + at + 8, h->form.pointer_size, h->big_endian),
		    records + at};
	if (folder->vtables.len > 1)
		sort_keyed(folder->vtables.items, folder->vtables.len);
}

/* The MD5 of the vtable that an address points into, or 0. */
static uint64_t
vtable_at(const struct folder *folder, const struct raw_header *h, uint64_t address)
{
	size_t low = 0, high = folder->vtables.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (folder->vtables.items[middle].key <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return 0;

	const struct keyed *vtable = &folder->vtables.items[low - 1];
	const char *record = vtable->item;

	return address - vtable->key < load32(record + 8 + h->form.pointer_size, h->big_endian)
		   ? load64(record, h->big_endian)
		   : 0;
}

/* How this run's addresses lead to functions. */
struct addresses {
	const struct map *functions;
	uint64_t base;
};

static void
name_target(const struct folder *folder, const struct part *part, struct addresses addresses,
	    struct value *value)
{
	if (value->kind == VALUE_ICALL) {
		const struct raw_function *f =
		    map_get_id(addresses.functions, value->id - addresses.base);

		value->id = f ? f->id : 0;
		value->name = f ? f->name : SPAN("");
	} else if (value->kind == VALUE_VTABLE) {
		value->id = vtable_at(folder, &part->profile.header, value->id);
		value->name = name_list_find(&part->group->layout.vtable_names, value->id);
	}
}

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

static bool
read_block(struct folder *folder, const struct part *part, struct cursor *c,
	   const struct raw_sites *expected, struct addresses addresses)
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
	for (size_t i = 0; i < folder->block.len; i++)
		name_target(folder, part, addresses, &folder->block.items[i]);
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

	return rest.len == 0 || (rest.len >= 8 && load_le64(rest.ptr) == 0) || raw_sniff(rest);
}

bool
fold_check_values(struct folder *folder, struct part *part, struct fingerprint print,
		  const struct import *import)
{
	struct group *group = part->group;
	const struct raw_layout *layout = &group->layout;
	uint64_t end = part->profile.header.values_start;
	struct addresses addresses = {&group->targets, print.base};
	struct map own = {0};

	if (targets_have_moved(group, print)) {
		group->has_moving_targets = true;
		raw_map_addresses(&own, layout, &part->profile, print.base);
		addresses.functions = &own;
	}
	sort_vtables(folder, &part->profile);

	const size_t blocks = layout->with_values.len && !lacks_value_data(part, import)
				  ? layout->with_values.len
				  : 0;

	/* After a bad block, it goes on only to find where the next profile starts. */
	for (size_t i = 0; i < blocks; i++) {
		struct cursor c = next_block(part, &end, import);

		if (cur_ok(&c))
			read_block(folder, part, &c, &layout->with_values.items[i], addresses);
	}
	map_free(&own);
	part->values_end = folder->values.len;
	folder->end = part->start + (size_t)MIN(end, part->profile.bytes.len);
	return !failed(import->error) || import_salvage(import);
}
