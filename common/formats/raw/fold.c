#include "formats/raw/fold.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/traces.h"

/* Reads until the window has size bytes of the part, or all that there is. */
static bool
extend(struct part *part, uint64_t size, const struct import *import)
{
	bool ok = size <= part->profile.bytes.len ||
		  source_fill(import->source, saturating_add(part->start, size), import->error);

	part->profile.bytes = span_after(import->source->bytes, part->start);
	part->profile.origin = import->source->offset + part->start;
	return ok;
}

/* Passes the zeros between profiles, and returns whether another follows. */
static bool
find_next(struct folder *folder, const struct import *import)
{
	struct source *source = import->source;

	while (source_fill(source, folder->end + 1, import->error) &&
	       folder->end < source->bytes.len) {
		if (source->bytes.ptr[folder->end])
			return true;
		if (folder->parts.len)
			folder->end++;
		else
			source_consume(source, 1);
	}
	return false;
}

/* A cut profile is worth salvaging if it has all its counters, and so perhaps some names. */
static bool
salvage_cut(struct raw_profile *profile, const struct import *import)
{
	struct raw_header *h = &profile->header;

	if (h->sections[RAW_NAMES].start >= profile->bytes.len || !import_salvage(import))
		return false;
	for (enum raw_section s = RAW_NAMES; s < RAW_SECTIONS; s++) {
		h->sections[s].start = MIN(h->sections[s].start, profile->bytes.len);
		h->sections[s].size =
		    MIN(h->sections[s].size, profile->bytes.len - h->sections[s].start);
	}
	h->values_start = profile->bytes.len;
	return true;
}

static bool
check_counters(const struct part *part, const struct import *import)
{
	const struct raw_layout *layout = &part->group->layout;
	struct cursor c = raw_section(&part->profile, RAW_COUNTERS, import->error);

	for (size_t i = 0; i < layout->functions.len; i++) {
		struct raw_function *f = &layout->functions.items[i];

		for (uint32_t n = raw_timestamp_counters(layout->flags);
		     f->name.len && n < f->ncounters; n++) {
			c.pos = (size_t)f->counters_at + (size_t)n * 8;

			uint64_t count = load64(c.base + c.pos, c.big_endian);

			if (count <= LIMIT_RAW_COUNTER)
				continue;
			cur_error(&c, "%.*s: expected a count of at most 2^56, found %" PRIu64,
				  SPAN_BRIEF(f->name), count);
			if (!import_salvage(import))
				return false;
			f->name.len = 0; /* a salvage has a group to itself */
		}
	}
	return true;
}

