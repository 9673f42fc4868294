#include "formats/instr/survey.h"

#include "base/cpu.h"
#include "codec/md5.h"
#include "formats/instr/indexed.h"

enum { WORTH_A_THREAD = 10000, BATCH = 512 }; /* names */

struct surveying {
	struct survey *survey;
	const struct contents *contents;
	unsigned threads;
	struct summary second_summaries[2];
};

/* Both jobs are done on a batch while it is in the cache. */
static void
survey_batch(const struct surveying *s, size_t first, size_t count, struct summary summaries[2])
{
	const struct named_record *functions = s->contents->functions.items;
	const size_t *starts = s->survey->name_starts.items + first;
	struct span names[BATCH];

	for (size_t i = starts[0]; i < starts[count]; i++) {
		const struct record *record = functions[i].record;

		if (i + LOOK_AHEAD < s->contents->functions.len)
			prefetch_record(functions[i + LOOK_AHEAD].record);
		summary_add_counters(&summaries[is_in_cs_summary(record->hash)], record);
	}
	for (size_t i = 0; i < count; i++)
		names[i] = functions[starts[i]].raw_name;
	md5_ids(names, count, s->survey->ids + first);
}

static void
survey_share(void *context, unsigned thread)
{
	struct surveying *s = context;
	const size_t names = s->survey->name_starts.len;
	const size_t end = thread + 1 == s->threads ? names : names / 2;

	for (size_t first = thread ? names / 2 : 0; first < end; first += BATCH)
		survey_batch(s, first, MIN(end - first, BATCH),
			     thread ? s->second_summaries : s->survey->summaries);
}

void
survey_make(struct survey *survey, const struct contents *contents)
{
	const size_t count = contents->functions.len;
	struct surveying s = {survey, contents,
			      .threads = count < WORTH_A_THREAD || cpu_count() < 2 ? 1 : 2};

	ARRAY_RESERVE(survey->name_starts, count + 1);
	for (size_t i = 0; i < count; i++)
		if (contents->functions.items[i].has_new_name)
			survey->name_starts.items[survey->name_starts.len++] = i;
	survey->name_starts.items[survey->name_starts.len] = count;
	survey->ids = xmalloc_array(count, sizeof *survey->ids);
	if (!run_in_parallel(s.threads, survey_share, &s, &(struct error){0})) {
		s.threads = 1;
		survey_share(&s, 0);
	}
	for (size_t cs = 0; cs < 2; cs++)
		summary_absorb(&survey->summaries[cs], &s.second_summaries[cs]);
}

void
survey_free(struct survey *survey)
{
	for (size_t cs = 0; cs < 2; cs++)
		summary_free(&survey->summaries[cs]);
	free(survey->name_starts.items);
	free(survey->ids);
}
