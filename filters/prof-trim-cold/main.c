/* prof-trim-cold - drop or fold what is cold, or fit a budget */
#include <inttypes.h>

#include "io/deferred.h"
#include "parts.h"
#include "profile/scale.h"
#include "program/filter.h"
#include "registry/registry.h"
#include "samples/merge.h"
#include "samples/summary.h"
#include "samples/trim.h"

struct trimming {
	struct threshold cold;
	bool drop, merge, inlined, calls, initialisers, contexts_only, verbose;
	uint64_t depth, top; /* or 0 */
	uint64_t size;	     /* or UINT64_MAX */
	const char *type;
	int kind;
	struct write_options write;
};

struct tally {
	uint64_t records;
	double counts;
};

static void
tally_record(void *context, struct record *record)
{
	struct tally *tally = context;

	if (record_is_fact(record))
		return;
	tally->records++;
	tally->counts += (double)record_weight(record);
}

static void
report(const char *cause, struct tally before, struct tally after)
{
	const double gone = before.counts - MIN(after.counts, before.counts);

	inform("%sremoved %" PRIu64 " of %" PRIu64 " records, and %.4f%% of the counts", cause,
	       saturating_sub(before.records, after.records), before.records,
	       gone > 0 ? 100 * gone / before.counts : 0);
}

static struct tally
tally_parts(const struct parts *parts)
{
	struct tally tally = {0};

	parts_emit(parts, (struct sink){tally_record, &tally}, NULL);
	return tally;
}

static bool
applies_to(const struct trimming *t, enum kind kind)
{
	return families_of_word(t->kind) & FAMILY_BIT(kind_schemas[kind].family) &&
	       (!t->contexts_only || kind == KIND_CONTEXT);
}

static void
trim_trees(const struct trimming *t, struct trees *trees)
{
	struct summary summary = {0};

	if (t->cold.count == COUNT_UNSET)
		(t->write.sample.context_summary ? summary_add_roots : summary_add_trees)(&summary,
											  trees);

	const uint64_t threshold = summary_threshold(&summary, t->cold);

	summary_free(&summary);
	if (t->merge && trees->type.kind == KIND_CONTEXT)
		trees_fold_cold(trees, threshold, MAX(t->depth, 1), t->drop);
	else if (t->drop)
		trees_drop_cold(trees, threshold);
	if (t->inlined)
		trees_drop_cold_inlinees(trees, threshold);
	if (t->calls)
		trees_drop_cold_calls(trees, threshold);
	if (t->initialisers)
		trees_drop_initialisers(trees);
}

static void
drop_cold_values(struct record *record, uint64_t threshold)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag != TAG_ICALL || record->fields[i].value >= threshold)
			record->fields[kept++] = record->fields[i];
	record->nfields = kept;
}

/* Each kind has a summary of its own, as the compiler keeps one for cs records. */
static void
trim_records(const struct trimming *t, struct parts *parts, enum kind kind)
{
	struct part *list = parts->list.items;
	struct summary summary = {0};

	for (size_t i = 0; i < parts->list.len; i++) {
		if (list[i].kind == kind && record_has_counters(list[i].record))
			summary_add_counters(&summary, list[i].record);
		else if (list[i].kind == kind)
			summary_add_count(&summary, list[i].heat);
	}

	const uint64_t threshold = summary_threshold(&summary, t->cold);

	summary_free(&summary);
	for (size_t i = 0; i < parts->list.len; i++) {
		if (list[i].kind != kind)
			continue;
		list[i].is_dropped = t->drop && list[i].heat < threshold;
		if (t->calls)
			drop_cold_values(list[i].record, threshold);
	}
}

static bool
fit(struct trimming *t, struct parts *parts, enum family family, struct error *error)
{
	const struct format *format = format_writer(span_of(t->type), family);

	if (!format)
		return fail(error, "-t %s cannot write this %s profile", t->type,
			    family_name(family));
	t->write.family = family;
	diag_mute_warnings(true); /* prof-fmt will give them, once */

	const struct tally before = tally_parts(parts);
	const bool ok = parts_fit(parts, t->size, format, &t->write, error);
	const struct tally after = tally_parts(parts);

	diag_mute_warnings(false);
	/* A size does not say what it will cost, as a threshold does. */
	if (ok && after.records < before.records)
		report("the size limit ", before, after);
	return ok;
}

static bool
trim(struct trimming *t, struct trees *trees, struct parts *parts, struct error *error)
{
	static const enum kind others[] = {KIND_FE, KIND_IR, KIND_CS, KIND_HEAP};
	enum family first = FAMILY_NONE;

	if (profile_has(parts->profile, FAMILY_GCOV) && applies_to(t, KIND_GCOV))
		return fail(error,
			    "GCC's counters cannot be trimmed, since it would not know that "
			    "the missing functions are cold; for a report, use prof-fmt --top");
	if (applies_to(t, trees->type.kind))
		trim_trees(t, trees);
	parts_gather(parts);
	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (applies_to(t, others[i]))
			trim_records(t, parts, others[i]);
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
		const enum kind kind = profile_type(parts->profile, family).kind;

		if (!applies_to(t, kind))
			continue;
		first = first ? first : family;
		if (t->top)
			parts_keep_top(parts, family, t->top);
	}
	return t->size == UINT64_MAX || !first || fit(t, parts, first, error);
}

