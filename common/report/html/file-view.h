/* One source file while its page is written. Nothing outside this folder includes it. */
#ifndef REPORT_HTML_FILE_VIEW_H
#define REPORT_HTML_FILE_VIEW_H

#include "report/coverage/source-text.h"
#include "report/html/site.h"

/* The tests that ran a line. They are the inputs of prof-cov --by-input. */
struct test_group {
	const struct cov_entry *tests;
	uint32_t count;
	size_t number; /* its position among the file's groups */
};

struct test_groups {
	ARRAY(struct test_group *) all;
	struct map by_tests;
};

struct file_view {
	const struct page *page;
	struct buf *out;
	size_t row; /* in the outline */
	const struct covered_file *file;
	const struct unpacked_file *unpacked;
	struct source_text text;	/* has no lines if it could not be read */
	struct test_groups test_groups; /* those that lines have linked to so far */

	/* A line's id is a prefix and its number. In a single page the prefix names the file. */
	char id[2 * DECIMAL_MAX + 2];
	size_t id_prefix_length;

	/* Only function records tell these. They are sorted by where they start. */
	ARRAY(struct keyed) conditions; /* the range of each branch, or of the macro that has it */
	struct map functions_by_number; /* its entries, once a condition needs a function's name */
};

/* file-page.c: source_text_find, for any thread. */
void html_read_source(struct source_text *text, const struct site *site, const char *path,
		      struct error *error);

/* listing.c: the table of lines, and the id that a line has in it, which lasts until the next. */
void html_put_listing(struct file_view *view);
struct span html_line_id(struct file_view *view, uint32_t number);

/* Starts a line's row, up to the end of its number. state is the row's class, or NULL. */
void html_put_line_start(struct file_view *view, uint32_t number, const char *state);

/* heat.c: the figures, the functions and the listing of a file that has samples. */
void html_put_heat_cards(const struct file_view *view);
void html_put_heat_listing(struct file_view *view);

/* functions.c: the table of the file's functions. */
void html_put_functions(struct file_view *view);

/* branches.c. The hint names the outcomes that were never taken, and the details count them all. */
void html_find_conditions(struct file_view *view);
bool html_put_range_text(const struct file_view *view, const struct cov_range *range);
void html_put_branch_hint(const struct file_view *view, const struct cov_line *line);
void html_put_branch_details(const struct file_view *view, const struct cov_line *line);

/* decisions.c: what is known of the MC/DC conditions of a line, and of all that macros hold. */
struct cov_tally html_conditions_in_macros(const struct file_view *view);
void html_put_decisions(struct file_view *view, struct cov_line_groups groups);

/* tests.c: a line's link to its group of tests, and the list of those groups. */
void html_put_tests_link(struct file_view *view, const struct cov_line *line);
void html_put_test_groups(const struct file_view *view);
void test_groups_free(struct test_groups *groups);

#endif
