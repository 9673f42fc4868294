/* Where the time goes, as text: prof-fmt -t source and -t top for line+heat records. */
#include <inttypes.h>

#include "base/diag.h"
#include "base/sort.h"
#include "report/coverage/heat.h"
#include "report/coverage/source-text.h"
#include "report/labels.h"
#include "report/text-table.h"

enum {
	CONTEXT_LINES = 3, /* listed before and after the code of a sampled function */
	BAR_WIDTH = 10,	   /* the bar of a file's hottest line */
	SHARE_WIDTH = sizeof "100.00%" - 1,
};

struct heat_listing {
	struct output *out;
	const struct cov_selection *selection;
	bool has_colour;
	uint64_t total;
	struct buf share;
	struct recurring unreadable, changed;

	/* Of the current file. */
	struct source_text text;
	uint64_t most_samples;
	uint64_t next; /* the first line that has been neither listed nor passed over */
	int number_width, count_width;
};

static void
set_colour(const struct heat_listing *listing, enum colour colour)
{
	if (listing->has_colour)
		output_set_style(listing->out, colour);
}

/* A line that has code but no samples shows a dot. */
static void
put_line(struct heat_listing *listing, uint64_t number, const struct cov_line *line)
{
	struct buf *out = &listing->out->buf;
	const struct span text = source_text_line(&listing->text, number);
	const uint64_t samples = line ? line->count : 0;
	const enum colour colour = heat_colour(samples, listing->total);
	size_t bar = 0;

	if (colour)
		set_colour(listing, colour);
	buf_printf(out, "%*" PRIu64 "  ", listing->number_width, number);
	if (samples) {
		bar = (size_t)scale_nearest(BAR_WIDTH,
					    (struct ratio){samples, listing->most_samples});
		listing->share.len = 0;
		buf_heat_share(&listing->share, samples, listing->total);
		buf_printf(out, "%*" PRIu64 " %*s ", listing->count_width, samples, SHARE_WIDTH,
			   buf_string(&listing->share));
	} else {
		buf_printf(out, "%*s %*s ", listing->count_width, line ? "." : "", SHARE_WIDTH, "");
	}
	buf_fill(out, '#', bar);
	buf_fill(out, ' ', BAR_WIDTH - bar);
	buf_puts(out, text.len ? " | " : " |");
	buf_put(out, text);
	if (colour)
		set_colour(listing, COLOUR_NONE);
	buf_putc(out, '\n');
	output_drain(listing->out);
	listing->next = number + 1;
}

/* Lists the lines without code up to, but not including, one. */
static void
put_text_before(struct heat_listing *listing, uint64_t end)
{
	while (listing->next < MIN(end, listing->text.lines.len + 1))
		put_line(listing, listing->next, NULL);
}

/* Most of a large file was never sampled, so only the text near the lines is listed. */
static void
put_lines(struct heat_listing *listing, const struct cov_lines *lines)
{
	listing->next = 1;
	for (size_t i = 0; i < lines->lines.len; i++) {
		const struct cov_line *line = &lines->lines.items[i];
		const uint64_t next_code = i + 1 < lines->lines.len ? line[1].number : UINT64_MAX;

		if (line->number > listing->next + CONTEXT_LINES + 1) {
			buf_puts(&listing->out->buf, "...\n");
			listing->next = line->number - CONTEXT_LINES;
		}
		put_text_before(listing, line->number);
		put_line(listing, line->number, line);
		put_text_before(listing, MIN(next_code, listing->next + CONTEXT_LINES));
	}
	if (listing->next <= listing->text.lines.len)
		buf_puts(&listing->out->buf, "...\n");
}

static void
put_file(struct heat_listing *listing, const struct outline_row *row)
{
	const struct cov_lines *lines = &row->unpacked->lines;
	const struct cov_line *hottest = hottest_line_of(lines);
	const struct span path = row->file->path;
	struct buf *out = &listing->out->buf;
	struct error error = {0};

	if (!source_text_find(&listing->text, listing->selection, path.ptr, &error))
		warn_recurring(&listing->unreadable, "%s; its samples are listed without text",
			       error.text);
	else if (!source_text_fits(&listing->text, path.ptr, lines, NULL, &error))
		warn_recurring(&listing->changed, "%s", error.text);
	listing->most_samples = hottest->count;
	listing->count_width = (int)decimal_width(hottest->count);
	listing->number_width = (int)decimal_width(
	    (uint64_t)lines->lines.items[lines->lines.len - 1].number + CONTEXT_LINES);
	set_colour(listing, COLOUR_BOLD);
	buf_label_text(out, path);
	buf_puts(out, ": ");
	buf_heat_share(out, row->totals.samples, listing->total);
	buf_printf(out, " of %" PRIu64 " sample%s, hottest at line %" PRIu32, listing->total,
		   listing->total == 1 ? "" : "s", hottest->number);
	set_colour(listing, COLOUR_NONE);
	buf_putc(out, '\n');
	if (listing->text.lines.len && failed(&error))
		buf_puts(out, "This file has changed since it was compiled.\n");
	put_lines(listing, lines);
	source_text_free(&listing->text);
}

