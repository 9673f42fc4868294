#include "formats/raw/fold.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/traces.h"
#include "formats/raw/values.h"

bool
fold_find_next(struct folder *folder, const struct import *import)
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
			error_expect_details(c.error, PROBLEM_HUGE_COUNTER, "%" PRIu64, count);
			cur_error(&c, "%.*s: expected a count of at most 2^56, found %" PRIu64,
				  SPAN_BRIEF(f->name), count);
			if (!import_salvage(import))
				return false;
			f->name.len = 0; /* a salvage has a group to itself */
		}
	}
	return true;
}

struct first_profile {
	const struct raw_profile *profile;
	const struct import *import;
};

static bool
fill_group(struct group *group, void *context)
{
	const struct first_profile *first = context;

	if (!raw_layout_build(&group->layout, first->profile, first->import))
		return false;
	if (group->layout.with_values.len)
		raw_map_addresses(&group->targets, &group->layout, first->profile,
				  group->print.base);
	return true;
}

enum fold_step
fold_check_next(struct folder *folder, const struct import *import, bool may_refuse)
{
	if (!fold_find_next(folder, import))
		return failed(import->error) ? FOLD_FAILED : FOLD_END;

	struct part part = {.start = folder->end,
			    .profile.origin = import->source->offset + folder->end};
	struct raw_profile *profile = &part.profile;

	if (!part_extend(&part, RAW_LONGEST_HEADER, import) ||
	    !raw_read_header(profile, import->error) ||
	    !part_extend(&part, profile->header.values_start, import) ||
	    !(raw_check_whole(profile, import->error) || salvage_cut(profile, import)))
		return FOLD_FAILED;

	const struct fingerprint print = raw_fingerprint(profile);

	part.group =
	    groups_find(folder->groups, print, may_refuse,
			(struct group_maker){fill_group, &(struct first_profile){profile, import}});
	if (!part.group)
		return failed(import->error) ? FOLD_FAILED : FOLD_FULL;
	part.counter_bits = raw_counter_bits(&part.group->layout, profile);
	if ((part.counter_bits >= LIMIT_RAW_COUNTER && !check_counters(&part, import)) ||
	    !fold_check_values(folder, &part, print, import))
		return FOLD_FAILED;
	*ARRAY_PUSH(folder->parts) = part;
	return FOLD_CHECKED;
}

bool
fold_repeats_itself(const struct folder *folder, const struct import *import)
{
	const struct part *parts = folder->parts.items;
	const size_t last = folder->parts.len - 1;

	for (size_t i = 0; import->source->offset + folder->end > FOLD_MOST_HELD && i < last; i++)
		if (parts[i].group == parts[last].group)
			return true;
	return false;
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
		trace_append(&key, *(const struct span *)folder->first_calls.items[i].item);
	import_trace(import, buf_view(&key), 1, weight);
	folder->first_calls.len = 0;
	arena_reset(&folder->called_names);
	buf_free(&key);
}

/* A function that never ran keeps the bytes that counters start with: zeros, or all ones. */
static void
note_first_calls(struct folder *folder, const struct part *part)
{
	const struct raw_layout *layout = &part->group->layout;
	const char *counters = raw_bytes(&part->profile, RAW_COUNTERS).ptr;

	for (size_t i = 0; i < layout->functions.len; i++) {
		const struct raw_function *f = &layout->functions.items[i];
		uint64_t time =
		    f->name.len ? load64(counters + f->counters_at, part->profile.header.big_endian)
				: 0;

		if (time != 0 && time != UINT64_MAX)
			*ARRAY_PUSH(folder->first_calls) = (struct keyed){
			    time, arena_copy(&folder->called_names, &f->name, sizeof f->name)};
	}
}

static void
add_part(struct raw_sums *sums, const struct folder *folder, const struct part *part,
	 const struct part *before, uint64_t weight)
{
	const struct raw_layout *layout = &part->group->layout;

	if (part->is_skimmed) {
		const size_t npatches = part->patches_end - before->patches_end;
		const struct gist gist = {
		    npatches ? folder->patches.items + before->patches_end : NULL, npatches,
		    buf_view(&folder->bitmaps).ptr + before->bitmaps_end};

		raw_sums_add_gist(sums, layout, gist, part->counter_bits, weight);
	} else {
		raw_sums_add(sums, layout, &part->profile, part->counter_bits, weight);
	}
	if (before->values_end < part->values_end)
		raw_sums_add_values(sums, folder->values.items + before->values_end,
				    part->values_end - before->values_end, weight);
}

void
fold_push_skimmed(struct folder *folder, struct part part)
{
	part.is_skimmed = true;
	part.patches_end = folder->patches.len;
	part.bitmaps_end = folder->bitmaps.len;
	part.values_end = folder->values.len;
	*ARRAY_PUSH(folder->parts) = part;
}

void
fold_commit(struct folder *folder, const struct import *import, uint64_t weight, uint64_t input)
{
	for (size_t i = 0; i < folder->parts.len; i++) {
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
		add_part(&lane->sums, folder, part, i ? &part[-1] : &(struct part){0}, weight);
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
	folder->patches.len = folder->bitmaps.len = 0;
}

void
folder_free(struct folder *folder)
{
	free(folder->parts.items);
	free(folder->values.items);
	free(folder->patches.items);
	buf_free(&folder->bitmaps);
	free(folder->block.items);
	buf_free(&folder->vtable_records);
	free(folder->vtables.items);
	free(folder->first_calls.items);
	arena_free(&folder->called_names);
}
