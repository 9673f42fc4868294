/*
 * Parses the lines that a reader has already received on a second thread, while the first uses the
 * records before them. It takes only ordinary lines. Any line that needs a message, or depends on
 * the lines before it, is left for the reader, so the threads cannot change what a filter does.
 */
#ifndef STREAM_PARSE_AHEAD_H
#define STREAM_PARSE_AHEAD_H

#include "stream/record.h"

/* Less text than this is not worth waking a thread for. */
enum { LEAST_PARSED_AHEAD = 64 << 10 };

struct parsed_line {
	struct span text; /* without its newline */
	bool has_record;
	struct record record;
};

struct parse_ahead;

/* Returns NULL if there is no second core, or no thread to be had. */
struct parse_ahead *parse_ahead_new(void);

/*
 * Starts on the whole lines at the start of the text. Call it only after parse_ahead_next has
 * returned NULL, and keep the text in place until it does so again.
 */
void parse_ahead_start(struct parse_ahead *ahead, struct span text);

/* Returns the next of those lines, or NULL. It is valid until the next parse_ahead_start. */
struct parsed_line *parse_ahead_next(struct parse_ahead *ahead);

void parse_ahead_free(struct parse_ahead *ahead);

#endif
