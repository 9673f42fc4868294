/* Computes the summaries and name hashes of an indexed file. */
#include "formats/instr/prepass.h"

#include "base/cpu.h"
#include "base/turns.h"
#include "codec/md5.h"
#include "formats/instr/indexed.h"

enum { BATCH_NAMES = 2048 };

struct batches {
	struct prepass *prepass;
	const struct contents *contents;
};

/* Hashes a batch of names, and summarises their functions while they are in the cache. */
static void
take_batch(void *context, struct turn *turn)
{
	const struct batches *all = context;
	struct prepass *prepass = all->prepass;
	const struct named_record *functions = all->contents->functions.items;
	const size_t first = turn->number * BATCH_NAMES;
	const size_t count = MIN(prepass->name_starts.len - first, BATCH_NAMES);
	const size_t *starts = prepass->name_starts.items + first;
	struct span names[BATCH_NAMES];

	for (size_t i = 0; i < count; i++) {
		names[i] = functions[starts[i]].raw_name;
		prefetch_record(functions[starts[i]].record);
	}
	md5_ids(names, count, prepass->ids + first);
	turn_await(turn);
	for (size_t i = starts[0]; i < starts[count]; i++) {
		const struct record *record = functions[i].record;

		summary_add_counters(&prepass->summaries[is_in_cs_summary(record->hash)], record);
	}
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
	run_in_turns((prepass->name_starts.len + BATCH_NAMES - 1) / BATCH_NAMES, thread_limit(),
		     take_batch, &(struct batches){prepass, contents});
}

void
prepass_free(struct prepass *prepass)
{
	for (size_t cs = 0; cs < 2; cs++)
		summary_free(&prepass->summaries[cs]);
	free(prepass->name_starts.items);
	free(prepass->ids);
}