/* Sorts the profile's vtable records by address. */
static void
sort_vtables(struct folder *folder, const struct raw_profile *profile)
{
	const struct raw_header *h = &profile->header;
	const struct span records = raw_bytes(profile, RAW_VTABLES);

	folder->vtables.len = 0;
	for (size_t at = 0; at + h->vtable_size <= records.len; at += h->vtable_size)
		*ARRAY_PUSH(folder->vtables) = (struct keyed){
		    raw_pointer(records.ptr + at + 8, h->form.pointer_size, h->big_endian),
		    (char *)records.ptr + at};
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

/* Each block starts with its size. Returns where they end, or where the input does. */
static uint64_t
measure_values(struct part *part, const struct import *import)
{
	uint64_t end = part->profile.header.values_start;

	for (size_t left = part->group->layout.with_values.len; left; left--) {
		if (!extend(part, end + 8, import) || end + 8 > part->profile.bytes.len)
			return part->profile.bytes.len;
		PREFETCH(part->profile.bytes.ptr + MIN(end + 1024, part->profile.bytes.len));
		end += load32(part->profile.bytes.ptr + end, part->profile.header.big_endian);
	}
	extend(part, end, import);
	return MIN(end, part->profile.bytes.len);
}

static bool
read_block(struct folder *folder, const struct part *part, struct cursor *c, uint32_t function,
	   struct addresses addresses)
{
	const struct raw_function *f = &part->group->layout.functions.items[function];
	uint32_t sites[VALUE_KINDS];

	folder->block.len = 0;
	read_values(c, sites, &folder->block);
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		if (sites[kind] != f->sites[kind])
			cur_error(c, "expected %" PRIu16 " value sites of kind %zu, found %" PRIu32,
				  f->sites[kind], kind, sites[kind]);
	if (!cur_ok(c))
		return fail_at(c->error, "%.*s", SPAN_BRIEF(f->name));
	for (size_t i = 0; i < folder->block.len; i++)
		name_target(folder, part, addresses, &folder->block.items[i]);
	number_repeats(folder->block.items, folder->block.len);
	for (size_t i = 0; i < folder->block.len; i++)
		*ARRAY_PUSH(folder->values) = (struct raw_value){folder->block.items[i], function};
	return true;
}

/* Also moves the folder's end past the part. */
static bool
check_values(struct folder *folder, struct part *part, struct raw_print print,
	     const struct import *import)
{
	const struct group *group = part->group;
	const struct raw_layout *layout = &group->layout;
	const size_t end = (size_t)measure_values(part, import);
	struct cursor c = cur_over(part->profile.bytes, "value data", import->error);
	struct addresses addresses = {&group->by_address, print.base};
	struct map own = {0};

	c.pos = (size_t)part->profile.header.values_start;
	c.origin = part->profile.origin;
	c.big_endian = part->profile.header.big_endian;
	/* Functions that another module overrides do not move together with the rest. */
	if (print.addresses != group->print.addresses && layout->with_values.len) {
		raw_map_addresses(&own, layout, &part->profile, print.base);
		addresses.functions = &own;
	}
	sort_vtables(folder, &part->profile);
	for (size_t i = 0; i < layout->with_values.len && cur_ok(&c); i++) {
		if (i + LOOK_AHEAD < layout->with_values.len)
			PREFETCH(layout->functions.items[layout->with_values.items[i + LOOK_AHEAD]]
				     .sites);
		read_block(folder, part, &c, layout->with_values.items[i], addresses);
	}
	map_free(&own);
	part->values_end = folder->values.len;
	folder->end = part->start + end;
	return cur_ok(&c) || import_salvage(import);
}

enum fold_step
fold_check_next(struct folder *folder, const struct import *import, bool may_refuse)
{
	if (!find_next(folder, import))
		return failed(import->error) ? FOLD_FAILED : FOLD_END;

	struct part part = {.start = folder->end};
	struct raw_profile *profile = &part.profile;

	if (!extend(&part, RAW_LONGEST_HEADER, import) ||
	    !raw_read_header(profile, import->error) ||
	    !extend(&part, profile->header.values_start, import) ||
	    !(raw_check_whole(profile, import->error) || salvage_cut(profile, import)))
		return FOLD_FAILED;

	const struct raw_print print = raw_fingerprint(profile);

	part.group = groups_find(folder->groups, profile, print, may_refuse, import);
	if (!part.group)
		return failed(import->error) ? FOLD_FAILED : FOLD_FULL;
	part.counter_bits = raw_counter_bits(&part.group->layout, profile);
	if ((part.counter_bits >= LIMIT_RAW_COUNTER && !check_counters(&part, import)) ||
	    !check_values(folder, &part, print, import))
		return FOLD_FAILED;
	*ARRAY_PUSH(folder->parts) = part;
	return FOLD_CHECKED;
}

void
fold_end_run(struct folder *folder, const struct import *import, uint64_t weight)
{
	struct buf key = {0};

	folder->run++;
	if (folder->first_calls.len == 0)
		return;
	sort_keyed(folder->first_calls.items, folder->first_calls.len);
	for (size_t i = 0; i < folder->first_calls.len; i++)
		trace_append(
		    &key, ((const struct raw_function *)folder->first_calls.items[i].item)->name);
	import_trace(import, buf_view(&key), 1, weight);
	folder->first_calls.len = 0;
	buf_free(&key);
}

/* A function that never ran keeps the bytes that counters start with: zeros, or all ones. */
static void
note_first_calls(struct folder *folder, const struct part *part)
{
	const struct raw_layout *layout = &part->group->layout;
	const char *counters = raw_bytes(&part->profile, RAW_COUNTERS).ptr;

	for (size_t i = 0; i < layout->functions.len; i++) {
		struct raw_function *f = &layout->functions.items[i];
		uint64_t time =
		    f->name.len ? load64(counters + f->counters_at, part->profile.header.big_endian)
				: 0;

		if (time != 0 && time != UINT64_MAX)
			*ARRAY_PUSH(folder->first_calls) = (struct keyed){time, f};
	}
}

void
fold_commit(struct folder *folder, const struct import *import, uint64_t weight, uint64_t input)
{
	for (size_t i = 0, value = 0; i < folder->parts.len; i++) {
		struct part *part = &folder->parts.items[i];
		struct lane *lane = &part->group->lanes[folder->lane];

		part->profile.bytes = span_after(import->source->bytes, part->start);
		if (lane->last_run == folder->run + 1)
			fold_end_run(folder, import, weight);
		lane->last_run = folder->run + 1;
		if (input < lane->first_input) {
			lane->first_input = input;
			lane->first_part = part->profile.origin;
		}
		raw_sums_add(&lane->sums, &part->group->layout, &part->profile, part->counter_bits,
			     weight);
		if (value < part->values_end)
			raw_sums_add_values(&lane->sums, folder->values.items + value,
					    part->values_end - value, weight);
		value = part->values_end;
		if (part->profile.header.flags & FLAG_TEMPORAL)
			note_first_calls(folder, part);
	}
	source_consume(import->source, folder->end);
	fold_abandon(folder);
}

void
fold_abandon(struct folder *folder)
{
	folder->end = folder->parts.len = folder->values.len = 0;
}

void
folder_free(struct folder *folder)
{
	free(folder->parts.items);
	free(folder->values.items);
	free(folder->block.items);
	free(folder->vtables.items);
	free(folder->first_calls.items);
}
