/* Raises the counts of the functions that are cold by their counters but not by their samples. */
#include "warm.h"

#include "base/bounds.h"
#include "candidates.h"
#include "samples/summary.h"

/* A function is scaled until its largest count is this many times the threshold. */
enum { MARGIN = 3 };

struct thresholds {
	uint64_t hot, cold;
};

/* Returns the hot and cold counts of a summary, and frees the summary. */
static struct thresholds
take_thresholds(struct summary *summary, struct threshold cold)
{
	struct thresholds thresholds = {summary_threshold(summary, THRESHOLD_HOT),
					summary_threshold(summary, cold)};

	summary_free(summary);
	return thresholds;
}

static bool
has_namesake_at(const struct profile *profile, size_t index, struct span name)
{
	return index < profile->records.len && record_has_counters(profile->records.items[index]) &&
	       span_equal(profile->records.items[index]->name, name);
}

static void
collect_candidates(struct profile *profile, struct candidates *candidates, struct summary *summary)
{
	for (size_t i = 0; i < profile->records.len; i++) {
		struct record *record = profile->records.items[i];

		if (!record_has_counters(record))
			continue;
		summary_add_counters(summary, record);
		if (!(i > 0 && has_namesake_at(profile, i - 1, record->name)) &&
		    !has_namesake_at(profile, i + 1, record->name))
			candidates_add(candidates, record);
	}
}

static void
credit_lines(struct candidate *owner, const struct frame *frame)
{
	owner->is_sampled = true;
	for (uint32_t i = 0; i < frame->nsamples; i++)
		owner->hottest_line = MAX(owner->hottest_line, frame->samples[i].count);
}

/*
 * Credits each frame's samples to its instrumented function. An inlinee that has no counters was
 * inlined before instrumentation, so its samples go to its caller.
 */
static void
credit_tree(const struct candidates *candidates, struct frame *root, bool is_context)
{
	struct candidate *owners[LIMIT_NESTING + 1]; /* by depth */

	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		if (w.leaving)
			continue;

		struct candidate *named = candidates_find(candidates, w.frame->name);
		bool is_own = w.frame == root || (named && named->record);
		struct candidate *owner = is_own ? named : owners[w.frame->depth - 1];

		owners[w.frame->depth] = owner;
		if (owner)
			credit_lines(owner, w.frame);
		if (owner && named)
			owner->entries =
			    saturating_add(owner->entries, frame_entry_count(w.frame, is_context));
	}
}

static bool
has_too_many_zeros(const struct record *record, struct ratio max_share)
{
	uint32_t zeros = 0;

	for (uint32_t i = 0; i < record->ncounts; i++)
		zeros += record->counts[i] == 0;
	return zeros == record->ncounts || zeros > scale_down(record->ncounts, max_share);
}

/*
 * Marks a function as hot or warm, with no usable counts. Its first counter is cleared, because a
 * profile file stores the mark there.
 */
static void
make_pseudo(struct record *record, bool is_hot, struct arena *arena)
{
	struct field *fields = arena_array(arena, record->nfields + 1, sizeof *fields);

	fields[0] = (struct field){.tag = TAG_PSEUDO, .value = is_hot ? PSEUDO_HOT : PSEUDO_WARM};
	for (uint32_t i = 0; i < record->nfields; i++)
		fields[i + 1] = record->fields[i];
	record->fields = fields;
	record->nfields++;
	record->counts[0] = 0;
}

/* Scales a record's counts. Unlike record_scale it rounds down, as LLVM does. */
static void
scale_up(struct record *record, struct ratio factor)
{
	for (uint32_t i = 0; i < record->ncounts; i++)
		record->counts[i] = scale_down(record->counts[i], factor);
	for (uint32_t i = 0; i < record->nfields; i++)
		if (tag_schemas[record->fields[i].tag].sum == SUM_ADD)
			record->fields[i].value = scale_down(record->fields[i].value, factor);
}

static void
warm(struct record *record, bool is_hot, struct thresholds thresholds, const struct rules *rules,
     struct arena *arena)
{
	uint64_t heat = record_heat(record);
	uint64_t goal =
	    MIN(saturating_mul(is_hot ? thresholds.hot : thresholds.cold, MARGIN), COUNTER_MAX);
	bool distrusted = has_too_many_zeros(record, rules->zero_ratio);

	if (heat > thresholds.cold || record->ncounts < MAX(rules->min_counters, 1) ||
	    record_field(record, TAG_PSEUDO) || (!distrusted && goal <= heat))
		return;
	if (distrusted)
		make_pseudo(record, is_hot, arena);
	else
		scale_up(record, (struct ratio){goal, heat});
	if (rules->verbose)
		inform("%.*s: %s %s", SPAN_BRIEF(record->name),
		       distrusted ? "marked" : "scaled to be", is_hot ? "hot" : "warm");
}

void
supplement(struct profile *profile, const struct trees *samples, const struct rules *rules)
{
	struct summary of_counters = {0}, of_samples = {0};
	struct candidates candidates;

	candidates_init(&candidates, samples);
	collect_candidates(profile, &candidates, &of_counters);
	summary_add_trees(&of_samples, samples);
	for (size_t i = 0; i < samples->roots.len; i++)
		credit_tree(&candidates, samples->roots.items[i],
			    samples->type.kind == KIND_CONTEXT);

	struct thresholds counted = take_thresholds(&of_counters, rules->cold);
	struct thresholds sampled = take_thresholds(&of_samples, THRESHOLD_COLD);

	for (size_t i = 0; i < candidates.all.len; i++) {
		const struct candidate *candidate = candidates.all.items[i];
		uint64_t count = MAX(candidate->entries, candidate->hottest_line);

		if (!candidate->is_sampled || count < sampled.cold)
			continue;
		if (candidate->record)
			warm(candidate->record, count >= sampled.hot, counted, rules,
			     &profile->arena);
		else
			warn("%.*s: several static functions have this name, so none is adjusted",
			     SPAN_BRIEF(candidate->name));
	}
	candidates_free(&candidates);
}
