#include "patch-names.h"

#include "coverage/source-path.h"

static bool
is_octal(struct span text)
{
	return text.len && text.ptr[0] >= '0' && text.ptr[0] <= '7';
}

/* Takes what follows a backslash, which must not be empty. */
static char
cut_escape(struct span *text)
{
	static const char letters[] = "abfnrtv", bytes[] = "\a\b\f\n\r\t\v";
	const char first = text->ptr[0];
	const char *letter = memchr(letters, first, sizeof letters - 1);
	unsigned value = 0;

	if (!is_octal(*text)) {
		*text = span_after(*text, 1);
		return (char)(letter ? bytes[letter - letters] : first);
	}
	for (int digits = 0; digits < 3 && is_octal(*text); digits++) {
		value = value * 8 + (unsigned)(text->ptr[0] - '0');
		*text = span_after(*text, 1);
	}
	return (char)value;
}

static void
cut_quoted(struct span *text, struct buf *name)
{
	while (text->len && !span_skip(text, SPAN("\""))) {
		const char c = text->ptr[0];

		*text = span_after(*text, 1);
		buf_putc(name, (char)(c == '\\' && text->len ? cut_escape(text) : c));
	}
}

/* When tabs have become spaces, two of them or more stand between the name and its date. */
static struct span
without_date(struct span name)
{
	const size_t gap = span_find(name, SPAN("  "));

	if (gap == SPAN_ABSENT)
		return name;

	const struct span rest = span_trim(span_after(name, gap));

	return rest.len && is_digit(rest.ptr[0]) && memchr(rest.ptr, ':', rest.len)
		   ? (struct span){name.ptr, gap}
		   : name;
}

struct span
patch_cut_name(struct span *line, struct arena *arena)
{
	struct buf written = {0}, clean = {0};

	if (span_skip(line, SPAN("\"")))
		cut_quoted(line, &written);
	else
		buf_put(&written, without_date(span_cut(line, '\t')));
	if (!span_is(buf_view(&written), "/dev/null"))
		source_path_resolve(&clean, SPAN(""), buf_view(&written));

	const struct span name = arena_span(arena, buf_view(&clean));

	buf_free(&written);
	buf_free(&clean);
	return name;
}

static struct span
shared_end(struct span a, struct span b, struct arena *arena)
{
	struct buf whole = {0};
	size_t same = 0;

	while (same < MIN(a.len, b.len) && a.ptr[a.len - 1 - same] == b.ptr[b.len - 1 - same])
		same++;
	if (!same || source_path_common_tail(a, b).len < same)
		return span_after(b, b.len - same);
	/* One name is all of the path, so it has an empty prefix. */
	buf_putc(&whole, '/');
	buf_put(&whole, span_after(b, b.len - same));
	b = arena_span(arena, buf_view(&whole));
	buf_free(&whole);
	return b;
}

/* Git does not quote a name for its spaces, so the first few are each tried as the divide. */
struct span
patch_git_shared_end(struct span names, struct arena *arena)
{
	enum { MOST_SPACES = 64 };
	struct span best = {0};
	unsigned spaces = 0;

	for (size_t i = 0; i < names.len && spaces < MOST_SPACES; i++) {
		if (names.ptr[i] != ' ')
			continue;

		struct span before = {names.ptr, i}, after = span_after(names, i + 1);
		const struct span tail = shared_end(patch_cut_name(&before, arena),
						    patch_cut_name(&after, arena), arena);

		if (tail.len > best.len)
			best = tail;
		spaces++;
	}
	return best;
}
