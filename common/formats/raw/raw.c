/* One raw input by itself, a profile at a time, so that a pipe of any length takes little memory.
 */
#include <inttypes.h>

#include "formats/format.h"
#include "formats/raw/fold.h"
#include "formats/raw/put.h"

static void
put_sums(struct groups *groups, const struct import *import)
{
	groups_gather(groups);
	for (size_t i = 0; i < groups->list.len; i++) {
		struct group *group = groups->list.items[i];

		if (group->lanes->sums.profiles)
			raw_sums_put(&group->lanes->sums, &group->layout, PUT_AS_STORED, import);
	}
}

static void
flush(struct folder *folder, const struct import *import)
{
	put_sums(folder->groups, import);
	fold_end_run(folder, import, 1);
	groups_drop(folder->groups, folder->groups->list.len);
}

static void
take_part(struct folder *folder, const struct import *import)
{
	const struct part *part = folder->parts.items;
	struct group *group = part->group;

	import_note(import, "version %" PRIu64, part->profile.header.flags);
	fold_commit(folder, import, 1, 0);
	if (import->options->each || import->options->salvage) {
		raw_sums_put(&group->lanes->sums, &group->layout, PUT_AS_STORED, import);
		raw_sums_free(&group->lanes->sums);
	}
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

		step = fold_check_next(&folder, import, true);
		if (step == FOLD_CHECKED)
			take_part(&folder, import);
		/* What a salvage leaves out of a group must not be missed by the next profile. */
		if (step == FOLD_FULL || import->salvaged->count != salvaged)
			flush(&folder, import);
	} while (step == FOLD_CHECKED || step == FOLD_FULL);
	if (step == FOLD_END || import->options->salvage)
		flush(&folder, import);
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
