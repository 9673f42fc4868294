/* The text of a source file, for reports that show it beside its counts. */
#ifndef REPORT_COVERAGE_TEXT_H
#define REPORT_COVERAGE_TEXT_H

#include "base/alloc.h"
#include "io/mapping.h"

/* Starts zeroed. The bytes are not decoded in any way, since the compiler's columns count them. */
struct source_text {
	ARRAY(struct span) lines; /* without their LF, CRLF or CR; line 1 is at index 0 */
	struct mapping mapping;
};

/* An error names the file and the cause. Free the text either way. */
bool source_text_read(struct source_text *text, const char *path, struct error *error);
void source_text_free(struct source_text *text);

#endif
