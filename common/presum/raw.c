/* One raw input by itself, a run at a time, so that a pipe of any length takes little memory. */
#include <inttypes.h>

#include "formats/shared/format.h"
#include "presum/fold.h"
#include "presum/put.h"

static bool
puts_each_profile(const struct read_options *options)
{
	return options->each || options->salvage || options->salvages_counters;
}

/* Adds the profiles that are held. Each of them is of another group. */
static void
take_parts(struct folder *folder, const struct import *import)
{
	const size_t count = folder->parts.len;

	fold_add_parts(folder, import, 1, 0);
	for (size_t i = 0; puts_each_profile(import->options) && i < count; i++) {
		const struct part *part = &folder->parts.items[i];
		struct group *group = part->group;

		import_note(import, "version %" PRIu64, part->profile.header.flags);
		raw_sums_put(&group->lanes->sums, &group->layout, PUT_AS_STORED, import);
		raw_sums_free(&group->lanes->sums);
	}
	fold_consume(folder, import);
}

static void
flush(struct folder *folder, const struct import *import)
{
	struct groups *groups = folder->groups;

	take_parts(folder, import);
	groups_gather(groups);
	for (size_t i = 0; i < groups->list.len; i++) {
		struct group *group = groups->list.items[i];

		if (group->lanes->sums.profiles)
			raw_sums_put(&group->lanes->sums, &group->layout, PUT_AS_STORED, import);
	}
	fold_end_run(folder, import, 1);
	groups_drop(groups, groups->list.len);
}

/* Profiles are held until their run ends, since a call may lead into any of its modules. */
static enum fold_step
read_profile(struct folder *folder, const struct import *import)
{
	struct part part;
	const bool may_refuse = folder->parts.len == 0 || folder->parts.len >= MOST_MODULES;
	const enum fold_step step = fold_open_next(folder, import, may_refuse, &part);

	if (step != FOLD_CHECKED)
		return step;
	if (fold_holds(folder, part.group) || folder->parts.len >= MOST_MODULES) {
		const size_t modules = folder->parts.len;

		take_parts(folder, import);
		/* Memory is freed between runs, unless the next is likely to need all of it. */
		if (groups_are_full(folder->groups) && folder->groups->list.len > modules)
			return FOLD_FULL;
		part.start = 0;
	}
	if (!fold_check_part(folder, import, &part))
		return FOLD_FAILED;
	if (folder->end > FOLD_MOST_HELD || import->options->as_llvm || !part_has_addresses(&part))
		take_parts(folder, import);
	return FOLD_CHECKED;
}

static bool
raw_read(struct import *import)
{
	struct groups groups;
	struct folder folder = {.groups = &groups};
	enum fold_step step;

	if (import->source->bytes.len >= 16)
		import->version = (uint32_t)load64(import->source->bytes.ptr + 8,
						   raw_is_big_endian(import->source->bytes));
	groups_init(&groups, 1);
	do {
		uint64_t salvaged = import->salvaged->count;

		step = read_profile(&folder, import);
		/* What a salvage leaves out of a group must not be missed by the next profile. */
		if (step == FOLD_FULL ||
		    (step == FOLD_CHECKED && import->salvaged->count != salvaged))
			flush(&folder, import);
	} while (step == FOLD_CHECKED || step == FOLD_FULL);
	if (step == FOLD_END || import->options->salvage)
		flush(&folder, import);
	else if (import->options->each)
		take_parts(&folder, import);
	folder_free(&folder);
	groups_free(&groups);
	return step == FOLD_END;
}

const struct format format_raw = {
    .name = "raw",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .sniff = raw_sniff,
    .read = raw_read,
};
