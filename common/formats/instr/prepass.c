/* Computes the summaries and name hashes of an indexed file. */
#include "formats/instr/prepass.h"

#include "codec/md5.h"
#include "formats/instr/indexed.h"

enum { BATCH_NAMES = 512 };

/*
 * Adds a batch of functions to the summaries, and hashes their names while they are in the cache.
 */
static void
prepass_batch(struct prepass *prepass, const struct contents *contents, size_t first, size_t count)
{
	const struct named_record *functions = contents->functions.items;
	const size_t *starts = prepass->name_starts.items + first;
	struct span names[BATCH_NAMES];

	for (size_t i = starts[0]; i < starts[count]; i++) {
		const struct record *record = functions[i].record;

		if (i + LOOK_AHEAD < contents->functions.len)
			prefetch_record(functions[i + LOOK_AHEAD].record);
		summary_add_counters(&prepass->summaries[is_in_cs_summary(record->hash)], record);
	}
	for (size_t i = 0; i < count; i++)
		names[i] = functions[starts[i]].raw_name;
	md5_ids(names, count, prepass->ids + first);
}

void
prepass_run(struct prepass *prepass, const struct contents *contents)
{
	const size_t count = contents->functions.len;

	ARRAY_RESERVE(prepass->name_starts, count + 1);
	for (size_t i = 0; i < count; i++)
		if (contents->functions.items[i].has_new_name)
			prepass->name_starts.items[prepass->name_starts.len++] = i;
	prepass->name_starts.items[prepass->name_starts.len] = count;
	prepass->ids = xmalloc_array(count, sizeof *prepass->ids);
	for (size_t first = 0; first < prepass->name_starts.len; first += BATCH_NAMES)
		prepass_batch(prepass, contents, first,
			      MIN(prepass->name_starts.len - first, BATCH_NAMES));
}

void
prepass_free(struct prepass *prepass)
{
	for (size_t cs = 0; cs < 2; cs++)
		summary_free(&prepass->summaries[cs]);
	free(prepass->name_starts.items);
	free(prepass->ids);
}
