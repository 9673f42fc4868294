/*
 * A cursor reads binary input with its bounds checked. All binary input is read this way.
 *
 * The first failure is kept, and after it every read gives zero or an empty span. So you can read a
 * whole structure and test cur_ok once, but a loop must test it on every turn.
 */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/number.h"
#include "base/span.h"

struct cursor {
	const uint8_t *base;
	size_t pos, len;
	uint64_t origin;     /* the file offset of base, for messages */
	const char *section; /* what is being read, for messages; assign it freely */
	bool big_endian;
	struct error *error;
	enum problem when_cut; /* what to call a read past the end; 0 means PROBLEM_CUT */
};

static inline struct cursor
cur_over(struct span bytes, const char *section, struct error *error)
{
	return (struct cursor){.base = bytes.len ? span_bytes(bytes) : (const uint8_t *)"",
			       .len = bytes.len,
			       .section = section,
			       .error = error};
}

static inline bool
cur_ok(const struct cursor *c)
{
	return !failed(c->error);
}

static inline size_t
cur_left(const struct cursor *c)
{
	return c->len - c->pos;
}

/* Returns whether there is more to read and nothing has failed. Use it as a loop's condition. */
static inline bool
cur_more(const struct cursor *c)
{
	return cur_ok(c) && c->pos < c->len;
}

/* Sets the error to "SECTION at offset N: MESSAGE". cur_fail does so too, and gives false. */
void cur_error(const struct cursor *c, const char *format, ...) PRINTF_LIKE(2, 3);
#define cur_fail(...) (cur_error(__VA_ARGS__), false)

#define cur_fail_as(c, problem, ...) (error_expect((c)->error, problem), cur_fail(c, __VA_ARGS__))

/* Fails on an unknown version. The file may be sound, so this sets is_elsewhere. */
#define cur_unsupported(c, ...) \
	(error_expect_elsewhere((c)->error), cur_fail_as(c, PROBLEM_VERSION, __VA_ARGS__))

void cur_overrun(const struct cursor *c, uint64_t wanted);

/* Consumes n bytes and returns their address, or fails and returns NULL. */
static inline const uint8_t *
cur_take(struct cursor *c, uint64_t n)
{
	if (UNLIKELY(n > cur_left(c) || !cur_ok(c))) {
		cur_overrun(c, n);
		return NULL;
	}
	c->pos += (size_t)n;
	return c->base + (c->pos - (size_t)n);
}

static inline struct span
cur_span(struct cursor *c, uint64_t n)
{
	const uint8_t *bytes = cur_take(c, n);

	return bytes ? (struct span){(const char *)bytes, (size_t)n} : SPAN("");
}

static inline uint8_t
cur_u8(struct cursor *c)
{
	const uint8_t *bytes = cur_take(c, 1);

	return bytes ? *bytes : 0;
}

static inline uint16_t
cur_u16(struct cursor *c)
{
	const uint8_t *bytes = cur_take(c, 2);

	return bytes ? load16(bytes, c->big_endian) : 0;
}

static inline uint32_t
cur_u32(struct cursor *c)
{
	const uint8_t *bytes = cur_take(c, 4);

	return bytes ? load32(bytes, c->big_endian) : 0;
}

static inline uint64_t
cur_u64(struct cursor *c)
{
	const uint8_t *bytes = cur_take(c, 8);

	return bytes ? load64(bytes, c->big_endian) : 0;
}

/* Reads an unsigned integer of 1 to 8 bytes. */
uint64_t cur_uint(struct cursor *c, unsigned size);

uint64_t cur_long_uleb(struct cursor *c);
int64_t cur_sleb(struct cursor *c);

/*
 * A cursor's position, held apart while a loop reads many LEB128 numbers. As a local variable it
 * stays in registers, which the cursor cannot. Call ulebs_done before using the cursor again.
 */
struct ulebs {
	const uint8_t *at, *end;
	struct cursor *cursor;
};

static inline struct ulebs
ulebs_of(struct cursor *c)
{
	return (struct ulebs){c->base + c->pos, c->base + (cur_ok(c) ? c->len : c->pos), c};
}

static inline struct cursor *
ulebs_done(struct ulebs numbers)
{
	numbers.cursor->pos = (size_t)(numbers.at - numbers.cursor->base);
	return numbers.cursor;
}

/* Takes a number. One of up to four bytes needs no branch on its length, which is unpredictable. */
static ALWAYS_INLINE uint64_t
ulebs_take(struct ulebs *numbers)
{
	const uint32_t bytes =
	    numbers->end - numbers->at >= 4 ? load_le32(numbers->at) : UINT32_MAX;
	const uint32_t ends = ~bytes & 0x80808080;

	if (UNLIKELY(!ends)) {
		const uint64_t value = cur_long_uleb(ulebs_done(*numbers));

		*numbers = ulebs_of(numbers->cursor);
		return value;
	}

	const uint32_t own = bytes & (ends ^ (ends - 1));

	numbers->at += lowest_bit(ends) / 8 + 1;
	return (own & 0x7f) | (own & 0x7f00) >> 1 | (own & 0x7f0000) >> 2 | (own & 0x7f000000) >> 3;
}

/* The same, but quicker for a number that is nearly always below 128. */
static ALWAYS_INLINE uint64_t
ulebs_take_small(struct ulebs *numbers)
{
	return numbers->at < numbers->end && *numbers->at < 0x80 ? *numbers->at++
								 : ulebs_take(numbers);
}

static inline uint64_t
cur_uleb(struct cursor *c)
{
	struct ulebs numbers = ulebs_of(c);
	const uint64_t value = ulebs_take_small(&numbers);

	ulebs_done(numbers);
	return value;
}

/* Returns the bytes up to the next NUL, and consumes the NUL too. */
struct span cur_string(struct cursor *c);

bool cur_seek(struct cursor *c, uint64_t pos);

/* Consumes n bytes, and returns a cursor over them that shares the error and the byte order. */
static inline struct cursor
cur_section(struct cursor *c, uint64_t n, const char *section)
{
	const char *outer = c->section;
	const uint64_t origin = c->origin + c->pos;

	c->section = section;

	const struct span bytes = cur_span(c, n);

	c->section = outer;
	return (struct cursor){span_bytes(bytes), 0,	    bytes.len,	origin, section,
			       c->big_endian,	  c->error, c->when_cut};
}

void cur_unbacked(const struct cursor *c, uint64_t count, size_t item_size, const char *items);

/*
 * Returns count if the remaining bytes can hold that many items of at least item_size bytes.
 * Otherwise it fails and returns 0. Pass every count from the input through this before allocating
 * for it, so that a damaged file cannot ask for huge amounts of memory.
 */
static inline size_t
cur_backed(struct cursor *c, uint64_t count, size_t item_size, const char *items)
{
	if (UNLIKELY(saturating_mul(count, item_size) > cur_left(c)))
		cur_unbacked(c, count, item_size, items);
	return cur_ok(c) ? (size_t)count : 0;
}

#endif
