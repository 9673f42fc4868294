/* Reads YAML one value at a time; see yaml.h. */
#include <inttypes.h>

#include "formats/shared/yaml.h"

struct yaml
yaml_over(struct span text, struct arena *arena, struct error *error)
{
	return (struct yaml){
	    .rest = text, .line_start = text.ptr, .line = 1, .arena = arena, .error = error};
}

void
yaml_expected(struct yaml *y, const char *what, struct span found)
{
	found = span_trim(span_cut(&found, '\n'));
	found.len = MIN(found.len, 60);
	if (found.len)
		error_set(y->error, "line %zu: expected %s, found '%.*s'", y->line, what,
			  SPAN_BRIEF(found));
	else
		error_set(y->error, "line %zu: expected %s, found nothing", y->line, what);
}

/* Returns a character without consuming it. The end of the text reads as a newline. */
static char
peek(const struct yaml *y, size_t ahead)
{
	if (ahead < y->rest.len)
		return y->rest.ptr[ahead];
	return '\n';
}

static void
advance(struct yaml *y, size_t n)
{
	y->rest = span_after(y->rest, n);
}

static size_t
column(const struct yaml *y)
{
	return (size_t)(y->rest.ptr - y->line_start);
}

static bool
is_space(char c)
{
	return is_blank(c) || c == '\n';
}

static void
skip_space(struct yaml *y)
{
	for (bool in_comment = false; y->rest.len; advance(y, 1)) {
		if (y->rest.ptr[0] == '\n') {
			y->line++;
			y->line_start = y->rest.ptr + 1;
			in_comment = false;
		} else if (y->rest.ptr[0] == '#') {
			in_comment = true;
		} else if (span_starts(y->rest, SPAN("\xc2\xa0"))) {
			/* A pasted no-break space would otherwise turn a GUID into a name. */
			advance(y, 1);
		} else if (!in_comment && !is_blank(y->rest.ptr[0])) {
			break;
		}
	}
}

static bool
take(struct yaml *y, char c)
{
	if (peek(y, 0) != c)
		return false;
	advance(y, 1);
	return true;
}

static bool
at_document_mark(const struct yaml *y)
{
	return column(y) == 0 && is_space(peek(y, 3)) &&
	       (span_starts(y->rest, SPAN("---")) || span_starts(y->rest, SPAN("...")));
}

/* Returns whether the current block has ended: the next text is indented less than least. */
static bool
block_has_ended(const struct yaml *y, size_t least)
{
	return !y->rest.len || at_document_mark(y) || (!y->flow_depth && column(y) < least);
}

static bool
at_dash(const struct yaml *y)
{
	return peek(y, 0) == '-' && is_space(peek(y, 1));
}

bool
yaml_next_document(struct yaml *y)
{
	for (skip_space(y); at_document_mark(y); skip_space(y))
		advance(y, 3);
	y->floor = 0;
	y->after_key = false;
	return y->rest.len && !failed(y->error);
}

static struct yaml_collection
open_collection(struct yaml *y, char opener, char closer, const char *what)
{
	skip_space(y);

	const size_t least = y->floor - (opener == '[' && y->after_key && at_dash(y));

	if (block_has_ended(y, least))
		return (struct yaml_collection){.is_empty = true};
	if (take(y, opener)) {
		y->flow_depth++;
		return (struct yaml_collection){.closer = closer};
	}
	if (y->flow_depth || at_dash(y) != (opener == '['))
		yaml_expected(y, what, y->rest);
	return (struct yaml_collection){.column = column(y)};
}

struct yaml_collection
yaml_mapping(struct yaml *y)
{
	return open_collection(y, '{', '}', "a mapping");
}

struct yaml_collection
yaml_sequence(struct yaml *y)
{
	return open_collection(y, '[', ']', "a sequence");
}

static bool
next_in_flow(struct yaml *y, struct yaml_collection *c)
{
	const bool separated = !c->has_begun || take(y, ',');

	c->has_begun = true;
	skip_space(y);
	if (take(y, c->closer)) {
		y->flow_depth--;
		return false;
	}
	if (!separated)
		yaml_expected(y, c->closer == '}' ? "',' or '}'" : "',' or ']'", y->rest);
	return separated;
}

static bool
next_entry(struct yaml *y, struct yaml_collection *c)
{
	if (c->is_empty || failed(y->error))
		return false;
	skip_space(y);
	if (c->closer)
		return next_in_flow(y, c);
	if (block_has_ended(y, c->column))
		return false;
	if (column(y) > c->column)
		yaml_expected(y, "an entry in line with the one before", y->rest);
	y->floor = c->column;
	return !failed(y->error);
}

