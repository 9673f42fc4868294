/* A view of bytes that someone else owns. It need not end in NUL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

struct span {
	const char *ptr;
	size_t len;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
/* The arguments of "%.*s" in a message, clipped so that a huge name cannot drown it. */
#define SPAN_BRIEF(span) (int)MIN((span).len, 300), (span).len ? (span).ptr : ""

static inline struct span
span_of(const char *string)
{
	return (struct span){string, strlen(string)};
}

static inline struct span
span_between(const char *start, const char *end)
{
	return (struct span){start, (size_t)(end - start)};
}

static inline const uint8_t *
span_bytes(struct span span)
{
	return (const uint8_t *)span.ptr;
}

/* Returns what follows the first n bytes. n must not exceed the length. */
static inline struct span
span_after(struct span span, size_t n)
{
	return n ? (struct span){span.ptr + n, span.len - n} : span;
}

static inline bool
span_equal(struct span a, struct span b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool
span_is(struct span span, const char *string)
{
	return span_equal(span, span_of(string));
}

/* Compares bytes, in the order of LC_ALL=C sort. */
static inline int
span_compare(struct span a, struct span b)
{
	size_t common = MIN(a.len, b.len);
	int order = common ? memcmp(a.ptr, b.ptr, common) : 0;

	return order ? order : COMPARE(a.len, b.len);
}

static inline bool
span_ends(struct span text, struct span suffix)
{
	return text.len >= suffix.len &&
	       span_equal((struct span){text.ptr + text.len - suffix.len, suffix.len}, suffix);
}

static inline bool
span_starts(struct span span, struct span prefix)
{
	return span.len >= prefix.len && span_equal((struct span){span.ptr, prefix.len}, prefix);
}

/* Removes prefix from the front, if it is there. */
static inline bool
span_skip(struct span *span, struct span prefix)
{
	if (!span_starts(*span, prefix))
		return false;
	*span = span_after(*span, prefix.len);
	return true;
}

/*
 * Returns the text before the first separator, or all of it if there is none. Leaves in rest what
 * follows the separator.
 */
static inline struct span
span_cut(struct span *rest, char separator)
{
	const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
	struct span head = found ? span_between(rest->ptr, found) : *rest;

	*rest = span_after(*rest, head.len + (found != NULL));
	return head;
}

/* These return the index, or SPAN_ABSENT. */
#define SPAN_ABSENT SIZE_MAX
size_t span_find(struct span span, struct span wanted);
size_t span_find_last(struct span span, char wanted);

bool span_is_ignoring_case(struct span span, const char *lower_case);

/* Blanks are spaces, tabs and carriage returns. */
struct span span_trim(struct span span);
struct span span_trim_end(struct span span);

/* Cuts the next blank-separated word from rest. Returns an empty span at the end. */
struct span span_cut_word(struct span *rest);

static inline bool
is_blank(char c)
{
	return c == '\t' || c == ' ' || c == '\r';
}

static inline bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

#endif
