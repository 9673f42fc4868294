/* A cursor's error messages, and the reads that are not inline in cursor.h. */
#include "base/cursor.h"

#include <inttypes.h>

#include "base/number.h"

void
cur_error(const struct cursor *c, const char *format, ...)
{
	va_list args;

	if (!cur_ok(c))
		return;
	va_start(args, format);
	error_vset(c->error, format, args);
	va_end(args);
	error_prefix(c->error, "%s at offset %" PRIu64, c->section, c->origin + c->pos);
}

static void
expect_cut(const struct cursor *c)
{
	error_expect(c->error, c->when_cut ? c->when_cut : PROBLEM_CUT);
}

void
cur_overrun(const struct cursor *c, uint64_t wanted)
{
	expect_cut(c);
	cur_error(c, "cut short: expected %" PRIu64 " bytes, found %zu (%" PRIu64 " missing)",
		  wanted, cur_left(c), wanted - cur_left(c));
}

uint64_t
cur_uint(struct cursor *c, unsigned size)
{
	const uint8_t *bytes = cur_take(c, size);
	uint64_t value = 0;

	for (unsigned i = 0; bytes && i < size; i++)
		value = value << 8 | bytes[c->big_endian ? i : size - 1 - i];
	return value;
}

uint64_t
cur_long_uleb(struct cursor *c)
{
	uint64_t value = 0;

	for (unsigned shift = 0;; shift = MIN(shift + 7, 70)) {
		uint64_t byte = cur_u8(c), bits = byte & 0x7f;

		if (shift >= 63 && bits > (shift == 63))
			cur_error(c, "expected a number of at most 64 bits, found a longer one");
		if (!cur_ok(c))
			return 0;
		if (shift < 64)
			value |= bits << shift;
		if (byte < 0x80)
			return value;
	}
}

int64_t
cur_sleb(struct cursor *c)
{
	uint64_t value = 0, byte;
	unsigned shift = 0;

	do {
		byte = cur_u8(c);
		if (shift < 64) {
			value |= (byte & 0x7f) << shift;
			shift += 7;
		}
	} while (byte >= 0x80);
	if (shift < 64 && byte & 0x40)
		value |= UINT64_MAX << shift;
	return cur_ok(c) ? (int64_t)value : 0;
}

struct span
cur_string(struct cursor *c)
{
	const uint8_t *start = c->base + c->pos;
	const uint8_t *end = cur_more(c) ? memchr(start, '\0', cur_left(c)) : NULL;

	if (!end) {
		expect_cut(c);
		cur_error(c, "cut short: expected the end of a string, found the end of the data");
		return SPAN("");
	}

	struct span string = cur_span(c, (size_t)(end - start));

	c->pos++;
	return string;
}

bool
cur_seek(struct cursor *c, uint64_t pos)
{
	if (pos > c->len) {
		expect_cut(c);
		return cur_fail(c,
				"cut short: expected data at offset %" PRIu64
				", found the end at %" PRIu64 " (%" PRIu64
				" or more bytes missing)",
				saturating_add(c->origin, pos), c->origin + c->len, pos - c->len);
	}
	c->pos = (size_t)pos;
	return cur_ok(c);
}

void
cur_unbacked(const struct cursor *c, uint64_t count, size_t item_size, const char *items)
{
	expect_cut(c);
	cur_error(
	    c, "cut short: expected %" PRIu64 " %s, found %zu bytes (%" PRIu64 " or more missing)",
	    count, items, cur_left(c), saturating_mul(count, item_size) - cur_left(c));
}
