#include "formats/instr/show.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/instr/formats.h"
#include "formats/instr/show-function.h"
#include "formats/instr/text.h"
#include "stream/name.h"

struct listing {
	const struct write_options *options;
	struct output *out;
	struct type type;
	uint64_t version;
	uint64_t shown, below_cutoff, other_level;
	struct summary summary;
	struct value_statistics statistics[VALUE_KINDS];
	ARRAY(struct keyed) ranking; /* names, by the complement of their largest counter */
	ARRAY(struct record *) facts;
	ARRAY(struct field) by_site;
	struct arena arena;
	struct buf scratch;
};

struct listing *
listing_new(const struct write_options *options, struct output *out)
{
	struct listing *listing = xcalloc(1, sizeof *listing);

	listing->options = options;
	listing->out = out;
	if (options->instr.below_cutoff)
		buf_printf(&out->buf,
			   "The list of functions with the maximum counter less than %" PRIu64
			   ":\n",
			   options->instr.value_cutoff);
	return listing;
}

void
listing_free(struct listing *listing)
{
	summary_free(&listing->summary);
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		free(listing->statistics[kind].histogram.items);
	free(listing->ranking.items);
	free(listing->facts.items);
	free(listing->by_site.items);
	arena_free(&listing->arena);
	buf_free(&listing->scratch);
	free(listing);
}

static bool
is_ir(const struct listing *listing)
{
	return listing->type.kind == KIND_IR || listing->type.kind == KIND_CS;
}

static void
note_type(struct listing *listing, struct type type)
{
	if (listing->options->instr.as_text && !is_ir(listing) && type.kind != KIND_FE)
		buf_puts(&listing->out->buf, ":ir\n");
	listing->type.kind = MAX(listing->type.kind, type.kind);
	listing->type.suffixes |= type.suffixes;
}

static int
compare_sites(const void *left, const void *right)
{
	const struct field *a = left, *b = right;

	return a->tag != b->tag ? COMPARE(a->tag, b->tag)
				: COMPARE(place_major(a->place), place_major(b->place));
}

/* A line written by hand may list its sites in any order. */
static struct record
with_sites_in_order(struct listing *listing, const struct record *record)
{
	struct record sorted = *record;

	if (record->nfields < 2)
		return sorted;
	ARRAY_RESERVE(listing->by_site, record->nfields);
	sorted.fields = memcpy(listing->by_site.items, record->fields,
			       record->nfields * sizeof *record->fields);
	sort_stable(sorted.fields, sorted.nfields, sizeof *sorted.fields, compare_sites);
	return sorted;
}

