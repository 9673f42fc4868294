/* The slower paths of scanning: lists, unusual numbers, and names that must be respelled. */
#include "stream/scan.h"

#include <inttypes.h>

#include "base/bounds.h"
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
	struct scanner ahead = *s;

	while (!scan_at_column_end(&ahead) && *ahead.at != ',' && *ahead.at != stop)
		ahead.at++;
	return span_between(s->at, ahead.at);
}

bool
scan_unusual_count(struct scanner *s, uint64_t *count)
{
	struct span text = peek_item(s, ':');

	if (!parse_rounded(text, count))
		return scan_expected(s, *s->at == '-' ? "a count that is not negative" : "a count");
	s->at += text.len;

	uint64_t exact;

	s->saturated |= *count == UINT64_MAX && !parse_decimal(text, &exact);
	return true;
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

/* In a list, a comma ends the name. The result points into the line if the spelling was right. */
static ALWAYS_INLINE bool
scan_name(struct scanner *s, bool in_list, struct span *name)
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

static bool
is_one_of(const char *marks, int wanted)
{
	while (*marks && *marks != wanted)
		marks++;
	return *marks;
}

/*
 * Scans one step of a path. *steps lists the marks that are allowed, and is narrowed after an
 * unmarked step, because callers must come before inlined callees.
 */
static bool
scan_step(struct scanner *s, const char **steps, struct respelling *r)
{
	bool is_marked = !is_digit(*s->at);
	char text[PLACE_MAX];
	uint64_t place;

	if (scan_at_column_end(s) || !is_one_of(*steps, is_marked ? *s->at : ' '))
		return scan_expected(s, **steps == ' ' ? "'.' or a step such as 4:callee"
						       : "a step such as ^4:caller");
	if (is_marked)
		s->at++;
	else
		*steps = " ";

	const char *start = s->at;

	if (!scan_place(s, &place))
		return false;
	if (*start == '0' || place_minor(place) ||
	    (s->at[-1] == '0' && memchr(start, '.', (size_t)(s->at - start))))
		respell(r, span_between(start, s->at),
			span_between(text, print_place(text, place)));
	return scan_char(s, ':') ? scan_listed_name(s, r) : scan_expected(s, "':' and a name");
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

/* Passes over the steps that the last path had too, since those have been checked already. */
static size_t
skip_known_steps(struct scanner *s, const char **steps)
{
	struct path_memo *memo = s->last_path;
	const size_t known = path_memo_match(memo, span_between(s->at, s->end));

	path_memo_keep(memo, known);
	if (known && is_digit(s->at[known > 1 ? memo->ends.items[known - 2] + 1 : 0]))
		*steps = " ";
	s->at += memo->text.len;
	return known;
}

static bool
scan_path(struct scanner *s, const char *steps, struct span *text)
{
	const char *start = s->at;
	struct respelling r = {.copied = start};
	bool ok = true;

	for (size_t depth = skip_known_steps(s, &steps); ok && (depth == 0 || *s->at == ',');) {
		const char *step = s->at;

		s->at += depth > 0;
		ok = scan_step(s, &steps, &r);
		if (++depth > LIMIT_NESTING)
			ok = fail(s->error, "a path is deeper than the limit of %" PRIu32 " frames",
				  LIMIT_NESTING);
		if (ok && !r.text.len)
			path_memo_push(s->last_path, span_between(step, s->at));
	}
	*text = finish_list(s, start, &r);
	return ok;
}

static bool
scan_hex(struct scanner *s, struct span *text)
{
	struct scanner ahead = *s;
	struct span written = scan_word(&ahead);
	char *lower = arena_alloc(s->arena, written.len);
	bool ok = written.len && written.len % 2 == 0;

	for (size_t i = 0; i < written.len; i++) {
		ok = ok && hex_digit(written.ptr[i]) < 16;
		lower[i] = (char)(written.ptr[i] | 0x20);
	}
	if (!ok)
		return scan_expected(s, "pairs of hexadecimal digits");
	*s = ahead;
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

	if (!end)
		return scan_expected(s, "a line number of up to 9 digits");
	*text = span_between(s->at, end);
	s->at = end;
	return true;
}

bool
scan_text(struct scanner *s, enum text_form form, const char *steps, struct span *text)
{
	switch (form) {
	case TEXT_NAME:
		return scan_name(s, false, text);
	case TEXT_NAMES:
		return scan_alone(s, '-', text) || scan_list(s, scan_listed_name, text);
	case TEXT_PATH:
		return scan_alone(s, '.', text) || scan_path(s, steps, text);
	case TEXT_HASHES:
		return scan_list(s, scan_listed_hash, text);
	case TEXT_HEX:
		return scan_hex(s, text);
	case TEXT_LINE:
		return scan_line_number(s, text);
	case TEXT_NONE:
		return scan_alone(s, '.', text) || scan_expected(s, "'.'");
	case TEXT_WORD:
	case TEXT_HASH: /* these three are not kept as text, so callers scan them by other means */
	case TEXT_SIZE:
	case TEXT_TYPE:
		break;
	}
	return scan_free_word(s, text);
}
