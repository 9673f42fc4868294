/* Parses one line of the stream into a record. */
#ifndef STREAM_PARSE_H
#define STREAM_PARSE_H

#include "base/alloc.h"
#include "base/error.h"
#include "stream/scan.h"

/* Starts zeroed. */
struct line_parser {
	struct record record; /* valid until the next line; its user may change it */
	bool heat_was_wrong;  /* column 4 of the last line was not its largest counter */
	bool saturated;	      /* a count in the last line was too large, and is now the maximum */
	struct path path;     /* the record's key, if that is a path */

	/* A user may set defined.pool before the first line, to share the names of a stream. */
	bool is_abbreviated;
	bool names_are_pooled; /* the record has only names from defined.pool */
	struct defined_names defined;
	struct name_pool own_names;

	ARRAY(uint64_t) counts;
	ARRAY(struct sample) samples;
	ARRAY(struct field) fields;
	struct arena arena;
	char last_type_text[TYPE_MAX]; /* most lines have the type of the one before */
	size_t last_type_len;
	struct type last_type;
};

/* Starts on a stream of either spelling, and forgets what earlier lines defined. */
void line_parser_restart(struct line_parser *parser, bool is_abbreviated);

/*
 * The line is neither blank nor a comment, and the byte after it is readable: a blank, a newline
 * or NUL. Every name comes out in its one spelling; counts and values keep their order. A key that
 * is a path is left in the parser's path, and not in the record.
 */
bool parse_line(struct line_parser *parser, struct span line, struct error *error);

/* The same for a line of an abbreviated stream that starts with NAME_DEFINITION. */
bool parse_definition(struct line_parser *parser, struct span line, struct error *error);

void line_parser_free(struct line_parser *parser);

#endif
