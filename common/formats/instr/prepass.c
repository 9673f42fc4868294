/* Computes the summaries and name hashes of an indexed file, on two threads if it is large. */
#include "formats/instr/prepass.h"

#include "base/cpu.h"
#include "codec/md5.h"
#include "formats/instr/indexed.h"

enum { WORTH_A_THREAD = 10000, BATCH = 512 }; /* both are numbers of names */

struct prepass_job {
	struct prepass *prepass;
	const struct contents *contents;
	unsigned threads;
	struct summary second_summaries[2];
};

/*
 * Adds a batch of functions to the summaries, and hashes their names while they are in the cache.
 */
static void
prepass_batch(const struct prepass_job *s, size_t first, size_t count, struct summary summaries[2])
{
	const struct named_record *functions = s->contents->functions.items;
	const size_t *starts = s->prepass->name_starts.items + first;
	struct span names[BATCH];

	for (size_t i = starts[0]; i < starts[count]; i++) {
		const struct record *record = functions[i].record;

		if (i + LOOK_AHEAD < s->contents->functions.len)
			prefetch_record(functions[i + LOOK_AHEAD].record);
		summary_add_counters(&summaries[is_in_cs_summary(record->hash)], record);
	}
	for (size_t i = 0; i < count; i++)
		names[i] = functions[starts[i]].raw_name;
	md5_ids(names, count, s->prepass->ids + first);
}

static void
prepass_share(void *context, unsigned thread)
{
	struct prepass_job *s = context;
	const size_t names = s->prepass->name_starts.len;
	const size_t end = thread + 1 == s->threads ? names : names / 2;

	for (size_t first = thread ? names / 2 : 0; first < end; first += BATCH)
		prepass_batch(s, first, MIN(end - first, BATCH),
			      thread ? s->second_summaries : s->prepass->summaries);
}

void
prepass_run(struct prepass *prepass, const struct contents *contents)
{
	const size_t count = contents->functions.len;
	struct prepass_job s = {prepass, contents,
				.threads = count < WORTH_A_THREAD || cpu_count() < 2 ? 1 : 2};

	ARRAY_RESERVE(prepass->name_starts, count + 1);
	for (size_t i = 0; i < count; i++)
		if (contents->functions.items[i].has_new_name)
			prepass->name_starts.items[prepass->name_starts.len++] = i;
	prepass->name_starts.items[prepass->name_starts.len] = count;
	prepass->ids = xmalloc_array(count, sizeof *prepass->ids);
	if (!run_in_parallel(s.threads, prepass_share, &s, &(struct error){0})) {
		s.threads = 1;
		prepass_share(&s, 0);
	}
	for (size_t cs = 0; cs < 2; cs++)
		summary_absorb(&prepass->summaries[cs], &s.second_summaries[cs]);
}

void
prepass_free(struct prepass *prepass)
{
	for (size_t cs = 0; cs < 2; cs++)
		summary_free(&prepass->summaries[cs]);
	free(prepass->name_starts.items);
	free(prepass->ids);
}
