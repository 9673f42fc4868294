#include "presum/fold.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/traces.h"
#include "presum/targets.h"
#include "presum/values.h"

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
salvage_counter(const struct import *import)
{
	struct read_options options = *import->options;
	struct import lenient = *import;

	options.salvage |= options.salvages_counters;
	lenient.options = &options;
	return import_salvage(&lenient);
}

static bool
check_counters(const struct part *part, const struct import *import)
{
	const struct raw_layout *layout = &part->group->layout;
	struct cursor c = raw_section(&part->profile, RAW_COUNTERS, import->error);

	for (size_t i = 0; i < layout->functions.len; i++) {
		struct raw_function *f = &layout->functions.items[i];

		for (uint32_t n = raw_timestamp_counters(layout->flags);
		     raw_function_counts(f) && n < f->ncounters; n++) {
			c.pos = (size_t)f->counters_at + (size_t)n * 8;

			uint64_t count = load64(c.base + c.pos, c.big_endian);

			if (count <= LIMIT_RAW_COUNTER)
				continue;
			error_expect_details(c.error, PROBLEM_HUGE_COUNTER, "%" PRIu64, count);
			cur_error(&c, "%.*s: expected a count of at most 2^56, found %" PRIu64,
				  SPAN_BRIEF(f->name), count);
			if (!salvage_counter(import))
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
	if (group->print.base)
		group->code = raw_map_addresses(&group->targets, &group->layout, first->profile,
						group->print.base);
	return true;
}

enum fold_step
fold_open_next(struct folder *folder, const struct import *import, bool may_refuse,
	       struct part *part)
{
	struct raw_profile *profile = &part->profile;

	if (!fold_find_next(folder, import))
		return failed(import->error) ? FOLD_FAILED : FOLD_END;
	*part = (struct part){.start = folder->end,
			      .profile.origin = import->source->offset + folder->end};
	if (!part_extend(part, RAW_LONGEST_HEADER, import) ||
	    !raw_read_header(profile, import->error) ||
	    !part_extend(part, profile->header.values_start, import) ||
	    !(raw_check_whole(profile, import->error) || salvage_cut(profile, import)))
		return FOLD_FAILED;
	part->print = raw_fingerprint(profile);
	part->group =
	    groups_find(folder->groups, part->print, may_refuse,
			(struct group_maker){fill_group, &(struct first_profile){profile, import}});
	if (part->group)
		return FOLD_CHECKED;
	folder->refused = part->print;
	return failed(import->error) ? FOLD_FAILED : FOLD_FULL;
}

bool
fold_check_part(struct folder *folder, const struct import *import, struct part *part)
{
	part->counter_bits = raw_counter_bits(&part->group->layout, &part->profile);
	if ((part->counter_bits >= LIMIT_RAW_COUNTER && !check_counters(part, import)) ||
	    !fold_check_values(folder, part, import))
		return false;
	*ARRAY_PUSH(folder->parts) = *part;
	return true;
}

enum fold_step
fold_check_next(struct folder *folder, const struct import *import, bool may_refuse)
{
	struct part part;
	const enum fold_step step = fold_open_next(folder, import, may_refuse, &part);

	return step != FOLD_CHECKED || fold_check_part(folder, import, &part) ? step : FOLD_FAILED;
}

bool
fold_holds(const struct folder *folder, const struct group *group)
{
	for (size_t i = 0; i < folder->parts.len; i++)
		if (folder->parts.items[i].group == group)
			return true;
	return false;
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
		uint64_t time = raw_function_counts(f) ? load64(counters + f->counters_at,
								part->profile.header.big_endian)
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

/* Continuous mode ends a file there, but so may a cut. One warning for each binary is enough. */
static void
warn_of_absent_values(const struct folder *folder, const struct part *part,
		      const struct import *import)
{
	if (!folder->is_continuous && !atomic_exchange(&part->group->has_lacked_values, true))
		warn("%s: no value data: it was written in continuous mode or to a buffer, or else "
		     "is cut short at offset %" PRIu64,
		     import->source->name,
		     part->profile.origin + part->profile.header.values_start);
}

void
fold_add_parts(struct folder *folder, const struct import *import, uint64_t weight, uint64_t input)
{
	if (!import->options->as_llvm)
		targets_name_strays(folder);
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
		lane->last_input = MAX(lane->last_input, input);
		if (part->ends_before_values)
			warn_of_absent_values(folder, part, import);
		add_part(&lane->sums, folder, part, i ? &part[-1] : &(struct part){0}, weight);
		if (part->profile.header.flags & FLAG_TEMPORAL)
			note_first_calls(folder, part);
	}
}

void
fold_consume(struct folder *folder, const struct import *import)
{
	source_consume(import->source, folder->end);
	fold_abandon(folder);
}

void
fold_commit(struct folder *folder, const struct import *import, uint64_t weight, uint64_t input)
{
	fold_add_parts(folder, import, weight, input);
	fold_consume(folder, import);
}

void
fold_abandon(struct folder *folder)
{
	folder->end = folder->parts.len = folder->values.len = 0;
	folder->patches.len = folder->bitmaps.len = 0;
	folder->vtables.len = folder->strays.len = 0;
	while (folder->moved_targets.len) {
		struct map *moved = folder->moved_targets.items[--folder->moved_targets.len];

		map_free(moved);
		free(moved);
	}
}

void
folder_free(struct folder *folder)
{
	fold_abandon(folder);
	free(folder->parts.items);
	free(folder->values.items);
	free(folder->patches.items);
	buf_free(&folder->bitmaps);
	free(folder->block.items);
	free(folder->strays.items);
	free(folder->moved_targets.items);
	free(folder->vtables.items);
	free(folder->first_calls.items);
	arena_free(&folder->called_names);
}
