/* Escaping and unescaping of names, and the MD5s by which LLVM's formats know them. */
#include "stream/name.h"

#include <inttypes.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/bounds.h"
#include "base/utf8.h"
#include "codec/md5.h"

static bool
is_plain(char c)
{
	return (unsigned char)c > ' ' && (unsigned char)c < 0x7f && c != '%' && c != ',';
}

/*
 * flag_block returns a bit for each byte of a block of text. The lowest bit that is set marks the
 * first byte that is not plain; higher bits may be wrong.
 */
#ifdef __SSE2__
enum { BLOCK = 16 };

static uint64_t
flag_block(const char *text)
{
	__m128i bytes = _mm_loadu_si128((const void *)text);
	/* Adding 1 makes DEL and all above it negative, or zero. */
	__m128i low = _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)), _mm_set1_epi8(' ' + 2));
	__m128i marks = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('%')),
				     _mm_cmpeq_epi8(bytes, _mm_set1_epi8(',')));

	return (unsigned)_mm_movemask_epi8(_mm_or_si128(low, marks));
}
#else
enum { BLOCK = 8 };

static uint64_t
flag_block(const char *text)
{
	/* A borrow or carry can spoil only the bytes after one that is rightly flagged. */
	const uint64_t ones = UINT64_C(0x0101010101010101), bytes = load_le64(text);
	uint64_t flags = (bytes | (bytes + ones) | (bytes - (' ' + 1) * ones) |
			  ((bytes ^ '%' * ones) - ones) | ((bytes ^ ',' * ones) - ones)) &
			 0x80 * ones;

	return flags * UINT64_C(0x0002040810204081) >> 56; /* gathers the top bits */
}
#endif

static unsigned
plain_in_block(const char *text)
{
	return lowest_bit(flag_block(text) | 1U << BLOCK);
}

size_t
name_plain_length(struct span text)
{
	size_t at = 0;

	if (text.len < BLOCK) {
		while (at < text.len && is_plain(text.ptr[at]))
			at++;
		return at;
	}
	for (; at + 4 * (size_t)BLOCK <= text.len; at += 4 * (size_t)BLOCK) {
		const uint64_t flags = flag_block(text.ptr + at) |
				       flag_block(text.ptr + at + BLOCK) << BLOCK |
				       flag_block(text.ptr + at + 2 * (size_t)BLOCK) << 2 * BLOCK |
				       flag_block(text.ptr + at + 3 * (size_t)BLOCK) << 3 * BLOCK;

		if (flags)
			return at + lowest_bit(flags);
	}
	for (; at < text.len - BLOCK; at += BLOCK) {
		unsigned plain = plain_in_block(text.ptr + at);

		if (plain < BLOCK)
			return at + plain;
	}
	return text.len - BLOCK + plain_in_block(text.ptr + text.len - BLOCK);
}

static bool
spells_itself(struct span raw)
{
	return raw.len && raw.ptr[0] != '#' && raw.ptr[0] != '-' &&
	       name_plain_length(raw) == raw.len;
}

/* How many bytes at the start of rest go unescaped. A leading BOM would be taken for the file's. */
static size_t
literal_length(struct span rest, bool is_start)
{
	if (is_start &&
	    (rest.ptr[0] == '#' || rest.ptr[0] == '-' || span_starts(rest, SPAN("\xef\xbb\xbf"))))
		return 0;
	return (unsigned char)rest.ptr[0] >= 0x80 ? utf8_length(rest) : name_plain_length(rest);
}

void
name_encode(struct buf *out, struct span raw)
{
	if (raw.len == 0)
		buf_putc(out, '%');
	for (struct span rest = raw; rest.len;) {
		size_t literal = literal_length(rest, rest.len == raw.len);

		if (literal)
			buf_put(out, (struct span){rest.ptr, literal});
		else
			buf_printf(out, "%%%02X", span_bytes(rest)[0]);
		rest = span_after(rest, MAX(literal, 1));
	}
}

