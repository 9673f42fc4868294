/* Prints the report of llvm-profdata show for an instrumentation profile; see show.h. */
#include "formats/instr/show.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/instr/show-function.h"
#include "formats/instr/text.h"
#include "formats/shared/format.h"
#include "stream/name.h"

struct instr_show {
	const struct write_options *options;
	struct output *out;
	struct type type;
	uint64_t version;
	uint64_t shown, below_cutoff, other_level;
	struct summary summary;
	struct value_statistics statistics[VALUE_KINDS];
	ARRAY(struct keyed) ranking; /* names, keyed by ~(largest counter) to sort hottest first */
	/* The binary ids and traces, which are printed last. */
	ARRAY(struct record *) facts;
	/* A copy of the current record, with its fields sorted into by_site. */
	struct record sorted;
	ARRAY(struct field) by_site; /* the fields of sorted */
	struct arena arena;
	struct buf scratch;
};

struct instr_show *
instr_show_new(const struct write_options *options, struct output *out)
{
	struct instr_show *show = xcalloc(1, sizeof *show);

	show->options = options;
	show->out = out;
	if (options->instr.below_cutoff)
		buf_printf(&out->buf,
			   "The list of functions with the maximum counter less than %" PRIu64
			   ":\n",
			   options->instr.value_cutoff);
	return show;
}

void
instr_show_free(struct instr_show *show)
{
	summary_free(&show->summary);
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		free(show->statistics[kind].histogram.items);
	free(show->ranking.items);
	free(show->facts.items);
	free(show->by_site.items);
	arena_free(&show->arena);
	buf_free(&show->scratch);
	free(show);
}

static bool
is_ir(const struct instr_show *show)
{
	return show->type.kind == KIND_IR || show->type.kind == KIND_CS;
}

static void
add_type(struct instr_show *show, struct type type)
{
	if (show->options->instr.as_text && !is_ir(show) && type.kind != KIND_FE)
		buf_puts(&show->out->buf, ":ir\n");
	show->type.kind = MAX(show->type.kind, type.kind);
	show->type.suffixes |= type.suffixes;
}

static int
compare_sites(const void *left, const void *right)
{
	const struct field *a = left, *b = right;

	return a->tag != b->tag ? COMPARE(a->tag, b->tag)
				: COMPARE(place_major(a->place), place_major(b->place));
}

/*
 * Returns the record with its fields sorted by site, as a line written by hand may not have them.
 */
static const struct record *
with_sites_in_order(struct instr_show *show, const struct record *record)
{
	struct record *sorted = &show->sorted;

	if (record->nfields < 2)
		return record;
	*sorted = *record;
	ARRAY_RESERVE(show->by_site, record->nfields);
	sorted->fields =
	    memcpy(show->by_site.items, record->fields, record->nfields * sizeof *record->fields);
	sort_stable(sorted->fields, sorted->nfields, sizeof *sorted->fields, compare_sites);
	return sorted;
}

static bool
is_selected(struct instr_show *show, const struct record *record)
{
	const struct show_options *o = &show->options->show;

	return o->all_functions || (o->function && span_find(name_raw(&show->scratch, record->name),
							     span_of(o->function)) != SPAN_ABSENT);
}

static void
put_name_line(struct buf *out, const char *indent, struct span name)
{
	buf_puts(out, indent);
	if (!name_is_hashed(name))
		name_decode(out, name);
	buf_putc(out, '\n');
}

/* Applies --value-cutoff and --below-cutoff. Returns whether to rank and show the function. */
static bool
apply_cutoff(struct instr_show *show, const struct record *record, uint64_t largest)
{
	const struct instr_write_options *o = &show->options->instr;
	uint64_t sum = 0;

	if (largest >= o->value_cutoff)
		return !o->below_cutoff;
	show->below_cutoff++;
	if (!o->below_cutoff)
		return false;
	for (uint32_t i = 0; i < record->ncounts; i++)
		sum += record->counts[i];
	buf_puts(&show->out->buf, "  ");
	name_decode(&show->out->buf, record->name);
	buf_printf(&show->out->buf, ": (Max = %" PRIu64 " Sum = %" PRIu64 ")\n", largest, sum);
	return false;
}

