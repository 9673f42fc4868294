/* Adds up the weight that is lost to stale, gone, moved and shifted functions. */
#include "losses.h"

#include "drift.h"
#include "moves.h"
#include "profile/scale.h"

static void
charge(struct changes *changes, struct change *culprit, uint64_t weight)
{
	culprit->lost = saturating_add(culprit->lost, weight);
	changes->lost_weight = saturating_add(changes->lost_weight, weight);
}

/* Returns the part of a frame's own weight that is on lines that have drifted. */
static uint64_t
drifted_weight(const struct drift *drift, size_t function, const struct weighed *frame)
{
	const struct record *record = frame->record;
	uint64_t drifted = 0;

	for (uint32_t i = 0; i < record->ncounts; i++)
		if (has_drifted(drift, function, NO_CALLEE, record->samples[i].place))
			drifted = saturating_add(drifted, record->samples[i].count);
	return drifted ? scale_nearest(frame->own, (struct ratio){drifted, record_weight(record)})
		       : 0;
}

/* If a frame is inlined at a call site that has drifted, returns the caller. Otherwise NULL. */
static struct change *
drifted_caller(struct changes *changes, const struct drift *drift, const struct record *record)
{
	struct record caller = *record;
	struct step site;

	if (!path_pop(&caller.key, &site) || site.mark)
		return NULL;

	const size_t function = changes_index(changes, record_function(&caller));

	return has_drifted(drift, function, changes_index(changes, site.name), site.place)
		   ? &changes->functions.items[function]
		   : NULL;
}

/*
 * The compiler finds an inlined frame only through the frame that it is inlined into. So when a
 * frame is lost, all its inlinees are lost too, and they are charged to the same function.
 */
static void
charge_records(struct changes *changes, const struct drift *drift, bool is_line_based)
{
	const weighed_list records = changes->records[BEFORE];
	struct change **culprits = xcalloc(records.len, sizeof(struct change *));

	for (size_t i = 0; i < records.len; i++) {
		const struct weighed *weighed = &records.items[i];
		const size_t function = changes_index(changes, record_function(weighed->record));
		struct change *change = &changes->functions.items[function];

		if (weighed->inliner)
			culprits[i] = culprits[weighed->inliner - records.items];
		if (!culprits[i] && is_line_based)
			culprits[i] = drifted_caller(changes, drift, weighed->record);
		if (!culprits[i] && (!change->is_in[AFTER] || changes->is_stale_record[i]))
			culprits[i] = change;
		if (culprits[i])
			charge(changes, culprits[i], weighed->own);
		else if (is_line_based)
			charge(changes, change, drifted_weight(drift, function, weighed));
	}
	free(culprits);
}

/* Notes in each function the hottest of its lines that have drifted. */
static void
note_drifted_lines(struct changes *changes, const struct drift *drift)
{
	for (size_t i = 0; i < drift->spots[BEFORE].len; i++) {
		const struct spot *spot = &drift->spots[BEFORE].items[i];
		struct change *change = &changes->functions.items[spot->function];

		if (spot->has_drifted && spot->count > change->drifted_line.count)
			change->drifted_line = (struct sample){spot->offset, spot->count};
	}
}

void
losses_find(struct changes *changes)
{
	const weighed_list records = changes->records[BEFORE];
	const struct type type = records.len ? records.items->record->type : (struct type){0};
	const bool is_line_based = records.len && schema_of(type)->family == FAMILY_SAMPLE &&
				   !(type.suffixes & SUFFIX_PROBE);
	struct drift drift = {0};

	/* This comes first: it may add functions, which moves those that others would point to. */
	if (is_line_based)
		drift_find(&drift, changes);
	moves_find(changes);
	note_drifted_lines(changes, &drift);
	charge_records(changes, &drift, is_line_based);
	drift_free(&drift);
}
