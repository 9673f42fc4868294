/* A growing buffer of bytes. Start with it zeroed. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/bytes.h"
#include "base/number.h"
#include "base/span.h"

struct buf {
	char *data;
	size_t len, cap;
};

/* Makes room for more bytes, and returns the end of the contents. */
char *buf_grow(struct buf *buf, size_t more) RETURNS_NONNULL;
void buf_free(struct buf *buf);

/*
 * Makes room for n bytes, and returns the end of the contents. After writing there, pass the new
 * end to buf_commit.
 */
static inline char *
buf_reserve(struct buf *buf, size_t n)
{
	if (UNLIKELY(!buf->data || n >= buf->cap - buf->len))
		return buf_grow(buf, n);
	return buf->data + buf->len;
}

static inline void
buf_commit(struct buf *buf, const char *end)
{
	buf->len = (size_t)(end - buf->data);
}

/* Appends n uninitialised bytes, and returns their address. */
static inline char *
buf_extend(struct buf *buf, size_t n)
{
	char *start = buf_reserve(buf, n);

	buf->len += n;
	return start;
}

static inline struct span
buf_view(const struct buf *buf)
{
	return (struct span){buf->data ? buf->data : "", buf->len};
}

/* Returns the contents as a C string. The length does not count the NUL. */
static inline const char *
buf_string(struct buf *buf)
{
	*buf_reserve(buf, 1) = '\0';
	return buf->data;
}

static inline void
buf_put(struct buf *buf, struct span bytes)
{
	if (bytes.len)
		memcpy(buf_extend(buf, bytes.len), bytes.ptr, bytes.len);
}

static inline void
buf_puts(struct buf *buf, const char *string)
{
	buf_put(buf, span_of(string));
}

static inline void
buf_putc(struct buf *buf, char c)
{
	*buf_extend(buf, 1) = c;
}

static inline void
buf_fill(struct buf *buf, char c, size_t n)
{
	memset(buf_extend(buf, n), c, n);
}

static inline void
buf_decimal(struct buf *buf, uint64_t value)
{
	buf_commit(buf, print_decimal(buf_reserve(buf, DECIMAL_MAX), value));
}

static inline void
buf_hex16(struct buf *buf, uint64_t value)
{
	print_hex16(buf_extend(buf, 16), value);
}

static inline void
buf_le16(struct buf *buf, uint16_t value)
{
	store_le16(buf_extend(buf, 2), value);
}

static inline void
buf_le32(struct buf *buf, uint32_t value)
{
	store_le32(buf_extend(buf, 4), value);
}

static inline void
buf_le64(struct buf *buf, uint64_t value)
{
	store_le64(buf_extend(buf, 8), value);
}

static inline void
buf_uleb(struct buf *buf, uint64_t value)
{
	char *to = buf_reserve(buf, 10);

	for (; value >= 0x80; value >>= 7)
		*to++ = (char)(value | 0x80);
	*to++ = (char)value;
	buf_commit(buf, to);
}

/*
 * buf_hex appends two lower-case digits for each byte. buf_unhex is the reverse, and does not check
 * the digits.
 */
void buf_hex(struct buf *buf, struct span bytes);
void buf_unhex(struct buf *buf, struct span digits);

void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
