/* The slower paths of scanning: lists, unusual numbers, and names that must be respelled. */
#include "stream/scan.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "stream/address.h"
#include "stream/marks.h"
#include "stream/name.h"

bool
scan_expected(const struct scanner *s, const char *what)
{
	struct scanner ahead = *s;
	struct span found = scan_word(&ahead);

	if (found.len == 0)
		return fail(s->error, "expected %s, found nothing", what);
	return fail(s->error, "expected %s, found '%.*s'", what, (int)MIN(found.len, 60),
		    found.ptr);
}

/* The text up to a comma, one of the stops, or the end of the column. */
static struct span
peek_item(const struct scanner *s, char stop)
{
	const char *at = s->at;

	while (at < s->end && !is_blank(*at) && *at != ',' && *at != stop)
		at++;
	return span_between(s->at, at);
}

uint64_t
scan_unusual_count(struct scanner *s)
{
	const struct span text = peek_item(s, ':');
	uint64_t count = 0, exact;

	if (!parse_rounded(text, &count)) {
		scan_expected(s, *s->at == '-' ? "a count that is not negative" : "a count");
		return 0;
	}
	s->at += text.len;
	s->saturated |= count == UINT64_MAX && !parse_decimal(text, &exact);
	return count;
}

static bool
scan_u32(struct scanner *s, uint32_t *number)
{
	const char *at = s->at;
	uint64_t value = 0;

	for (; is_digit(*at) && value <= UINT32_MAX; at++)
		value = value * 10 + (unsigned)(*at - '0');
	if (at == s->at || value > UINT32_MAX)
		return scan_expected(s, "a place such as 4 or 4.2, below 2^32");
	s->at = at;
	*number = (uint32_t)value;
	return true;
}

bool
scan_unusual_place(struct scanner *s, uint64_t *place)
{
	uint32_t major = 0, minor = 0;

	if (!scan_u32(s, &major) || (scan_char(s, '.') && !scan_u32(s, &minor)))
		return false;
	*place = place_of(major, minor);
	return true;
}

bool
scan_hash(struct scanner *s, uint64_t *hash)
{
	if (s->end - s->at < 17 || *s->at != 'h' || !parse_hex((struct span){s->at + 1, 16}, hash))
		return scan_expected(s, "a hash: h and 16 hexadecimal digits");
	s->at += 17;
	return true;
}

static bool
scan_unusual_name(struct scanner *s, bool in_list, struct span *name)
{
	const struct span written = in_list ? peek_item(s, ',') : scan_word(s);

	s->at = written.ptr + written.len;
	if (!name_canonical(s->arena, written, name, s->error))
		return false;
	if (span_equal(*name, written))
		*name = written;
	return true;
}

/* Scans the number of a name, which may be at most the given one. */
static inline bool
scan_name_number(struct scanner *s, size_t most, const char *what, uint32_t *number)
{
	const char *end = scan_short_number_at(s->at + sizeof NAME_REFERENCE - 1, number);

	if (!end || *number == 0 || *number > most)
		return scan_expected(s, what);
	s->at = end;
	return true;
}

static inline bool
is_at_reference(const struct scanner *s)
{
	return s->defined && s->at[0] == NAME_REFERENCE[0] && s->at[1] == NAME_REFERENCE[1];
}

static inline bool
scan_reference(struct scanner *s, struct span *name)
{
	uint32_t number = 0;

	if (!scan_name_number(s, s->defined->by_number.len, "the number of a name that is defined",
			      &number))
		return false;
	*name = s->defined->by_number.items[number - 1];
	s->referred_bytes += name->len;
	return s->referred_bytes <= LIMIT_LINE_BYTES ||
	       fail(s->error, "spelled out, the line is longer than the limit of %" PRIu32 " bytes",
		    LIMIT_LINE_BYTES);
}

/* In a list, a comma ends the name. The result points into the line if the spelling was right. */
static ALWAYS_INLINE bool
scan_spelled_name(struct scanner *s, bool in_list, struct span *name)
{
	const char *start = s->at;

	s->at += name_plain_length(span_between(start, s->end));
	*name = span_between(start, s->at);
	if ((scan_at_column_end(s) || (in_list && *s->at == ',')) &&
	    name->len - 1 < LIMIT_NAME_BYTES && *start != '#' && *start != '-')
		return true;
	s->at = start;
	return scan_unusual_name(s, in_list, name);
}

static ALWAYS_INLINE bool
scan_name(struct scanner *s, bool in_list, struct span *name)
{
	if (is_at_reference(s))
		return scan_reference(s, name);
	s->has_spelled_names = true;
	return scan_spelled_name(s, in_list, name);
}

