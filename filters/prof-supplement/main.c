/* prof-supplement - warm the instrumented functions that a sample profile finds are not cold */
#include "base/bounds.h"
#include "candidates.h"
#include "filter/filter.h"
#include "samples/records.h"
#include "samples/summary.h"

/* A function that is scaled gets this far past its threshold. */
enum { MARGIN = 3 };

struct rules {
	uint64_t min_counters;
	struct ratio zero_ratio;
	struct threshold cold;
	bool first, verbose;
};

struct levels {
	uint64_t hot, cold;
};

/* Uses up the summary. */
static struct levels
levels_of(struct summary *summary, struct threshold cold)
{
	struct levels levels = {summary_threshold(summary, THRESHOLD_HOT),
				summary_threshold(summary, cold)};

	summary_free(summary);
	return levels;
}

static bool
has_namesake_at(const struct profile *profile, size_t index, struct span name)
{
	return index < profile->records.len && record_has_counters(profile->records.items[index]) &&
	       span_equal(profile->records.items[index]->name, name);
}

static void
survey(struct profile *profile, struct candidates *candidates, struct summary *summary)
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

/* An inlinee that has no counters was inlined before instrumenting, so its caller has them. */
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
has_too_many_zeros(const struct record *record, struct ratio most)
{
	uint32_t zeros = 0;

	for (uint32_t i = 0; i < record->ncounts; i++)
		zeros += record->counts[i] == 0;
	return zeros == record->ncounts || zeros > scale_down(record->ncounts, most);
}

/* In a file, the mark takes the place of the first counter. */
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

/* Unlike record_scale it rounds down, as LLVM does. */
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
warm(struct record *record, bool is_hot, struct levels levels, const struct rules *rules,
     struct arena *arena)
{
	uint64_t heat = record_heat(record);
	uint64_t goal = MIN(saturating_mul(is_hot ? levels.hot : levels.cold, MARGIN), COUNTER_MAX);
	bool distrusted = has_too_many_zeros(record, rules->zero_ratio);

	if (heat > levels.cold || record->ncounts < MAX(rules->min_counters, 1) ||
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

static void
supplement(struct profile *profile, const struct trees *samples, const struct rules *rules)
{
	struct summary of_counters = {0}, of_samples = {0};
	struct candidates candidates;

	candidates_init(&candidates, samples, rules->first);
	survey(profile, &candidates, &of_counters);
	summary_add_trees(&of_samples, samples);
	for (size_t i = 0; i < samples->roots.len; i++)
		credit_tree(&candidates, samples->roots.items[i],
			    samples->type.kind == KIND_CONTEXT);

	struct levels counted = levels_of(&of_counters, rules->cold);
	struct levels sampled = levels_of(&of_samples, THRESHOLD_COLD);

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

/* An empty profile will do for either. */
static bool
read_family(struct profile *profile, enum family family, enum shape_policy shapes,
	    struct reader *reader)
{
	enum family other = family == FAMILY_INSTR ? FAMILY_SAMPLE : FAMILY_INSTR;

	if (!profile_read(profile, shapes, reader))
		return false;
	return profile_has(profile, family) || !profile_has(profile, other) ||
	       fail(reader->error, "%s: expected %s records, found %s records",
		    family == FAMILY_INSTR ? "the input" : "--samples", family_name(family),
		    family_name(other));
}

static void
run(struct filter *filter, struct reader *sample_reader, const struct rules *rules)
{
	enum shape_policy shapes = rules->first ? SHAPES_FIRST : SHAPES_ALL;
	struct profile profile = {0}, samples = {0};
	struct trees trees;

	if (read_family(&samples, FAMILY_SAMPLE, shapes, sample_reader) &&
	    read_family(&profile, FAMILY_INSTR, shapes, &filter->in)) {
		trees_build(&trees, &samples);
		supplement(&profile, &trees, rules);
		trees_free(&trees);
		for (size_t i = 0; i < profile.records.len; i++)
			write_record(&filter->out, profile.records.items[i]);
	}
	profile_free(&profile);
	profile_free(&samples);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct rules rules = {.min_counters = 10, .zero_ratio = {7, 10}, .cold = THRESHOLD_COLD};
	const char *path = NULL;
	const struct option options[] = {
	    OPT_STRING(0, "samples", "STREAM", &path, "the sample profile"),
	    OPT_NUMBER(0, "min-counters", "N", &rules.min_counters, 0, UINT64_MAX,
		       "leave functions with fewer counters alone (default 10)"),
	    OPT_RATIO(0, "zero-ratio", "R", &rules.zero_ratio,
		      "distrust those with a greater share of zeros (default 0.7)"),
	    THRESHOLD_OPTIONS("cold", &rules.cold),
	    OPT_FLAG(0, "first", &rules.first, "as LLVM: keep the first shape, match fewer names"),
	    OPT_FLAG('v', "verbose", &rules.verbose, "name each function that is changed"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-supplement", "--samples STREAM [options] [stream ...]",
	    "Correct an instrumentation profile with a sample profile.", options, DIALECT_POSIX};
	struct operands inputs = options_parse(&program, argc, argv);
	struct reader samples;

	if (!path)
		misuse("--samples is needed");
	if (strcmp(path, "-") == 0 && inputs.count == 0)
		misuse("only one of the profiles can be standard input");

	char *sample_path = xstrdup(path);

	reader_init(&samples, &sample_path, 1, filter.rules, &filter.error);
	if (filter_start(&filter, inputs))
		run(&filter, &samples, &rules);
	reader_free(&samples);
	free(sample_path);
	return filter_finish(&filter);
}
