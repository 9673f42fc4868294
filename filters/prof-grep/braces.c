#include "braces.h"

#include <ctype.h>

/* What is being read directly inside one pair of braces, parentheses or brackets. */
struct level {
	size_t block;	/* 1 + the index of the block that it is, or 0 */
	size_t closed;	/* the same for the block that the last token closed */
	size_t resumed; /* and for one that goes on, as a constructor does after x{1} */
	uint32_t head;	/* the line on which the current heading starts */
	bool has_parentheses, has_colon; /* that heading has them, in this order */
	bool is_in_function;
};

struct brace_scan {
	braced_blocks *blocks;
	ARRAY(struct level) levels;
	uint32_t line, closing_line; /* the current one, and that of the latest closing brace */
	size_t directive_depth;	     /* how many levels there were at the latest #if or #else */
	uint32_t unpaired_line;	     /* of the latest #else or #endif that found another number */
};

/* Returns the length of the text up to and with a closer, which is sought from an offset on. */
static size_t
length_through(struct span text, size_t from, struct span closer)
{
	const size_t at = span_find(span_after(text, MIN(from, text.len)), closer);

	return at == SPAN_ABSENT ? text.len : from + at + closer.len;
}

/* The same for a closer that a backslash escapes. The end of the line closes it too. */
static size_t
length_in_line(struct span text, char closer)
{
	size_t at = 1;

	for (; at < text.len && text.ptr[at] != closer && !ends_line(text, at); at++)
		if (text.ptr[at] == '\\')
			at += span_starts(span_after(text, at + 1), SPAN("\r\n")) ? 2 : 1;
	return MIN(at + (closer != '\n' && at < text.len && text.ptr[at] == closer), text.len);
}

/* Returns the length of R"word(...)word", or 1 if the R starts no such string. */
static size_t
length_of_raw_string(struct span text)
{
	char closer[sizeof ")\"" + 16] = ")";

	for (size_t at = 2; at < MIN(text.len, sizeof closer); at++) {
		if (text.ptr[at] == '(') {
			closer[at - 1] = '"';
			return length_through(text, at, (struct span){closer, at});
		}
		closer[at - 1] = text.ptr[at];
	}
	return 1;
}

/* Returns the length of the comment, directive or literal that starts a text, or else 1. */
static size_t
length_of_token(struct span text)
{
	if (span_starts(text, SPAN("/*")))
		return length_through(text, 2, SPAN("*/"));
	if (span_starts(text, SPAN("//")) || (text.ptr[0] == '#' && !span_starts(text, SPAN("#["))))
		return length_in_line(text, '\n');
	if (span_starts(text, SPAN("R\"")))
		return length_of_raw_string(text);
	if (text.ptr[0] == '"')
		return length_in_line(text, '"');
	if (span_starts(text, SPAN("'\\")))
		return length_through(text, 3, SPAN("'"));
	/* Other apostrophes part digits, or start Rust's lifetimes. */
	return text.len > 2 && text.ptr[0] == '\'' && text.ptr[2] == '\'' ? 3 : 1;
}

static void
take_directive(struct brace_scan *scan, struct span name)
{
	const bool ends_arm = span_starts(name, SPAN("el")) || span_starts(name, SPAN("endif"));

	if (ends_arm && scan->levels.len != scan->directive_depth)
		scan->unpaired_line = scan->line;
	if (ends_arm || span_starts(name, SPAN("if")))
		scan->directive_depth = scan->levels.len;
}

static struct level *
innermost(const struct brace_scan *scan)
{
	return &scan->levels.items[scan->levels.len - 1];
}

static void
start_heading(struct level *level, uint32_t line)
{
	*level =
	    (struct level){level->block, .head = line, .is_in_function = level->is_in_function};
}

static void
open_level(struct brace_scan *scan, char opener)
{
	struct level *outer = innermost(scan);
	struct level inner = {.head = scan->line + 1, .is_in_function = outer->is_in_function};

	outer->has_parentheses |= opener == '(';
	if (opener == '{') {
		if (!outer->resumed)
			*ARRAY_PUSH(*scan->blocks) = (struct braced_block){
			    .head.first = outer->head,
			    .is_function = outer->has_parentheses && !outer->is_in_function};
		inner.block = outer->resumed ? outer->resumed : scan->blocks->len;
		inner.is_in_function |= outer->has_parentheses;
		if (!outer->resumed || outer->has_colon)
			scan->blocks->items[inner.block - 1].head.last = scan->line;
	}
	*ARRAY_PUSH(scan->levels) = inner;
}

/* A brace also closes the parentheses that the arms of an #if left open. */
static void
close_block(struct brace_scan *scan)
{
	while (scan->levels.len > 1) {
		const size_t number = scan->levels.items[--scan->levels.len].block;

		if (!number)
			continue;

		struct braced_block *block = &scan->blocks->items[number - 1];

		block->last_line = scan->unpaired_line < block->head.last ? scan->line : 0;
		innermost(scan)->closed = number;
		scan->closing_line = scan->line;
		return;
	}
}

/* Takes a text's first token. Only the one after a block shows whether its heading goes on. */
static void
take_token(struct brace_scan *scan, struct span text)
{
	struct level *level = innermost(scan);
	const char c = text.ptr[0];

	if (level->closed && ((level->has_colon && (c == ',' || c == '{')) ||
			      (!level->is_in_function && span_starts(text, SPAN("catch")))))
		level->resumed = level->closed;
	else if (level->closed)
		start_heading(level, scan->closing_line + 1);
	level->closed = 0;
	level->head = MIN(level->head, scan->line);
	level->has_colon |= c == ':' && level->has_parentheses && !level->is_in_function;
	if (c == '{' || c == '(' || c == '[')
		open_level(scan, c);
	else if (c == '}')
		close_block(scan);
	else if (c == ';')
		start_heading(level, scan->line + 1);
	else if ((c == ')' || c == ']') && !level->block && scan->levels.len > 1)
		scan->levels.len--;
}

void
braces_find(braced_blocks *blocks, struct span text)
{
	struct brace_scan scan = {blocks, .line = 1};

	*ARRAY_PUSH(scan.levels) = (struct level){.head = 1};
	while (text.len) {
		const size_t len = length_of_token(text);

		if (text.ptr[0] == '#')
			take_directive(&scan, span_trim((struct span){text.ptr + 1, len - 1}));
		else if (text.ptr[0] != '/' && !isspace((unsigned char)text.ptr[0]))
			take_token(&scan, text);
		for (size_t i = 0; i < len; i++)
			scan.line += ends_line(text, i);
		text = span_after(text, len);
	}
	free(scan.levels.items);
}