bool
scan_definition(struct scanner *s)
{
	struct defined_names *defined = s->defined;
	uint32_t number;
	struct span name;

	if (!scan_name_number(s, defined->by_number.len + 1, "the next number, or an earlier one",
			      &number))
		return false;
	if (!scan_at_column_end(s) || !scan_next_column(s))
		return scan_expected(s, "a blank and a name");
	if (!scan_spelled_name(s, false, &name))
		return false;
	if (scan_next_column(s))
		return scan_expected(s, "the end of the line");
	defined->by_number.len = number - 1;
	*ARRAY_PUSH(defined->by_number) = name_pool_add(defined->pool, name);
	return true;
}

/*
 * The canonical spelling of a list, as it is built. The text stays empty until an item needs
 * respelling, so a list that is already canonical is never copied.
 */
struct respelling {
	struct buf text;
	const char *copied;
};

static void
respell(struct respelling *r, struct span written, struct span right)
{
	if (written.ptr == right.ptr || span_equal(written, right))
		return;
	buf_put(&r->text, span_between(r->copied, written.ptr));
	buf_put(&r->text, right);
	r->copied = written.ptr + written.len;
}

static bool
scan_listed_name(struct scanner *s, struct respelling *r)
{
	const char *start = s->at;
	struct span name;

	if (!scan_name(s, true, &name))
		return false;
	respell(r, span_between(start, s->at), name);
	return true;
}

static bool
scan_listed_hash(struct scanner *s, struct respelling *r)
{
	char digits[16];
	uint64_t hash = 0;

	if (!scan_hash(s, &hash))
		return false;
	print_hex16(digits, hash);
	respell(r, (struct span){s->at - 16, 16}, (struct span){digits, 16});
	return true;
}

/* Gives the canonical text of the list that began at start and has now been scanned. */
static struct span
finish_list(const struct scanner *s, const char *start, struct respelling *r)
{
	if (!r->text.len)
		return span_between(start, s->at);
	buf_put(&r->text, span_between(r->copied, s->at));

	const struct span text = arena_span(s->arena, buf_view(&r->text));

	buf_free(&r->text);
	return text;
}

static bool
scan_list(struct scanner *s, bool (*scan_item)(struct scanner *, struct respelling *),
	  struct span *text)
{
	const char *start = s->at;
	struct respelling r = {.copied = start};
	bool ok;

	do
		ok = scan_item(s, &r);
	while (ok && scan_char(s, ','));
	*text = finish_list(s, start, &r);
	return ok;
}

/* Takes written, which is the next text of the line. */
static bool
scan_hex(struct scanner *s, struct span written, struct span *text)
{
	char *lower = arena_alloc(s->arena, written.len);
	bool ok = written.len && written.len % 2 == 0;

	for (size_t i = 0; i < written.len; i++) {
		ok = ok && hex_digit(written.ptr[i]) < 16;
		lower[i] = (char)(written.ptr[i] | 0x20);
	}
	if (!ok)
		return scan_expected(s, "pairs of hexadecimal digits");
	s->at += written.len;
	*text = (struct span){lower, written.len};
	return true;
}

/* A column that holds only the given byte. */
static bool
scan_alone(struct scanner *s, char wanted, struct span *text)
{
	struct scanner ahead = *s;

	if (!scan_char(&ahead, wanted) || !scan_at_column_end(&ahead))
		return false;
	*text = span_between(s->at++, ahead.at);
	return true;
}

/*
 * Scans a word of any printable bytes. Control bytes end it, because they would disturb both a
 * terminal and the sorting of lines.
 */
static bool
scan_free_word(struct scanner *s, struct span *text)
{
	const char *start = s->at;

	while ((unsigned char)*s->at > ' ' && *s->at != 0x7f)
		s->at++;
	*text = span_between(start, s->at);
	return text->len || scan_expected(s, "a word");
}

/* Leading zeros are dropped, so that a line has one spelling. */
static bool
scan_line_number(struct scanner *s, struct span *text)
{
	uint32_t number;

	while (*s->at == '0' && is_digit(s->at[1]))
		s->at++;

	const char *end = scan_short_number_at(s->at, &number);

	if (!end || end - s->at > 9)
		return scan_expected(s, "a line number of up to 9 digits");
	*text = span_between(s->at, end);
	s->at = end;
	return true;
}

/* Takes a hexadecimal number. Its canonical spelling has lower case, and no leading zeros. */
static bool
scan_offset(struct scanner *s, struct respelling *r)
{
	const char *start = s->at, *end = start;
	char digits[16];
	uint64_t offset;

	while (hex_digit(*end) < 16)
		end++;
	if (!parse_hex(span_between(start, end), &offset))
		return scan_expected(s, "a hexadecimal offset");
	s->at = end;
	respell(r, span_between(start, end), span_between(digits, print_offset(digits, offset)));
	return true;
}

