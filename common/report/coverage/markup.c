#include "report/coverage/markup.h"

#include "base/utf8.h"

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT_CHARACTER = 0xfffd };

static const char *const entities[128] = {
    ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};

/* The ASCII characters that stay as they are. Most of a report's bytes are tested against this. */
static const char is_plain_ascii[256] =
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
    " !\0#$%\0'()*+,-./0123456789:;\0=\0?"
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_"
    "`abcdefghijklmnopqrstuvwxyz{|}~";

/* The length of the first character if it is beyond ASCII and needs no escape, or else 0. */
static size_t
plain_length(struct span text)
{
	if (span_bytes(text)[0] < 0x80)
		return 0;
	/* XML forbids U+FFFE and U+FFFF, although they are valid UTF-8. */
	if (span_starts(text, SPAN("\xef\xbf\xbe")) || span_starts(text, SPAN("\xef\xbf\xbf")))
		return 0;
	return utf8_printable_length(text);
}

static void
put_escaped(struct buf *out, struct span text, bool is_code)
{
	while (text.len) {
		size_t plain = 0;

		for (size_t step = 1; step; plain += step) {
			while (plain < text.len && is_plain_ascii[span_bytes(text)[plain]])
				plain++;
			step = plain < text.len ? plain_length(span_after(text, plain)) : 0;
		}
		buf_put(out, (struct span){text.ptr, plain});
		if (plain == text.len)
			return;

		const unsigned byte = span_bytes(text)[plain];

		if (byte < COUNT_OF(entities) && entities[byte])
			buf_puts(out, entities[byte]);
		else if (!is_code)
			buf_printf(out, "%%%02X", byte);
		else if (byte == '\t')
			buf_putc(out, '\t');
		else
			buf_printf(out, "&#%u;",
				   byte < ' ' ? CONTROL_PICTURES + byte : REPLACEMENT_CHARACTER);
		text = span_after(text, plain + 1);
	}
}

void
buf_markup_name(struct buf *out, struct span name)
{
	put_escaped(out, name, false);
}

void
buf_markup_code(struct buf *out, struct span code)
{
	put_escaped(out, code, true);
}
