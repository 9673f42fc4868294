/* The coverage report in HTML: an index, and each source file with its counts. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "coverage/coverage.h"
#include "io/output-directory.h"
#include "io/output.h"
#include "report/html/options.h"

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