bool
yaml_next_key(struct yaml *y, struct yaml_collection *mapping, struct span *key)
{
	if (!next_entry(y, mapping))
		return false;
	*key = yaml_scalar(y);
	while (is_blank(peek(y, 0)))
		advance(y, 1);
	if (!take(y, ':'))
		yaml_expected(y, "a key and ':'", *key);
	y->floor = mapping->column + 1;
	y->after_key = true;
	return !failed(y->error);
}

bool
yaml_next_item(struct yaml *y, struct yaml_collection *sequence)
{
	if (!next_entry(y, sequence) || !(sequence->closer || (at_dash(y) && take(y, '-'))))
		return false;
	y->floor = sequence->column + 1;
	y->after_key = false;
	return true;
}

void
yaml_skip_item(struct yaml *y, const struct yaml_collection *sequence)
{
	y->flow_depth = 0;
	for (skip_space(y); !block_has_ended(y, sequence->column + 1); skip_space(y))
		while (peek(y, 0) != '\n')
			advance(y, 1);
}

static struct span
plain_scalar(struct yaml *y)
{
	size_t n = 0;

	for (char c; (c = peek(y, n)) != '\n'; n++) {
		if ((c == ':' && is_space(peek(y, n + 1))) || (c == ' ' && peek(y, n + 1) == '#'))
			break;
		if (y->flow_depth && (c == ',' || c == ']' || c == '}'))
			break;
	}

	const struct span text = span_trim_end((struct span){y->rest.ptr, n});

	if (!text.len || at_dash(y) || strchr("[{&*!|>", text.ptr[0]))
		yaml_expected(y, "a number or a name", y->rest);
	advance(y, n);
	return text;
}

static void
put_utf8(struct buf *out, uint64_t code)
{
	const unsigned more = (unsigned)(code > 0x7f) + (code > 0x7ff) + (code > 0xffff);

	buf_putc(out, (char)((more ? 0xff80U >> more : 0) | code >> 6 * more));
	for (unsigned i = more; i--;)
		buf_putc(out, (char)(0x80 | (code >> 6 * i & 0x3f)));
}

/* Decodes the escape that follows a backslash. */
static void
unescape(struct yaml *y, struct buf *out)
{
	static const char letters[] = "0abtnvfre \"/\\N_LP";
	static const uint16_t codes[] = {0,   7,   8,	9,    10,   11,	  12,	  13,	 27,
					 ' ', '"', '/', '\\', 0x85, 0xa0, 0x2028, 0x2029};
	const char c = peek(y, 0), *letter = c ? strchr(letters, c) : NULL;
	const size_t digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
	uint64_t code = letter ? codes[letter - letters] : 0;

	if (!letter &&
	    (!digits || digits >= y->rest.len ||
	     !parse_hex((struct span){y->rest.ptr + 1, digits}, &code) || code > 0x10ffff)) {
		yaml_expected(y, "an escape such as \\n or \\x7f", y->rest);
		return;
	}
	put_utf8(out, code);
	advance(y, 1 + digits);
}

static struct span
quoted_scalar(struct yaml *y, char quote)
{
	struct buf text = {0};

	while (!failed(y->error)) {
		const char c = peek(y, 0);

		if (c == '\n') {
			yaml_expected(y, "a closing quote", y->rest);
			break;
		}
		advance(y, 1);
		if (c == quote && (quote == '"' || !take(y, quote)))
			break;
		if (c == '\\' && quote == '"')
			unescape(y, &text);
		else
			buf_putc(&text, c);
	}

	const struct span copy = arena_span(y->arena, buf_view(&text));

	buf_free(&text);
	return copy;
}

struct span
yaml_scalar(struct yaml *y)
{
	skip_space(y);
	if (block_has_ended(y, y->floor))
		yaml_expected(y, "a value before this line", y->rest);
	if (failed(y->error))
		return SPAN("");
	if (take(y, '"'))
		return quoted_scalar(y, '"');
	return take(y, '\'') ? quoted_scalar(y, '\'') : plain_scalar(y);
}

uint64_t
yaml_number(struct yaml *y, uint64_t most)
{
	const struct span text = yaml_scalar(y);
	uint64_t value;

	if (parse_integer(text, &value) && value <= most)
		return value;
	yaml_expected(y, most > UINT32_MAX ? "a number of 64 bits" : "a number of 32 bits", text);
	return 0;
}

bool
yaml_boolean(struct yaml *y)
{
	static const char *const words[] = {"false", "true", "no", "yes", "n", "y", "off", "on"};
	const struct span text = yaml_scalar(y);

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (span_is_ignoring_case(text, words[i]))
			return i % 2;
	yaml_expected(y, "true or false", text);
	return false;
}
