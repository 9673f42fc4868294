/* What a caller can choose about the coverage report in HTML. */
#ifndef REPORT_HTML_OPTIONS_H
#define REPORT_HTML_OPTIONS_H

#include <stdbool.h>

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

#endif