static bool
is_selected(struct listing *listing, const struct record *record)
{
	const struct show_options *o = &listing->options->show;

	return o->all_functions ||
	       (o->function && span_find(name_raw(&listing->scratch, record->name),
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

/* Returns whether the function goes on to be ranked and shown. */
static bool
apply_cutoff(struct listing *listing, const struct record *record, uint64_t largest)
{
	const struct instr_write_options *o = &listing->options->instr;
	uint64_t sum = 0;

	if (largest >= o->value_cutoff)
		return !o->below_cutoff;
	listing->below_cutoff++;
	if (!o->below_cutoff)
		return false;
	for (uint32_t i = 0; i < record->ncounts; i++)
		sum += record->counts[i];
	buf_puts(&listing->out->buf, "  ");
	name_decode(&listing->out->buf, record->name);
	buf_printf(&listing->out->buf, ": (Max = %" PRIu64 " Sum = %" PRIu64 ")\n", largest, sum);
	return false;
}

static void
add_function(struct listing *listing, const struct record *record)
{
	const struct write_options *o = listing->options;
	const bool selected = is_selected(listing, record);
	const bool is_pseudo = record_field(record, TAG_PSEUDO);
	const uint64_t largest = record_heat(record);
	struct buf *out = &listing->out->buf;

	if (selected && o->instr.as_text) {
		put_text_function(out, record, (struct text_targets){0});
		return;
	}
	summary_add_counters(&listing->summary, record);
	if (o->instr.covered && (largest || is_pseudo))
		put_name_line(out, "", record->name);
	if (o->instr.covered || (!is_pseudo && !apply_cutoff(listing, record, largest)))
		return;
	if (!is_pseudo && (o->show.top || o->show.hot_functions)) {
		struct span name = arena_span(&listing->arena, record->name);

		*ARRAY_PUSH(listing->ranking) =
		    (struct keyed){~largest, arena_copy(&listing->arena, &name, sizeof name)};
	}
	if (!selected)
		return;
	if (listing->shown++ == 0)
		buf_puts(out, "Counters:\n");
	show_function(out, record, &o->instr, listing->statistics);
}

bool
listing_add(struct listing *listing, const struct record *record)
{
	struct type type = record->type.kind == KIND_FORMAT ? record->described : record->type;
	struct span note;

	if (comment_is(record, "file", &note) && span_is(span_cut_word(&note), "version"))
		parse_decimal(note, &listing->version);
	if (type.kind == KIND_BINARY_ID || type.kind == KIND_TRACE ||
	    type.kind == KIND_TRACES_DROPPED)
		*ARRAY_PUSH(listing->facts) = record_copy(&listing->arena, record);
	if (schema_of(type)->counts == COUNTS_COUNTERS)
		note_type(listing, type);
	if (!record_has_counters(record))
		return schema_of(type)->family == FAMILY_INSTR;
	if (type.kind != KIND_FE && (type.kind == KIND_CS) != listing->options->instr.cs) {
		listing->other_level++;
		return true;
	}

	struct record sorted = with_sites_in_order(listing, record);

	add_function(listing, &sorted);
	output_drain(listing->out);
	return true;
}

static void
put_totals(const struct listing *listing)
{
	const struct write_options *o = listing->options;
	const struct summary *s = &listing->summary;
	struct buf *out = &listing->out->buf;

	if (is_ir(listing))
		buf_printf(
		    out,
		    "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
		    !!(listing->type.suffixes & SUFFIX_ENTRY),
		    !!(listing->type.suffixes & SUFFIX_LOOP));
	else
		buf_puts(out, "Instrumentation level: Front-end\n");
	if (o->show.all_functions || o->show.function)
		buf_printf(out, "Functions shown: %" PRIu64 "\n", listing->shown);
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
			   o->instr.value_cutoff, listing->below_cutoff, o->instr.value_cutoff,
			   s->functions - listing->below_cutoff);
}

static void
put_ranking(struct listing *listing)
{
	const struct show_options *o = &listing->options->show;
	const struct keyed *ranking = listing->ranking.items;
	struct buf *out = &listing->out->buf;

	sort_keyed(listing->ranking.items, listing->ranking.len);
	if (o->top)
		buf_printf(out,
			   "Top %" PRIu64 " functions with the largest internal block counts: \n",
			   o->top);
	for (size_t i = 0; i < MIN(listing->ranking.len, o->top); i++) {
		buf_puts(out, "  ");
		name_decode(out, *(const struct span *)ranking[i].item);
		buf_printf(out, ", max count = %" PRIu64 "\n", ~ranking[i].key);
	}
	if (!o->hot_functions)
		return;

	uint64_t threshold = summary_threshold(&listing->summary, o->hot);

	buf_printf(out, "# Hot count threshold: %" PRIu64 "\n", threshold);
	for (size_t i = 0; i < listing->ranking.len && ~ranking[i].key >= threshold; i++)
		put_name_line(out, "", *(const struct span *)ranking[i].item);
}

static int
compare_cutoffs(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool
put_detailed_summary(struct listing *listing, struct error *error)
{
	const string_list *lists = &listing->options->instr.cutoffs;
	ARRAY(uint32_t) cutoffs = {0};
	uint64_t cutoff;

	for (size_t i = 0; i < lists->len; i++) {
		for (struct span rest = span_of(lists->items[i]); rest.len;) {
			if (parse_decimal(span_cut(&rest, ','), &cutoff) && cutoff <= CUTOFF_SCALE)
				*ARRAY_PUSH(cutoffs) = (uint32_t)cutoff;
			else
				error_set(error, "expected cutoffs from 0 to %d, found '%s'",
					  CUTOFF_SCALE, lists->items[i]);
		}
	}
	sort_stable(cutoffs.items, cutoffs.len, sizeof *cutoffs.items, compare_cutoffs);

	size_t count = cutoffs.len ? cutoffs.len : STANDARD_CUTOFFS;
	struct summary_entry *entries = arena_array(&listing->arena, count, sizeof *entries);

	summary_entries(&listing->summary, cutoffs.len ? cutoffs.items : standard_cutoffs, count,
			entries);
	summary_print_entries(&listing->out->buf, &listing->summary, entries, count);
	free(cutoffs.items);
	return !failed(error);
}

static void
put_binary_ids(const struct listing *listing)
{
	const char *heading = "Binary IDs: \n";

	for (size_t i = 0; i < listing->facts.len; i++) {
		if (listing->facts.items[i]->type.kind != KIND_BINARY_ID)
			continue;
		buf_puts(&listing->out->buf, heading);
		write_line(listing->out, listing->facts.items[i]->key);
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

/* A trace is listed once for each of its times, up to what a file would keep. */
static void
put_traces(const struct listing *listing)
{
	const uint64_t most = listing->options->instr.max_traces;
	uint64_t listed = 0, seen = 0;

	for (size_t i = 0; i < listing->facts.len; i++) {
		const struct record *fact = listing->facts.items[i];

		seen = saturating_add(seen, record_value(fact, TAG_TIMES));
		if (fact->type.kind == KIND_TRACE)
			listed += MIN(record_value(fact, TAG_TIMES), most);
	}
	buf_printf(&listing->out->buf,
		   "Temporal Profile Traces (samples=%" PRIu64 " seen=%" PRIu64 "):\n", listed,
		   seen);
	listed = 0;
	for (size_t i = 0; i < listing->facts.len; i++) {
		const struct record *fact = listing->facts.items[i];

		for (uint64_t n = MIN(record_value(fact, TAG_TIMES), most);
		     fact->type.kind == KIND_TRACE && n; n--)
			put_trace(listing->out, fact, listed++);
	}
}

bool
listing_finish(struct listing *listing, struct error *error)
{
	const struct write_options *o = listing->options;

	if (listing->other_level && !listing->summary.functions && !listing->shown &&
	    !o->instr.cs && !o->instr.as_text)
		inform("all %" PRIu64 " records are context-sensitive; %s shows them",
		       listing->other_level, o->first ? "--showcs" : "--cs");
	if (o->instr.as_text || o->instr.covered)
		return true;
	put_totals(listing);
	put_ranking(listing);
	if (listing->shown)
		show_value_statistics(&listing->out->buf, &o->instr, listing->statistics);
	if (o->show.detailed_summary && !put_detailed_summary(listing, error))
		return false;
	if (o->instr.binary_ids)
		put_binary_ids(listing);
	if (o->instr.file_version)
		buf_printf(&listing->out->buf, "Profile version: %" PRIu64 "\n", listing->version);
	if (o->instr.traces)
		put_traces(listing);
	return true;
}

/* For a profile that is already summed. prof-fmt feeds a listing as it reads instead. */
static bool
instr_show_write(struct profile *profile, const struct write_options *options, struct output *out,
		 struct error *error)
{
	struct listing *listing = listing_new(options, out);

	for (size_t i = 0; i < profile->records.len; i++)
		listing_add(listing, profile->records.items[i]);

	bool ok = listing_finish(listing, error);

	listing_free(listing);
	return ok;
}

const struct format format_instr_show = {
    .name = "show",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .write = instr_show_write,
};
