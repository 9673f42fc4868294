/* Checks UTF-8 text, one character at a time. */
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
