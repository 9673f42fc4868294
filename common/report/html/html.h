/* The coverage report in HTML: an index, and each source file with its counts. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "coverage/coverage.h"
#include "io/output-directory.h"
#include "io/output.h"

struct html_options {
	const char *title;   /* or NULL */
	const char *created; /* a time to show, or NULL */
	/* A program and its arguments, followed by NULL. If it is NULL, c++filt is tried. */
	const char *const *demangler;
	bool lists_all_instantiations;
	bool has_directory_pages; /* each directory gets an index of its own too */
	bool has_binary_counts;	  /* a line that ran shows 1 */
	unsigned tab_size;
	double high_percent, low_percent; /* where the colour of a bar changes */

	/* Where to read each source of the function records, by its index; NULL to use its path. */
	const char *const *local_paths;
};

#define HTML_DEFAULTS .tab_size = 8, .high_percent = 90, .low_percent = 75

/*
 * Writes index.html, style.css, control.js and coverage/PATH.html, which is where llvm-cov puts its
 * pages. The caller finishes the directory.
 */
bool html_write_directory(const struct coverage *coverage, const struct html_options *options,
			  struct output_directory *directory, struct error *error);

/* Writes the same report as one page that needs no other file. */
bool html_write_page(const struct coverage *coverage, const struct html_options *options,
		     struct output *out, struct error *error);

#endif
