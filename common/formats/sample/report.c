/* The parts of llvm-profdata show --sample that follow the functions, or stand in their place. */
#include "formats/sample/report.h"

#include <inttypes.h>

#include "samples/summary.h"
#include "stream/name.h"

struct shown_summary {
	struct summary totals;
	ARRAY(struct summary_entry) entries;
};

static uint64_t
cut_number(struct span *note)
{
	uint64_t number = 0;

	return parse_decimal(span_cut_word(note), &number) ? number : 0;
}

/* Returns false if the stream describes no sections. */
static bool
show_sections(const struct sample_writer *w)
{
	struct buf *out = &w->out->buf;
	uint64_t count = 0, header = 0, total = 0, end = 0;

	for (size_t i = 0; i < w->profile->file_notes.len; i++) {
		struct span note = w->profile->file_notes.items[i];

		if (!span_skip(&note, SPAN("sample-section ")))
			continue;
		buf_put(out, span_cut_word(&note));

		const uint64_t offset = cut_number(&note), size = cut_number(&note);

		buf_printf(out, " - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: %.*s\n", offset,
			   size, SPAN_BRIEF(span_trim(note)));
		header = count++ ? header : offset;
		total += size;
		end = MAX(end, offset + size);
	}
	if (count)
		buf_printf(out,
			   "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64
			   "\nFile Size: %" PRIu64 "\n",
			   header, total, end);
	return count > 0;
}

static void
show_symbols(const struct sample_writer *w)
{
	if (w->symbols.len)
		buf_puts(&w->out->buf, "======== Dump profile symbol list ========\n");
	for (size_t i = 0; i < w->symbols.len; i++) {
		name_decode(&w->out->buf, w->symbols.items[i]);
		buf_putc(&w->out->buf, '\n');
		output_drain(w->out);
	}
}

/* Returns whether the notes hold the summary of just one file. */
static bool
take_stored_summary(const struct profile *profile, struct shown_summary *s)
{
	size_t files = 0;

	for (size_t i = 0; i < profile->file_notes.len; i++) {
		struct span note = profile->file_notes.items[i];

		if (span_skip(&note, SPAN("sample-summary "))) {
			s->totals.total = cut_number(&note);
			s->totals.max_count = cut_number(&note);
			s->totals.max_function_count = cut_number(&note);
			s->totals.counts = cut_number(&note);
			s->totals.functions = cut_number(&note);
			files++;
		} else if (span_skip(&note, SPAN("sample-cutoff "))) {
			struct summary_entry *entry = ARRAY_PUSH(s->entries);

			entry->cutoff = (uint32_t)cut_number(&note);
			entry->min_count = cut_number(&note);
			entry->counts = cut_number(&note);
		}
	}
	return files == 1;
}

/*
 * Finds the summary to show. With --first it is the one stored in the file, which a compiler goes
 * by. Otherwise it is computed, since filters may have changed the records.
 */
static void
find_summary(const struct sample_writer *w, struct shown_summary *s)
{
	if (like_llvm.reports && take_stored_summary(w->profile, s))
		return;
	s->totals = (struct summary){0};
	summarise(w, &s->totals);
	ARRAY_RESERVE(s->entries, STANDARD_CUTOFFS);
	s->entries.len = STANDARD_CUTOFFS;
	summary_entries(&s->totals, standard_cutoffs, STANDARD_CUTOFFS, s->entries.items);
}

static void
show_summary(struct buf *out, const struct shown_summary *s)
{
	buf_printf(out,
		   "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
		   "\nMaximum internal block count: 0\nTotal number of blocks: %" PRIu64
		   "\nTotal count: %" PRIu64 "\n",
		   s->totals.functions, s->totals.max_function_count, s->totals.counts,
		   s->totals.total);
	summary_print_entries(out, &s->totals, s->entries.items, s->entries.len);
}

static uint64_t
hot_threshold(const struct shown_summary *s, struct threshold hot)
{
	if (hot.count != COUNT_UNSET)
		return hot.count;
	for (size_t i = 0; i < s->entries.len; i++)
		if (s->entries.items[i].cutoff >= hot.cutoff)
			return s->entries.items[i].min_count;
	return 0;
}

static double
percentage(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole * 100 : 0;
}

/* At least one blank. */
static void
pad_to_column(struct buf *out, size_t line_start, size_t column)
{
	buf_fill(out, ' ', MAX(1, column - MIN(column, out->len - line_start)));
}

static void
show_hot_function(const struct sample_writer *w, struct frame *root, uint64_t total)
{
	struct buf *out = &w->out->buf;
	const size_t start = out->len;

	buf_printf(out, " %" PRIu64 " (%.2f%%)", root->total,
		   total ? (double)root->total * 100 / (double)total : 0);
	pad_to_column(out, start, 24);
	buf_decimal(out, frame_max_count(root));
	pad_to_column(out, start, 42);
	buf_decimal(out, frame_entry_count(root, w->trees->type.kind == KIND_CONTEXT));
	pad_to_column(out, start, 58);
	put_context(out, root);
	buf_putc(out, '\n');
	output_drain(w->out);
}

static void
show_hot_functions(const struct sample_writer *w, uint64_t threshold)
{
	const size_t count = w->trees->roots.len;
	const uint64_t top = w->options->show.top;
	ARRAY(struct frame *) hot = {0};
	uint64_t total = 0, hot_total = 0;

	for (size_t i = 0; i < count; i++) {
		struct frame *root = w->trees->roots.items[i];

		total += root->total;
		if (frame_max_count(root) >= threshold) {
			hot_total += root->total;
			*ARRAY_PUSH(hot) = root;
		}
	}
	buf_printf(&w->out->buf,
		   "%zu out of %zu functions with profile (%.2f%%) are considered hot functions "
		   "(max sample >= %" PRIu64 ").\n%" PRIu64 " out of %" PRIu64
		   " profile counts (%.2f%%) are from hot functions.\n"
		   " Total sample (%%)       Max sample        Entry sample    Function name\n",
		   hot.len, count, percentage(hot.len, count), threshold, hot_total, total,
		   percentage(hot_total, total));
	for (size_t i = 0; i < hot.len && (!top || i < top); i++)
		show_hot_function(w, hot.items[i], total);
	free(hot.items);
}

static void
show_statistics(const struct sample_writer *w)
{
	const struct show_options *o = &w->options->show;
	struct shown_summary summary = {0};

	find_summary(w, &summary);
	if (o->detailed_summary)
		show_summary(&w->out->buf, &summary);
	if (o->hot_functions || o->top)
		show_hot_functions(
		    w, hot_threshold(&summary, like_llvm.reports ? THRESHOLD_HOT : o->hot));
	summary_free(&summary.totals);
	free(summary.entries.items);
}

bool
sample_report(struct sample_writer *w, void (*list_functions)(struct sample_writer *w))
{
	const struct show_options *o = &w->options->show;

	if (w->options->sample.show_sections) {
		if (!show_sections(w))
			warn_as(
			    PROBLEM_NO_SECTIONS, "",
			    "no sections to show: only extbinary has them, and prof-parse --each "
			    "lists them");
		return true;
	}
	if (sample_writer_start(w, "show", HOLDS_ALL)) {
		trees_sort_hottest(w->trees);
		list_functions(w);
		if (w->options->sample.show_symbols)
			show_symbols(w);
		if (o->detailed_summary || o->hot_functions || o->top)
			show_statistics(w);
	}
	return sample_writer_finish(w);
}