static void
add_function(struct instr_show *show, const struct record *record)
{
	const struct write_options *o = show->options;
	const bool selected = is_selected(show, record);
	const bool is_pseudo = record_field(record, TAG_PSEUDO);
	const uint64_t largest = record_heat(record);
	struct buf *out = &show->out->buf;

	if (selected && o->instr.as_text) {
		put_text_function(out, record, (struct text_targets){0});
		return;
	}
	summary_add_counters(&show->summary, record);
	if (o->instr.covered && (largest || is_pseudo))
		put_name_line(out, "", record->name);
	if (o->instr.covered || (!is_pseudo && !apply_cutoff(show, record, largest)))
		return;
	if (!is_pseudo && (o->show.top || o->show.hot_functions)) {
		struct span name = arena_span(&show->arena, record->name);

		*ARRAY_PUSH(show->ranking) =
		    (struct keyed){~largest, arena_copy(&show->arena, &name, sizeof name)};
	}
	if (!selected)
		return;
	if (show->shown++ == 0)
		buf_puts(out, "Counters:\n");
	show_function(out, record, &o->instr, show->statistics);
}

bool
instr_show_add(struct instr_show *show, const struct record *record)
{
	struct type type = record->type.kind == KIND_FORMAT ? record->described : record->type;
	struct span note;

	if (type.kind == KIND_COMMENT && comment_is(record, "file", &note) &&
	    span_is(span_cut_word(&note), "version"))
		parse_decimal(note, &show->version);
	if (type.kind == KIND_BINARY_ID || type.kind == KIND_TRACE ||
	    type.kind == KIND_TRACES_DROPPED)
		*ARRAY_PUSH(show->facts) = record_copy(&show->arena, record);
	if (schema_of(type)->family == FAMILY_COVERAGE)
		return false;
	if (schema_of(type)->counts == COUNTS_COUNTERS)
		add_type(show, type);
	if (!record_has_counters(record))
		return schema_of(type)->family == FAMILY_INSTR;
	if (type.kind != KIND_FE && (type.kind == KIND_CS) != show->options->instr.cs) {
		show->other_level++;
		return true;
	}
	add_function(show, with_sites_in_order(show, record));
	output_drain(show->out);
	return true;
}

static void
put_totals(const struct instr_show *show)
{
	const struct write_options *o = show->options;
	const struct summary *s = &show->summary;
	struct buf *out = &show->out->buf;

	if (is_ir(show))
		buf_printf(
		    out,
		    "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
		    !!(show->type.suffixes & SUFFIX_ENTRY), !!(show->type.suffixes & SUFFIX_LOOP));
	else
		buf_puts(out, "Instrumentation level: Front-end\n");
	if (o->show.all_functions || o->show.function)
		buf_printf(out, "Functions shown: %" PRIu64 "\n", show->shown);
	buf_printf(out,
		   "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
		   "\nMaximum internal block count: %" PRIu64 "\nTotal number of blocks: %" PRIu64
		   "\nTotal count: %" PRIu64 "\n",
		   s->functions, s->max_function_count, s->max_internal_count, s->counts, s->total);
	if (o->instr.value_cutoff)
		buf_printf(out,
			   "Number of functions with maximum count (< %" PRIu64 "): %" PRIu64
			   "\nNumber of functions with maximum count (>= %" PRIu64 "): %" PRIu64
			   "\n",
			   o->instr.value_cutoff, show->below_cutoff, o->instr.value_cutoff,
			   s->functions - show->below_cutoff);
}

static void
put_ranking(struct instr_show *show)
{
	const struct show_options *o = &show->options->show;
	const struct keyed *ranking = show->ranking.items;
	struct buf *out = &show->out->buf;

	sort_keyed(show->ranking.items, show->ranking.len);
	if (o->top)
		buf_printf(out,
			   "Top %" PRIu64 " functions with the largest internal block counts: \n",
			   o->top);
	for (size_t i = 0; i < MIN(show->ranking.len, o->top); i++) {
		buf_puts(out, "  ");
		name_decode(out, *(const struct span *)ranking[i].item);
		buf_printf(out, ", max count = %" PRIu64 "\n", ~ranking[i].key);
	}
	if (!o->hot_functions)
		return;

	uint64_t threshold = summary_threshold(&show->summary, o->hot);

	buf_printf(out, "# Hot count threshold: %" PRIu64 "\n", threshold);
	for (size_t i = 0; i < show->ranking.len && ~ranking[i].key >= threshold; i++)
		put_name_line(out, "", *(const struct span *)ranking[i].item);
}

