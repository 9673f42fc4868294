#include "presum/targets.h"

static int
compare_vtables(const void *a, const void *b)
{
	return COMPARE(((const struct vtable *)a)->address, ((const struct vtable *)b)->address);
}

static void
locate_vtables(struct folder *folder, struct part *part)
{
	const struct raw_header *h = &part->profile.header;
	const struct span records = raw_bytes(&part->profile, RAW_VTABLES);
	const unsigned pointer_size = h->form.pointer_size;

	part->first_vtable = folder->vtables.len;
	for (size_t at = 0; at + h->vtable_size <= records.len; at += h->vtable_size) {
		const char *record = records.ptr + at;

		*ARRAY_PUSH(folder->vtables) =
		    (struct vtable){.id = load64(record, h->big_endian),
				    .address = raw_pointer(record + 8, pointer_size, h->big_endian),
				    .size = load32(record + 8 + pointer_size, h->big_endian)};
	}
	part->nvtables = folder->vtables.len - part->first_vtable;
	if (part->nvtables > 1)
		sort_stable(folder->vtables.items + part->first_vtable, part->nvtables,
			    sizeof(struct vtable), compare_vtables);
}

void
targets_locate(struct folder *folder, struct part *part)
{
	struct group *group = part->group;
	const struct fingerprint print = part->print;

	part->functions = &group->targets;
	if (targets_have_moved(group, print)) {
		struct map *moved = *ARRAY_PUSH(folder->moved_targets) = xcalloc(1, sizeof *moved);

		group->has_moving_targets = true;
		part->functions = moved;
		part->code = raw_map_addresses(moved, &group->layout, &part->profile, print.base);
	} else {
		const uint64_t shift = print.base - group->print.base;

		part->code =
		    (struct address_range){group->code.first + shift, group->code.last + shift};
	}
	locate_vtables(folder, part);
}

/* The MD5 of the vtable that an address points into, or 0. */
static uint64_t
vtable_at(const struct folder *folder, const struct part *part, uint64_t address)
{
	size_t low = part->first_vtable, high = low + part->nvtables;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (folder->vtables.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == part->first_vtable)
		return 0;

	const struct vtable *vtable = &folder->vtables.items[low - 1];

	return address - vtable->address < vtable->size ? vtable->id : 0;
}

static const struct raw_function *
function_at(const struct part *part, uint64_t address)
{
	if (address - part->code.first > part->code.last - part->code.first)
		return NULL;
	return map_get_id(part->functions, address - part->print.base);
}

bool
targets_name(const struct folder *folder, const struct part *part, struct value *value)
{
	if (value->kind == VALUE_ICALL) {
		const struct raw_function *f = function_at(part, value->id);

		value->id = f ? f->id : 0;
		value->name = f ? f->name : SPAN("");
	} else {
		value->id = vtable_at(folder, part, value->id);
		value->name = name_list_find(&part->group->layout.vtable_names, value->id);
	}
	return value->id != 0;
}

/* A run has each module once, so the next run starts where a module comes again. */
static size_t
end_of_run(struct folder *folder, size_t first)
{
	size_t end = first;

	folder->search++;
	for (; end < folder->parts.len && end - first < MOST_MODULES; end++) {
		struct lane *lane = &folder->parts.items[end].group->lanes[folder->lane];

		if (lane->last_search == folder->search)
			break;
		lane->last_search = folder->search;
	}
	return end;
}

static bool
name_stray(struct folder *folder, struct stray stray, size_t first_part, size_t end_part)
{
	struct value *value = &folder->values.items[stray.value].value;

	for (size_t i = first_part; i < end_part; i++) {
		value->id = stray.address;
		if (targets_name(folder, &folder->parts.items[i], value))
			return true;
	}
	return false;
}

/* The unnamed values of a site were numbered as repeats of the MD5 0, which some no longer are. */
static void
renumber_site(struct folder *folder, size_t first, size_t end)
{
	struct raw_value *values = folder->values.items;

	folder->block.len = 0;
	for (size_t i = first; i < end; i++) {
		values[i].value.repeat = 0;
		*ARRAY_PUSH(folder->block) = values[i].value;
	}
	number_repeats(folder->block.items, folder->block.len);
	for (size_t i = first; i < end; i++)
		values[i].value.repeat = folder->block.items[i - first].repeat;
}

static void
renumber_part(struct folder *folder, size_t part)
{
	const struct raw_value *values = folder->values.items;
	const size_t last = folder->parts.items[part].values_end;

	for (size_t first = part ? folder->parts.items[part - 1].values_end : 0, end = first;
	     first < last; first = end) {
		while (end < last && raw_site_compare(&values[first], &values[end]) == 0)
			end++;
		if (end - first > 1)
			renumber_site(folder, first, end);
	}
}

void
targets_name_strays(struct folder *folder)
{
	const struct stray *strays = folder->strays.items;
	size_t next = 0;

	if (folder->parts.len < 2)
		return;
	for (size_t first = 0, end; first < folder->parts.len && next < folder->strays.len;
	     first = end) {
		end = end_of_run(folder, first);
		for (size_t part = first; part < end; part++) {
			const size_t values_end = folder->parts.items[part].values_end;
			bool is_changed = false;

			for (; next < folder->strays.len && strays[next].value < values_end; next++)
				is_changed |= name_stray(folder, strays[next], first, end);
			if (is_changed)
				renumber_part(folder, part);
		}
	}
}
