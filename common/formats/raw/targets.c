#include "formats/raw/targets.h"

static int
compare_vtables(const void *a, const void *b)
{
	return COMPARE(((const struct vtable *)a)->address, ((const struct vtable *)b)->address);
}

static void
locate_vtables(struct raw_worker *worker, struct pending_profile *pending)
{
	const struct raw_header *h = &pending->profile.header;
	const struct span records =
	    ranges_read(&worker->ranges, raw_section_offset(&pending->profile, RAW_VTABLES),
			h->sections[RAW_VTABLES].size);
	const unsigned pointer_size = h->form.pointer_size;

	pending->first_vtable = worker->vtables.len;
	for (size_t at = 0; at + h->vtable_size <= records.len; at += h->vtable_size) {
		const char *record = records.ptr + at;

		*ARRAY_PUSH(worker->vtables) =
		    (struct vtable){.id = load64(record, h->big_endian),
				    .address = raw_pointer(record + 8, pointer_size, h->big_endian),
				    .size = load32(record + 8 + pointer_size, h->big_endian)};
	}
	pending->nvtables = worker->vtables.len - pending->first_vtable;
	if (pending->nvtables > 1)
		sort_stable(worker->vtables.items + pending->first_vtable, pending->nvtables,
			    sizeof(struct vtable), compare_vtables);
}

bool
targets_locate(struct raw_worker *worker, struct pending_profile *pending)
{
	struct binary_sum *binary = pending->binary;
	const struct fingerprint fingerprint = pending->fingerprint;

	pending->functions = &binary->targets;
	/* Functions lie at other distances from each other if another module overrides some. */
	if (fingerprint.addresses != binary->fingerprint.addresses) {
		worker_hold(worker, &pending->profile);
		if (failed(worker->ranges.import->error))
			return false;

		struct map *moved = *ARRAY_PUSH(worker->moved_targets) = xcalloc(1, sizeof *moved);

		pending->functions = moved;
		pending->code =
		    raw_map_addresses(moved, &binary->layout, &pending->profile, fingerprint.base);
	} else {
		const uint64_t shift = fingerprint.base - binary->fingerprint.base;

		pending->code =
		    (struct address_range){binary->code.first + shift, binary->code.last + shift};
	}
	locate_vtables(worker, pending);
	return true;
}

/* Returns the MD5 of the vtable that an address points into, or 0. */
static uint64_t
vtable_at(const struct raw_worker *worker, const struct pending_profile *pending, uint64_t address)
{
	size_t low = pending->first_vtable, high = low + pending->nvtables;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (worker->vtables.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == pending->first_vtable)
		return 0;

	const struct vtable *vtable = &worker->vtables.items[low - 1];

	return address - vtable->address < vtable->size ? vtable->id : 0;
}

static const struct raw_function *
function_at(const struct pending_profile *pending, uint64_t address)
{
	if (address - pending->code.first > pending->code.last - pending->code.first)
		return NULL;
	return map_get_id(pending->functions, address - pending->fingerprint.base);
}

bool
targets_name(const struct raw_worker *worker, const struct pending_profile *pending,
	     struct value *value)
{
	if (value->kind == VALUE_ICALL) {
		const struct raw_function *f = function_at(pending, value->id);

		value->id = f ? f->id : 0;
		value->name = f ? f->name : SPAN("");
	} else {
		value->id = vtable_at(worker, pending, value->id);
		value->name = name_list_find(&pending->binary->layout.vtable_names, value->id);
	}
	return value->id != 0;
}

/*
 * Given the index of the pending profile that starts a run, returns the index of the one that
 * starts the next. A run has each module once, so the next starts where a binary appears again.
 */
static size_t
end_of_run(struct raw_worker *worker, size_t first)
{
	size_t end = first;

	worker->search++;
	for (; end < worker->pending.len && end - first < MOST_MODULES; end++) {
		struct thread_sum *share =
		    &worker->pending.items[end].binary->shares[worker->thread];

		if (share->last_search == worker->search)
			break;
		share->last_search = worker->search;
	}
	return end;
}

static bool
name_foreign_target(struct raw_worker *worker, struct foreign_target target, size_t first_profile,
		    size_t end_profile)
{
	struct value *value = &worker->values.items[target.value].value;

	for (size_t i = first_profile; i < end_profile; i++) {
		value->id = target.address;
		if (targets_name(worker, &worker->pending.items[i], value))
			return true;
	}
	return false;
}

/*
 * Numbers the repeated values of a site again. All its unnamed targets counted as repeats of the
 * MD5 0, and some of them now have names.
 */
static void
renumber_site(struct raw_worker *worker, size_t first, size_t end)
{
	struct raw_value *values = worker->values.items;

	worker->function_values.len = 0;
	for (size_t i = first; i < end; i++) {
		values[i].value.repeat = 0;
		*ARRAY_PUSH(worker->function_values) = values[i].value;
	}
	number_repeats(worker->function_values.items, worker->function_values.len);
	for (size_t i = first; i < end; i++)
		values[i].value.repeat = worker->function_values.items[i - first].repeat;
}

static void
renumber_profile(struct raw_worker *worker, size_t pending)
{
	const struct raw_value *values = worker->values.items;
	const size_t last = worker->pending.items[pending].ends.values;

	for (size_t first = pending ? worker->pending.items[pending - 1].ends.values : 0,
		    end = first;
	     first < last; first = end) {
		while (end < last && raw_site_compare(&values[first], &values[end]) == 0)
			end++;
		if (end - first > 1)
			renumber_site(worker, first, end);
	}
}

void
targets_name_foreign(struct raw_worker *worker)
{
	const struct foreign_target *foreign_targets = worker->foreign_targets.items;
	size_t next = 0;

	if (worker->pending.len < 2)
		return;
	for (size_t first = 0, end;
	     first < worker->pending.len && next < worker->foreign_targets.len; first = end) {
		end = end_of_run(worker, first);
		for (size_t pending = first; pending < end; pending++) {
			const size_t values_end = worker->pending.items[pending].ends.values;
			bool is_changed = false;

			for (; next < worker->foreign_targets.len &&
			       foreign_targets[next].value < values_end;
			     next++)
				is_changed |=
				    name_foreign_target(worker, foreign_targets[next], first, end);
			if (is_changed)
				renumber_profile(worker, pending);
		}
	}
}
