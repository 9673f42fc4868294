/* Parses one line of the stream into a record. */
#ifndef STREAM_PARSE_H
#define STREAM_PARSE_H

#include "base/alloc.h"
#include "base/error.h"
#include "stream/path.h"

/* Starts zeroed. */
struct line_parser {
	struct record record; /* valid until the next line; its user may change it */
	bool heat_was_wrong;  /* column 4 of the last line was not its largest counter */
	bool saturated;	      /* a count in the last line was too large, and is now the maximum */

	ARRAY(uint64_t) counts;
	ARRAY(struct sample) samples;
	ARRAY(struct field) fields;
	struct arena arena;
	char last_type_text[TYPE_MAX]; /* most lines have the type of the one before */
	size_t last_type_len;
	struct type last_type;
	struct path_memo last_path; /* of a record of that type */
};

/*
 * The line is neither blank nor a comment, and the byte after it is readable: a blank, a newline
 * or NUL. Every name comes out in its one spelling; counts and values keep their order.
 */
bool parse_line(struct line_parser *parser, struct span line, struct error *error);

void line_parser_free(struct line_parser *parser);

#endif