static struct tally
tally_input(const struct profile *profile, const struct trees *trees)
{
	struct tally tally = {0};
	struct tree_writer writer = {
	    .type = trees->type, .sink = {tally_record, &tally}, .omits_implied = true};

	for (size_t i = 0; i < profile->records.len; i++)
		if (!record_is_sample(profile->records.items[i]))
			tally_record(&tally, profile->records.items[i]);
	for (size_t i = 0; i < trees->roots.len; i++)
		tree_emit(&writer, trees->roots.items[i]);
	tree_writer_free(&writer);
	return tally;
}

static void
run(struct trimming *t, struct profile *profile, struct trees *trees, struct frame_output *output,
    struct error *error)
{
	const struct tally before = t->verbose ? tally_input(profile, trees) : (struct tally){0};
	struct parts parts = {.profile = profile, .trees = trees};

	if (trim(t, trees, &parts, error)) {
		trees_warn_of_overflow(trees);
		parts_emit(&parts, output_sink(output->out), output);
		if (t->verbose)
			report("", before, tally_parts(&parts));
	}
	free(parts.list.items);
}

static struct operands
parse_options(struct trimming *t, struct filter *filter, int argc, char *argv[])
{
	const struct option options[] = {
	    THRESHOLD_OPTIONS("cold", &t->cold),
	    OPT_FLAG('d', "drop", &t->drop, "drop cold functions and contexts; the default"),
	    OPT_FLAG('m', "merge", &t->merge, "fold cold contexts to their innermost frames"),
	    OPT_NUMBER(0, "depth", "K", &t->depth, 1, UINT32_MAX, "to K frames instead of 1"),
	    OPT_FLAG(0, "inlined", &t->inlined, "drop cold inlined frames"),
	    OPT_FLAG(0, "calls", &t->calls, "drop cold call targets"),
	    OPT_FLAG(0, "initialisers", &t->initialisers,
		     "drop the functions that initialise C++ variables"),
	    OPT_NUMBER('n', "top", "N", &t->top, 1, UINT64_MAX, "keep the N hottest functions"),
	    OPT_SIZE('s', "size", &t->size, "drop the coldest until prof-fmt's file fits SIZE"),
	    OPT_STRING('t', "type", "TYPE", &t->type, "that file's type; the default is auto"),
	    OPT_NUMBER(0, "llvm", "N", &t->write.llvm, 1, 999, "the LLVM that is to read it"),
	    OPT_AS_LLVM("first", "sum as LLVM does, for prof-fmt --first"),
	    SAMPLE_FILE_OPTIONS(&t->write.sample),
	    OPT_CHOICE(0, "kind", "KIND", &t->kind, family_words, "leave other kinds alone"),
	    OPT_FLAG(0, "contexts-only", &t->contexts_only,
		     "change only a profile of calling contexts"),
	    OPT_FLAG('v', "verbose", &t->verbose, "say how much was removed"),
	    OPTION_ABBREVIATE(filter),
	    FILTER_OPTIONS(filter),
	    OPT_END,
	};
	const struct program program = {"prof-trim-cold", "[options] [stream ...]",
					"Drop or fold what is cold, or fit a budget.", options,
					DIALECT_POSIX};

	return filter_parse(filter, &program, argc, argv);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.rules.refuses_coverage = true};
	struct trimming t = {.cold = THRESHOLD_COLD,
			     .size = UINT64_MAX,
			     .type = "auto",
			     .kind = -1,
			     .write = WRITE_DEFAULTS};
	const struct operands inputs = parse_options(&t, &filter, argc, argv);
	struct profile profile;
	struct trees trees;
	struct deferred deferred = {0};

	if (!format_writer(span_of(t.type), FAMILY_NONE))
		misuse("-t: expected a type that prof-fmt writes, found '%s'", t.type);
	t.merge = t.merge || t.depth;
	t.drop = t.drop || !(t.merge || t.inlined || t.calls || t.initialisers || t.top ||
			     t.size != UINT64_MAX);
	filter_start(&filter, inputs);
	if (profile_read_trees(&profile, &trees, shapes_or_first(SHAPES_ALL), &filter.in)) {
		filter.frames.out = deferred_begin(&deferred, &filter.out,
						   profile_size(&profile) + trees_size(&trees));
		run(&t, &profile, &trees, &filter.frames, &filter.error);
	}
	trees_free(&trees);
	profile_free(&profile);
	deferred_end(&deferred, &filter.out, &filter.error);
	return filter_finish(&filter);
}