void
heat_put_source(const struct coverage *coverage, struct output *out)
{
	struct outline outline = outline_of(coverage, true);
	ARRAY(struct keyed) files = {0};
	struct heat_listing listing = {
	    .out = out,
	    .selection = &coverage->selection,
	    .has_colour = output_is_terminal(out) && colour_is_wanted(),
	    .total = outline.totals.samples,
	    .unreadable = {.what = "unreadable sources"},
	    .changed = {.what = "changed sources"},
	};

	for (size_t i = 0; i < outline.rows.len; i++)
		if (outline.rows.items[i].file)
			*ARRAY_PUSH(files) = (struct keyed){~outline.rows.items[i].totals.samples,
							    &outline.rows.items[i]};
	sort_keyed(files.items, files.len);
	if (cov_selection_name(&coverage->selection))
		buf_printf(&out->buf, "Samples of a %s\n\n",
			   cov_selection_name(&coverage->selection));
	buf_puts(&out->buf, files.len ? "" : "No line has samples.\n");
	for (size_t i = 0; i < files.len && !output_failed(out); i++) {
		buf_puts(&out->buf, i ? "\n" : "");
		put_file(&listing, files.items[i].item);
	}
	recurring_finish(&listing.unreadable);
	recurring_finish(&listing.changed);
	buf_free(&listing.share);
	free(files.items);
	outline_free(&outline);
}

/* The text of a line, or nothing if its source cannot be read. text keeps its file. */
static struct span
text_of(const struct hot_spot *spot, const struct cov_selection *selection,
	struct source_text *text)
{
	if (!text->lines.len)
		source_text_find(text, selection, spot->row->file->path.ptr, &(struct error){0});
	return span_trim(source_text_line(text, spot->line));
}

/* The name of a file and of its directory. */
static struct span
end_of_path(struct span path)
{
	for (size_t at = path.len, slashes = 0; at > 0; at--)
		if (path.ptr[at - 1] == '/' && ++slashes == 2)
			return span_after(path, at);
	return path;
}

/* A terminal has little room, so it gets only the end of a path, and then the text of the line. */
static void
put_top(const struct coverage *coverage, const struct show_options *options, struct output *out)
{
	struct outline outline = outline_of(coverage, true);
	const hot_spots spots = hottest_lines(outline.rows.items, outline.rows.len);
	struct source_text *texts = xcalloc(outline.rows.len, sizeof *texts);
	const bool is_terminal = output_is_terminal(out);
	const uint64_t total = outline.totals.samples;
	struct buf place = {0}, code = {0};
	struct text_table table;
	uint64_t running = 0;

	text_table_start(&table, out,
			 is_terminal ? "self%\tsum%\tself\tline\tsource"
				     : "self%\tsum%\tself\tline",
			 options->top);
	for (size_t i = 0; i < spots.len && table.room; i++) {
		const struct hot_spot *spot = &spots.items[i];

		place.len = code.len = 0;
		buf_label_text(&place, spot->row->file->path);
		buf_printf(&place, ":%" PRIu32, spot->line);
		if (options->function && !strstr(buf_string(&place), options->function))
			continue;
		running = saturating_add(running, spot->samples);
		text_table_share(&table, "", spot->samples, total);
		text_table_share(&table, "", running, total);
		text_table_count(&table, spot->samples);
		if (is_terminal) {
			text_table_word(&table, end_of_path(span_of(buf_string(&place))).ptr);
			buf_label_text(&code, text_of(spot, &coverage->selection,
						      &texts[spot->row - outline.rows.items]));
			buf_puts(&code, code.len ? "" : "-");
		}
		text_table_end_row(&table, buf_view(is_terminal ? &code : &place),
				   heat_colour(spot->samples, total));
	}
	text_table_finish(&table);
	for (size_t i = 0; i < outline.rows.len; i++)
		source_text_free(&texts[i]);
	free(texts);
	free(spots.items);
	buf_free(&place);
	buf_free(&code);
	outline_free(&outline);
}

static bool
write_hottest(const struct profile *profile, const struct write_options *options,
	      struct output *out, struct error *error)
{
	struct coverage coverage = {0};

	for (size_t i = 0; i < profile->records.len && !failed(error); i++)
		coverage_add(&coverage, profile->records.items[i], error);
	if (!failed(error)) {
		coverage_finish(&coverage);
		put_top(&coverage, &options->show, out);
	}
	coverage_free(&coverage);
	return !failed(error);
}

extern const struct format format_top;

/* Lines of real coverage are ranked as the functions of any profile are. */
static bool
write_top_lines(struct profile *profile, const struct write_options *options, struct output *out,
		struct error *error)
{
	return profile->merge.mix.types[FAMILY_COVERAGE].suffixes & SUFFIX_HEAT
		   ? write_hottest(profile, options, out, error)
		   : format_top.write(profile, options, out, error);
}

const struct format format_top_lines = {
    .name = "top",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .write = write_top_lines,
    .options = "top function cs demangle demangler skip skip-std",
};
