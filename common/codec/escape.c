#include "codec/escape.h"

#include "base/utf8.h"

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT_CHARACTER = 0xfffd };

enum markup { MARKUP_NAME, MARKUP_CONTENT, MARKUP_CODE };

static const char *const entities[128] = {
    ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};

/* The ASCII characters that stay as they are. Most of a report's bytes are tested against this. */
static const char is_plain_ascii[256] =
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
    " !\0#$%\0'()*+,-./0123456789:;\0=\0?"
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_"
    "`abcdefghijklmnopqrstuvwxyz{|}~";

size_t
markup_character_length(struct span text)
{
	if (span_bytes(text)[0] < 0x80)
		return 0;
	/* XML forbids U+FFFE and U+FFFF, although they are valid UTF-8. */
	if (span_starts(text, SPAN("\xef\xbf\xbe")) || span_starts(text, SPAN("\xef\xbf\xbf")))
		return 0;
	return utf8_printable_length(text);
}

static void
put_escaped(struct buf *out, struct span text, enum markup markup)
{
	while (text.len) {
		size_t plain = 0;

		for (size_t step = 1; step; plain += step) {
			while (plain < text.len && is_plain_ascii[span_bytes(text)[plain]])
				plain++;
			step =
			    plain < text.len ? markup_character_length(span_after(text, plain)) : 0;
		}
		buf_put(out, (struct span){text.ptr, plain});
		if (plain == text.len)
			return;

		const unsigned byte = span_bytes(text)[plain];

		if ((byte == '"' && markup == MARKUP_CONTENT) ||
		    (byte == '\t' && markup == MARKUP_CODE))
			buf_putc(out, (char)byte);
		else if (byte < COUNT_OF(entities) && entities[byte])
			buf_puts(out, entities[byte]);
		else if (markup != MARKUP_CODE)
			buf_printf(out, "%%%02X", byte);
		else
			buf_printf(out, "&#%u;",
				   byte < ' ' ? CONTROL_PICTURES + byte : REPLACEMENT_CHARACTER);
		text = span_after(text, plain + 1);
	}
}

void
buf_markup_name(struct buf *out, struct span name)
{
	put_escaped(out, name, MARKUP_NAME);
}

void
buf_markup_content(struct buf *out, struct span name)
{
	put_escaped(out, name, MARKUP_CONTENT);
}

void
buf_markup_code(struct buf *out, struct span code)
{
	put_escaped(out, code, MARKUP_CODE);
}

/* Mangled names are long and nearly always plain. Compilers vectorise a loop that has no exit. */
static bool
is_plain_json(struct span text)
{
	uint8_t special = 0;

	for (const uint8_t *at = span_bytes(text), *end = at + text.len; at < end; at++)
		special |= (*at < ' ') | (*at >= 0x80) | (*at == '"') | (*at == '\\');
	return !special;
}

/* Appends the first character of a text, and returns its length. */
static size_t
put_json_character(struct buf *out, struct span text)
{
	static const char letters[128] = {
	    ['"'] = '"', ['\\'] = '\\', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
	const uint8_t byte = *span_bytes(text);
	const size_t length = byte < 0x80 ? 1 : utf8_length(text);

	if (byte < 0x80 && letters[byte])
		buf_printf(out, "\\%c", letters[byte]);
	else if (byte < ' ')
		buf_printf(out, "\\u%04x", byte);
	else
		buf_put(out, length ? (struct span){text.ptr, length} : SPAN("\xef\xbf\xbd"));
	return MAX(length, 1);
}

void
buf_json_string(struct buf *out, struct span text)
{
	buf_putc(out, '"');
	if (!text.len || is_plain_json(text))
		buf_put(out, text);
	else
		while (text.len)
			text = span_after(text, put_json_character(out, text));
	buf_putc(out, '"');
}
