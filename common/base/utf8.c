#include "base/utf8.h"

size_t
utf8_length(struct span text)
{
	const uint8_t *s = span_bytes(text);

	if (text.len == 0 || s[0] < 0x80)
		return text.len > 0;

	size_t len = s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;
	/* The second byte rules out overlong forms, surrogates and what lies past U+10FFFF. */
	unsigned low = s[0] == 0xe0 ? 0xa0 : s[0] == 0xf0 ? 0x90 : 0x80;
	unsigned high = s[0] == 0xed ? 0x9f : s[0] == 0xf4 ? 0x8f : 0xbf;

	if (s[0] < 0xc2 || s[0] > 0xf4 || len > text.len || s[1] < low || s[1] > high)
		return 0;
	for (size_t i = 2; i < len; i++)
		if ((s[i] & 0xc0) != 0x80)
			return 0;
	return len;
}

size_t
utf8_printable_length(struct span text)
{
	const uint8_t *s = span_bytes(text);
	const size_t len = utf8_length(text);

	if (len == 1)
		return s[0] >= ' ' && s[0] != 0x7f;
	return len == 2 && s[0] == 0xc2 && s[1] < 0xa0 ? 0 : len;
}

static void
put_character(struct buf *out, uint32_t code)
{
	static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
	unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;

	buf_putc(out, (char)(lead[more] | code >> 6 * more));
	while (more--)
		buf_putc(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

bool
utf16_to_utf8(struct buf *out, struct span text, bool big_endian)
{
	uint32_t pending = 0; /* a high surrogate */

	for (size_t at = 0; at + 1 < text.len; at += 2) {
		uint32_t unit = load16(text.ptr + at, big_endian);

		if ((unit >> 10 == 0xdc00 >> 10) != (pending != 0))
			return false;
		if (unit >> 10 == 0xd800 >> 10) {
			pending = unit;
			continue;
		}
		put_character(out, pending ? 0x10000 + ((pending & 0x3ff) << 10 | (unit & 0x3ff))
					   : unit);
		pending = 0;
	}
	return !pending && text.len % 2 == 0;
}