struct span
name_spell(struct arena *arena, struct span raw)
{
	struct buf spelled = {0};

	if (spells_itself(raw))
		return raw;
	name_encode(&spelled, raw);

	struct span name = arena_span(arena, buf_view(&spelled));

	buf_free(&spelled);
	return name;
}

static bool
check_length(struct span raw, struct error *error)
{
	return raw.len <= LIMIT_NAME_BYTES ||
	       fail(error, "expected a name of at most %" PRIu32 " bytes, found one of %zu",
		    LIMIT_NAME_BYTES, raw.len);
}

bool
name_import(struct arena *arena, struct span raw, struct span *name, struct error *error)
{
	if (!check_length(raw, error))
		return false;
	*name = name_spell(arena, raw);
	return true;
}

/* Fails on a % that two hexadecimal digits do not follow. */
static bool
unescape(struct buf *out, struct span name)
{
	if (span_is(name, "%"))
		return true;
	for (;;) {
		size_t len = name.len;
		struct span literal = span_cut(&name, '%');

		buf_put(out, literal);
		if (literal.len == len)
			return true;
		if (name.len < 2 || hex_digit(name.ptr[0]) > 15 || hex_digit(name.ptr[1]) > 15)
			return false;
		buf_unhex(out, (struct span){name.ptr, 2});
		name = span_after(name, 2);
	}
}

static uint64_t
hashed_id(struct span name)
{
	uint64_t id = 0;

	parse_hex(span_after(name, 2), &id);
	return id;
}

static bool
has_escape(struct span name)
{
	return name.len && memchr(name.ptr, '%', name.len);
}

void
name_decode(struct buf *out, struct span name)
{
	if (!has_escape(name))
		buf_put(out, name);
	else if (name_is_hashed(name))
		buf_decimal(out, hashed_id(name));
	else
		unescape(out, name);
}

struct span
name_raw(struct buf *scratch, struct span name)
{
	if (!has_escape(name))
		return name;
	scratch->len = 0;
	name_decode(scratch, name);
	return buf_view(scratch);
}

bool
name_canonical(struct arena *arena, struct span written, struct span *name, struct error *error)
{
	struct buf raw = {0};
	uint64_t id;

	if (name_is_hashed(written) && parse_hex(span_after(written, 2), &id)) {
		*name = name_of_id(arena, id);
		return true;
	}
	if (spells_itself(written)) {
		*name = written;
		return check_length(written, error);
	}

	bool ok = written.len && unescape(&raw, written)
		      ? name_import(arena, arena_span(arena, buf_view(&raw)), name, error)
		      : fail(error, "expected a name, with %%25 for a percent sign, found '%.*s'",
			     SPAN_BRIEF(written));

	buf_free(&raw);
	return ok;
}

struct span
name_of_id(struct arena *arena, uint64_t id)
{
	char *text = arena_alloc(arena, HASHED_NAME_BYTES);

	text[0] = '%';
	text[1] = 'h';
	print_hex16(text + 2, id);
	return (struct span){text, HASHED_NAME_BYTES};
}

uint64_t
name_id(struct span name)
{
	struct buf scratch = {0};
	const uint64_t id =
	    name_is_hashed(name) ? hashed_id(name) : md5_id(name_raw(&scratch, name));

	buf_free(&scratch);
	return id;
}

void
name_ids(const struct span *names, size_t count, uint64_t *ids)
{
	/* Work in batches, so that a name is still in the cache when it is checked for escapes. */
	enum { BATCH = 1024 };

	for (size_t start = 0; start < count; start += BATCH) {
		size_t end = MIN(start + BATCH, count);

		md5_ids(names + start, end - start, ids + start);
		for (size_t i = start; i < end; i++)
			if (has_escape(names[i]))
				ids[i] = name_id(names[i]);
	}
}

struct span
name_raw_copy(struct arena *arena, struct span name)
{
	struct buf scratch = {0};
	const struct span copy = arena_span(arena, name_raw(&scratch, name));

	buf_free(&scratch);
	return copy;
}
