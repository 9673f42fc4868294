/*
 * Notices that a source is no longer the text that was compiled. Coverage holds no checksum of its
 * sources, and their times change with every checkout. So a change shows only where the text does
 * not fit the counts, as it does not once lines have moved.
 */
#ifndef REPORT_COVERAGE_SOURCE_FIT_H
#define REPORT_COVERAGE_SOURCE_FIT_H

#include "coverage/coverage.h"
#include "report/coverage/text.h"

/*
 * Fails, with a message that names the path and a line, if the text does not fit. functions may be
 * NULL.
 */
bool source_text_fits(const struct source_text *text, const char *path,
		      const struct cov_lines *lines, const struct cov_file *functions,
		      struct error *error);

/* Returns an empty span for a line that the text does not have. */
static inline struct span
source_text_line(const struct source_text *text, uint64_t number)
{
	return number && number <= text->lines.len ? text->lines.items[number - 1] : SPAN("");
}

/* Whether a byte may be part of an identifier. */
static inline bool
is_name_byte(char c)
{
	return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

#endif
