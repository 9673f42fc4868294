/* Decides which pages a report has, and has threads write them. */
#include "report/html/html.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "io/ordered.h"
#include "report/assets.h"
#include "report/html/site.h"

/* The user did not ask for c++filt, so the report is still written if it cannot be run. */
static bool
demangle(struct site *site, struct error *error)
{
	static const char *const usual[] = {"c++filt", NULL};
	struct error problem = {0};

	if (site->options->demangler)
		return function_names_demangle(&site->names, site->options->demangler, error);
	if (!function_names_demangle(&site->names, usual, &problem))
		warn("%s", problem.text);
	return true;
}

static bool
site_open(struct site *site, const struct coverage *coverage, const struct html_options *options,
	  struct error *error)
{
	*site = (struct site){
	    .options = options, .selection = &coverage->selection, .is_heat = coverage->is_heat};
	site->outline = outline_of(coverage, true);
	for (size_t row = 0; row < site->outline.rows.len; row++)
		if (site->outline.rows.items[row].file)
			html_collect_function_names(site,
						    &site->outline.rows.items[row].unpacked->lines);
	site->warnings = xcalloc(site->outline.rows.len, sizeof *site->warnings);
	return demangle(site, error);
}

static void
warn_of_sources(const struct site *site)
{
	struct recurring kinds[] = {
	    [SOURCE_UNREADABLE] = {.what = "unreadable sources"},
	    [SOURCE_CHANGED] = {.what = "changed sources"},
	    [SOURCE_UNAPPLIED] = {.what = "sources whose markers were not applied"},
	};

	for (size_t row = 0; row < site->outline.rows.len; row++) {
		const struct source_warning *warning = &site->warnings[row];

		if (warning->problem != SOURCE_SOUND)
			warn_recurring(&kinds[warning->problem], "%s", warning->text);
	}
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		recurring_finish(&kinds[i]);
}

static void
site_close(struct site *site)
{
	warn_of_sources(site);
	for (size_t row = 0; row < site->outline.rows.len; row++)
		free(site->warnings[row].text);
	free(site->warnings);
	outline_free(&site->outline);
	function_names_free(&site->names);
	arena_free(&site->arena);
}

/* What the threads that fill a directory share. */
struct page_queue {
	struct site *site;
	struct output_directory *directory;
	atomic_size_t next_row;
	struct error *errors; /* one for each thread */
};

/* Writes the page's text to its file, and empties it. */
static bool
save(const struct page *page, struct output_directory *directory, struct error *error)
{
	const bool ok = output_directory_write(directory, page->name, buf_view(page->out), error);

	page->out->len = 0;
	return ok;
}

static void
write_some_pages(void *context, unsigned thread)
{
	struct page_queue *queue = context;
	struct site *site = queue->site;
	struct buf text = {0};

	for (size_t i; (i = queue->next_row++) < site->outline.rows.len;) {
		const struct outline_row *row = &site->outline.rows.items[i];
		const struct page page = {site, site->page_names[i], &text};

		if (!page.name.len)
			continue;
		html_put_page_start(&page, row->path);
		if (row->file)
			html_put_file_section(&page, i);
		else
			html_put_directory_index(&page, i);
		html_put_page_end(&page);
		if (!save(&page, queue->directory, &queue->errors[thread]))
			queue->next_row = site->outline.rows.len;
	}
	buf_free(&text);
}

static bool
write_row_pages(struct site *site, struct output_directory *directory, struct error *error)
{
	const unsigned threads = thread_limit();
	struct page_queue queue = {
	    .site = site, .directory = directory, .errors = xcalloc(threads, sizeof *queue.errors)};

	run_on_threads(threads, write_some_pages, &queue);
	for (unsigned i = 0; i < threads && !failed(error); i++)
		*error = queue.errors[i];
	free(queue.errors);
	return !failed(error);
}

static void
write_index(const struct page *page, struct output_directory *directory, struct error *error)
{
	html_put_page_start(page, SPAN(""));
	html_put_index(page);
	html_put_page_end(page);
	save(page, directory, error);
}

static void
write_top_files(struct site *site, struct output_directory *directory, struct error *error)
{
	struct buf text = {0};

	write_index(&(struct page){site, SPAN("index.html"), &text}, directory, error);
	if (site->root_page_name.len)
		write_index(&(struct page){site, site->root_page_name, &text}, directory, error);
	html_put_style_sheet(&text, site->options);
	save(&(struct page){site, SPAN("style.css"), &text}, directory, error);
	buf_asset(&text, asset_html_control_js);
	save(&(struct page){site, SPAN("control.js"), &text}, directory, error);
	buf_free(&text);
}

bool
html_write_directory(const struct coverage *coverage, const struct html_options *options,
		     struct output_directory *directory, struct error *error)
{
	struct site site;

	if (site_open(&site, coverage, options, error)) {
		html_name_pages(&site);
		if (write_row_pages(&site, directory, error))
			write_top_files(&site, directory, error);
	}
	site_close(&site);
	return !failed(error);
}

static void
make_section(void *context, struct ordered_part *part)
{
	struct site *site = context;

	if (site->outline.rows.items[part->number].file)
		html_put_file_section(&(struct page){site, SPAN(""), &part->buf}, part->number);
}

bool
html_write_page(const struct coverage *coverage, const struct html_options *options,
		struct output *out, struct error *error)
{
	struct site site;
	const struct page page = {&site, SPAN(""), &out->buf};

	if (site_open(&site, coverage, options, error)) {
		html_put_page_start(&page, SPAN(""));
		html_put_index(&page);
		write_in_order(out, site.outline.rows.len, thread_limit(), make_section, &site);
		html_put_page_end(&page);
	}
	site_close(&site);
	return !failed(error);
}