static int
compare_cutoffs(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool
put_detailed_summary(struct instr_show *show, struct error *error)
{
	const string_list *lists = &show->options->instr.cutoffs;
	ARRAY(uint32_t) cutoffs = {0};
	uint64_t cutoff;

	for (size_t i = 0; i < lists->len; i++) {
		for (struct span rest = span_of(lists->items[i]); rest.len;) {
			if (option_parse_millionths("cutoffs", span_cut(&rest, ','), &cutoff) &&
			    cutoff <= CUTOFF_SCALE)
				*ARRAY_PUSH(cutoffs) = (uint32_t)cutoff;
			else
				error_set(error, "expected cutoffs from 0 to %d, found '%s'",
					  CUTOFF_SCALE, lists->items[i]);
		}
	}
	sort_stable(cutoffs.items, cutoffs.len, sizeof *cutoffs.items, compare_cutoffs);

	size_t count = cutoffs.len ? cutoffs.len : STANDARD_CUTOFFS;
	struct summary_entry *entries = arena_array(&show->arena, count, sizeof *entries);

	summary_entries(&show->summary, cutoffs.len ? cutoffs.items : standard_cutoffs, count,
			entries);
	summary_print_entries(&show->out->buf, &show->summary, entries, count);
	free(cutoffs.items);
	return !failed(error);
}

static void
put_binary_ids(const struct instr_show *show)
{
	const char *heading = "Binary IDs: \n";

	for (size_t i = 0; i < show->facts.len; i++) {
		if (show->facts.items[i]->type.kind != KIND_BINARY_ID)
			continue;
		buf_puts(&show->out->buf, heading);
		write_line(show->out, show->facts.items[i]->key);
		heading = "";
	}
}

static void
put_trace(struct output *out, const struct record *trace, uint64_t index)
{
	const struct span names = span_is(trace->key, "-") ? SPAN("") : trace->key;
	uint64_t length = 0;

	for (struct span rest = names; rest.len; length++)
		span_cut(&rest, ',');
	buf_printf(&out->buf,
		   "  Temporal Profile Trace %" PRIu64 " (weight=%" PRIu64 " count=%" PRIu64 "):\n",
		   index, record_value(trace, TAG_WEIGHT), length);
	for (struct span rest = names; rest.len;)
		put_name_line(&out->buf, "    ", span_cut(&rest, ','));
	output_drain(out);
}

/* Lists each trace as many times as it was seen, but no more than --max-traces times. */
static void
put_traces(const struct instr_show *show)
{
	const uint64_t most = show->options->instr.max_traces;
	uint64_t listed = 0, seen = 0;

	for (size_t i = 0; i < show->facts.len; i++) {
		const struct record *fact = show->facts.items[i];

		seen = saturating_add(seen, record_value(fact, TAG_TIMES));
		if (fact->type.kind == KIND_TRACE)
			listed += MIN(record_value(fact, TAG_TIMES), most);
	}
	buf_printf(&show->out->buf,
		   "Temporal Profile Traces (samples=%" PRIu64 " seen=%" PRIu64 "):\n", listed,
		   seen);
	listed = 0;
	for (size_t i = 0; i < show->facts.len; i++) {
		const struct record *fact = show->facts.items[i];

		for (uint64_t n = MIN(record_value(fact, TAG_TIMES), most);
		     fact->type.kind == KIND_TRACE && n; n--)
			put_trace(show->out, fact, listed++);
	}
}

bool
instr_show_finish(struct instr_show *show, struct error *error)
{
	const struct write_options *o = show->options;

	if (show->other_level && !show->summary.functions && !show->shown && !o->instr.cs &&
	    !o->instr.as_text)
		inform("all %" PRIu64 " records are context-sensitive; %s shows them",
		       show->other_level, like_llvm.reports ? "--showcs" : "--cs");
	if (o->instr.as_text || o->instr.covered)
		return true;
	put_totals(show);
	put_ranking(show);
	if (show->shown)
		show_value_statistics(&show->out->buf, &o->instr, show->statistics);
	if (o->show.detailed_summary && !put_detailed_summary(show, error))
		return false;
	if (o->instr.binary_ids)
		put_binary_ids(show);
	if (o->instr.file_version)
		buf_printf(&show->out->buf, "Profile version: %" PRIu64 "\n", show->version);
	if (o->instr.traces)
		put_traces(show);
	return true;
}

/* Shows a profile that is already summed. prof-fmt instead calls instr_show_add as it reads. */
static bool
instr_show_write(struct profile *profile, const struct write_options *options, struct output *out,
		 struct error *error)
{
	struct instr_show *show = instr_show_new(options, out);

	for (size_t i = 0; i < profile->records.len; i++)
		instr_show_add(show, profile->records.items[i]);

	bool ok = instr_show_finish(show, error);

	instr_show_free(show);
	return ok;
}

const struct format format_instr_show = {
    .name = "show",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .write = instr_show_write,
    .options = "all-functions function top detailed-summary hot-functions hot-count "
	       "hot-cutoff cutoffs counts call-targets memop-sizes vtables as-text cs "
	       "covered value-cutoff below-cutoff traces max-traces binary-ids file-version",
};
