#include "io/utf16.h"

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
