/* The parts of a growing buffer that are not inline in buf.h. */
#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/diag.h"

char *
buf_grow(struct buf *buf, size_t more)
{
	if (more >= SIZE_MAX - buf->len)
		die("out of memory");
	buf->data = array_grow(buf->data, &buf->cap, MAX(buf->len + more + 1, 64), 1);
	return buf->data + buf->len;
}

void
buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){0};
}

void
buf_hex(struct buf *buf, struct span bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		buf_putc(buf, "0123456789abcdef"[span_bytes(bytes)[i] >> 4]);
		buf_putc(buf, "0123456789abcdef"[span_bytes(bytes)[i] & 15]);
	}
}

void
buf_unhex(struct buf *buf, struct span digits)
{
	for (size_t i = 0; i + 1 < digits.len; i += 2)
		buf_putc(buf, (char)(hex_digit(digits.ptr[i]) << 4 | hex_digit(digits.ptr[i + 1])));
}

void
buf_printf(struct buf *buf, const char *format, ...)
{
	for (size_t room = 128;;) {
		va_list args;

		va_start(args, format);
		int len = vsnprintf(buf_reserve(buf, room), room, format, args);
		va_end(args);
		if (len < 0)
			die("out of memory");
		if ((size_t)len < room) {
			buf->len += (size_t)len;
			return;
		}
		room = (size_t)len + 1;
	}
}
