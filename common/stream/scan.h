/* The words that lines are made of. Each scan_ function takes one from the front of the line. */
#ifndef STREAM_SCAN_H
#define STREAM_SCAN_H

#include "base/error.h"
#include "stream/name-pool.h"
#include "stream/path.h"

/* The names that an abbreviated stream has defined so far. */
struct defined_names {
	struct name_pool *pool;
	ARRAY(struct span) by_number; /* the first is number 1 */
};

/* The byte at end is readable, and is a blank, a newline or NUL: loops need not test for it. */
struct scanner {
	const char *at, *end;
	struct arena *arena; /* for what has to be respelled */
	struct error *error;
	bool saturated;		       /* a count was too large to hold */
	struct path *path;	       /* holds the last key that was a path */
	struct defined_names *defined; /* NULL unless the stream is abbreviated */
	bool has_spelled_names;	       /* a name outside the path was not a reference */
	uint64_t referred_bytes;       /* the length of the names that references stood for */
};

/* Fails with "expected WHAT, found" and the rest of the current column. */
bool scan_expected(const struct scanner *s, const char *what);

static inline bool
scan_char(struct scanner *s, char wanted)
{
	if (*s->at != wanted)
		return false;
	s->at++;
	return true;
}

static inline bool
scan_at_column_end(const struct scanner *s)
{
	return is_blank(*s->at) || s->at == s->end;
}

/* Moves to the next column, and returns false if the line has no more. */
static inline bool
scan_next_column(struct scanner *s)
{
	while (s->at < s->end && is_blank(*s->at))
		s->at++;
	return s->at < s->end;
}

/* The rest of the column, whatever it holds. */
static inline struct span
scan_word(struct scanner *s)
{
	const char *start = s->at, *at = start;

	while (at < s->end && !is_blank(*at))
		at++;
	s->at = at;
	return span_between(start, at);
}

/*
 * Scans a count that is not simply 1 to 19 digits, such as awk's "1.5e+06". Returns it, or reports
 * an error.
 */
uint64_t scan_unusual_count(struct scanner *s);

/*
 * Scans a count at start, and returns its end, or NULL after an error. It leaves s->at alone, so
 * that a hot loop can keep its position in a register.
 */
static ALWAYS_INLINE const char *
scan_count_at(struct scanner *s, const char *start, uint64_t *count)
{
	const char *at = start + 1;
	uint64_t value = (uint64_t)(*start - '0'), digit;

	if (value < 10) {
		for (; (digit = (uint64_t)(*at - '0')) < 10; at++)
			value = value * 10 + digit;
		*count = value;
		if (at - start < DECIMAL_MAX && (*at == ',' || (*at != '.' && *at <= ':')))
			return at;
	}
	s->at = start;
	*count = scan_unusual_count(s);
	return failed(s->error) ? NULL : s->at;
}

static inline bool
scan_count(struct scanner *s, uint64_t *count)
{
	const char *end = scan_count_at(s, s->at, count);

	s->at = end ? end : s->at;
	return end != NULL;
}

/* Reads a 32-bit number of 1 to 10 digits, and returns their end; NULL if there is none. */
static inline const char *
scan_short_number_at(const char *start, uint32_t *number)
{
	const char *at = start;
	uint64_t value = 0;

	for (unsigned digit; (digit = (unsigned)(*at - '0')) < 10; at++)
		value = value * 10 + digit;
	*number = (uint32_t)value;
	return (size_t)(at - start) - 1 < 10 && value <= UINT32_MAX ? at : NULL;
}

/* Scans a place whose numbers have more than 10 digits, or reports an error. */
bool scan_unusual_place(struct scanner *s, uint64_t *place);

static inline bool
scan_place(struct scanner *s, uint64_t *place)
{
	uint32_t major, minor = 0;
	const char *at = scan_short_number_at(s->at, &major);

	if (at && *at == '.')
		at = scan_short_number_at(at + 1, &minor);
	if (UNLIKELY(!at))
		return scan_unusual_place(s, place);
	s->at = at;
	*place = place_of(major, minor);
	return true;
}

bool scan_hash(struct scanner *s, uint64_t *hash);

/* Scans text of any form but a path, and gives its canonical spelling. */
bool scan_text(struct scanner *s, enum text_form form, struct span *text);

/* Scans a key into s->path. marks lists those that the schema allows its steps. */
bool scan_path(struct scanner *s, const char *marks);

/* Scans a line of an abbreviated stream that defines a name. */
bool scan_definition(struct scanner *s);

#endif
