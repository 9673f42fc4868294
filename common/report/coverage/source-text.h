/* The text of a source file, for reports that show it beside its counts. */
#ifndef REPORT_COVERAGE_SOURCE_TEXT_H
#define REPORT_COVERAGE_SOURCE_TEXT_H

#include "coverage/lines.h"
#include "coverage/selection.h"
#include "io/mapping.h"

/* Starts zeroed. The bytes are not decoded in any way, since the compiler's columns count them. */
struct source_text {
	ARRAY(struct span) lines; /* without their LF, CRLF or CR; line 1 is at index 0 */
	struct mapping mapping;
};

/* An error names the file and the cause. Free the text either way. */
bool source_text_read(struct source_text *text, const char *path, struct error *error);

/* The same for a path of the coverage, which may start at the root of its selection. */
bool source_text_find(struct source_text *text, const struct cov_selection *selection,
		      const char *path, struct error *error);

void source_text_free(struct source_text *text);

/*
 * Fails, naming the path and a line, if the source is no longer the text that was compiled.
 * Coverage holds no checksum of its sources, and their times change with every checkout. So a
 * change shows only where the text does not fit the counts, as after lines have moved. functions
 * may be NULL.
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
