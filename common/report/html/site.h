/* What all the pages of a report share. Nothing outside this folder includes it. */
#ifndef REPORT_HTML_SITE_H
#define REPORT_HTML_SITE_H

#include "base/diag.h"
#include "codec/escape.h"
#include "report/coverage/outline.h"
#include "report/demangle.h"
#include "report/html/options.h"

/*
 * Long tables are cut into blocks of this many rows, so that a browser can skip the layout of those
 * that are off the screen. style.css and control.js have the same figure.
 */
enum { ROWS_PER_BLOCK = 100 };

/* What is wrong with a row's source. It is told last, so that threads cannot reorder warnings. */
struct source_warning {
	enum { SOURCE_SOUND, SOURCE_UNREADABLE, SOURCE_CHANGED, SOURCE_UNAPPLIED } problem;
	char *text;
};

struct site {
	const struct html_options *options;
	const struct cov_selection *selection;
	bool is_heat; /* the report shows where the time goes, and not coverage */
	struct outline outline;
	struct function_names names;
	/*
	 * The file that each row of the outline leads to, which is empty for a directory without a
	 * page. It is NULL if the report is a single page.
	 */
	struct span *page_names;
	struct span root_page_name; /* a second place for the index, or empty */
	struct arena arena;
	struct source_warning *warnings; /* one for each row of the outline */
};

/* A page that is being written. Threads share the site, and each has a page of its own. */
struct page {
	struct site *site;
	struct span name; /* of its file, which its links are relative to */
	struct buf *out;
};

/* page-names.c: fills in page_names and root_page_name. */
void html_name_pages(struct site *site);

/* frame.c: the parts that every page has. */
void html_put_style_sheet(struct buf *out, const struct html_options *options);
void html_put_page_start(const struct page *page, struct span subject);
void html_put_page_end(const struct page *page);
void html_put_title(const struct page *page);
/* Says what is counted, unless it is everything. */
void html_put_scope(const struct page *page);

/* The address of a file of the report, and that of a row's file or directory. */
void html_put_address(const struct page *page, struct span name);
void html_put_row_address(const struct page *page, size_t row);

/* The address of a line in the file of a row. */
void html_put_line_address(const struct page *page, size_t row, uint32_t line);

/* A number with commas between the thousands. */
void html_put_number(struct buf *out, uint64_t number);
/* A number and a noun, which gets an "s" unless the number is 1. */
void html_put_amount(struct buf *out, uint64_t number, const char *noun);

/* A bar, a percentage and a fraction. */
void html_put_measure(const struct page *page, struct cov_tally tally);
/* The large figures at the top of a page. in_macros are the conditions that no total has. */
void html_put_cards(const struct page *page, const struct cov_totals *totals,
		    struct cov_tally in_macros);
/* Call this before each row of a table. It starts a new block when one is due. */
void html_put_block_boundary(struct buf *out, size_t rows_so_far);

/* index.c: the table of the whole outline, or of the directory in one of its rows. */
void html_put_index(const struct page *page);
void html_put_directory_index(const struct page *page, size_t row);

/* file-page.c: all about the file in a row of the outline. */
void html_put_file_section(const struct page *page, size_t row);

/* heat.c: the hottest lines and functions of some rows, and a row's cells in the index. */
void html_put_hot_spots(const struct page *page, size_t first_row, size_t end_row);
void html_put_heat_cells(const struct page *page, const struct outline_row *row);

/* functions.c: adds the names that a file's page will show. */
void html_collect_function_names(struct site *site, const struct cov_lines *lines);

#endif