static bool
scan_stack_frame(struct scanner *s, struct respelling *r)
{
	const struct span item = peek_item(s, ',');
	const size_t plus = span_find_last(item, '+');
	struct span written = {item.ptr, plus}, canonical;

	if (plus == SPAN_ABSENT)
		return scan_offset(s, r);
	if (!plus)
		return scan_expected(s, "a module before '+'");
	if (!name_canonical(s->arena, written, &canonical, s->error))
		return false;
	respell(r, written, canonical);
	s->at += plus + 1;
	if (!scan_offset(s, r))
		return false;
	if (!scan_char(s, '@'))
		return true;
	written = peek_item(s, ',');
	if (!scan_hex(s, written, &canonical))
		return false;
	respell(r, written, canonical);
	return true;
}

static bool
scan_addresses(struct scanner *s, enum text_form form, struct span *text)
{
	const char *start = s->at;
	struct respelling r = {.copied = start};
	bool ok = scan_offset(s, &r);

	if (ok && form == TEXT_OFFSET_PAIR)
		ok = (scan_char(s, '-') || scan_expected(s, "'-' and a second offset")) &&
		     scan_offset(s, &r);
	while (ok && form == TEXT_STACK && scan_char(s, ','))
		ok = scan_stack_frame(s, &r);
	*text = finish_list(s, start, &r);
	return ok;
}

bool
scan_text(struct scanner *s, enum text_form form, struct span *text)
{
	switch (form) {
	case TEXT_NAME:
		return scan_name(s, false, text);
	case TEXT_NAMES:
		return scan_alone(s, '-', text) || scan_list(s, scan_listed_name, text);
	case TEXT_HASHES:
		return scan_list(s, scan_listed_hash, text);
	case TEXT_HEX:
		return scan_hex(s, peek_item(s, ','), text);
	case TEXT_LINE:
		return scan_line_number(s, text);
	case TEXT_OFFSET:
	case TEXT_OFFSET_PAIR:
	case TEXT_STACK:
		return scan_addresses(s, form, text);
	case TEXT_NONE:
		return scan_alone(s, '.', text) || scan_expected(s, "'.'");
	case TEXT_WORD:
	case TEXT_PATH: /* these four are not kept as text, so callers scan them by other means */
	case TEXT_HASH:
	case TEXT_SIZE:
	case TEXT_TYPE:
		break;
	}
	return scan_free_word(s, text);
}

static bool
is_one_of(const char *marks, int wanted)
{
	while (*marks && *marks != wanted)
		marks++;
	return *marks;
}

/* Scans one step, and adds it to the path. */
static inline bool
scan_step(struct scanner *s, const char *marks)
{
	struct path *path = s->path;
	struct step step = {.mark = (char)(is_digit(*s->at) ? '\0' : *s->at)};

	/* Callers must come before inlined callees. */
	if (path->steps.len && !path->steps.items[path->steps.len - 1].step.mark)
		marks = " ";
	if (scan_at_column_end(s) || !is_one_of(marks, is_digit(*s->at) ? ' ' : *s->at))
		return scan_expected(s, *marks == ' ' ? "'.' or a step such as 4:callee"
						      : "a step such as ^4:caller");
	s->at += step.mark != 0;
	if (!scan_place(s, &step.place) ||
	    !(scan_char(s, ':') || scan_expected(s, "':' and a name")))
		return false;

	const bool is_reference = is_at_reference(s);

	if (!(is_reference ? scan_reference(s, &step.name)
			   : scan_spelled_name(s, true, &step.name)))
		return false;
	if (!s->defined) {
		path_add(path, step);
	} else {
		step.name = is_reference ? step.name : name_pool_add(s->defined->pool, step.name);
		path_add_lasting(path, step);
	}
	return path->steps.len <= LIMIT_NESTING ||
	       fail(s->error, "a path is deeper than the limit of %" PRIu32 " frames",
		    LIMIT_NESTING);
}

/* Passes over the steps that the last key had too, since those have been checked already. */
static bool
scan_same_steps(struct scanner *s)
{
	struct path *path = s->path;
	uint32_t count = 0;

	if (!s->defined) {
		s->at += path_keep_matching(path, span_between(s->at, s->end));
		return true;
	}
	if (*s->at == SAME_STEPS) {
		const char *end = scan_short_number_at(s->at + 1, &count);

		if (!end || count == 0 || count > path->steps.len)
			return scan_expected(s, "a number of steps that the last key had");
		s->at = end;
	}
	path_keep(path, count);
	s->referred_bytes += count ? path->steps.items[count - 1].name_bytes : 0;
	return true;
}

bool
scan_path(struct scanner *s, const char *marks)
{
	if (scan_alone(s, '.', &(struct span){0})) {
		path_keep(s->path, 0);
		return true;
	}

	bool ok = scan_same_steps(s);

	while (ok && (s->path->steps.len == 0 || scan_char(s, ',')))
		ok = scan_step(s, marks);
	return ok;
}
