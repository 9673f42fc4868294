/* Searches, trims and splits spans. */
#include "base/span.h"

size_t
span_find(struct span span, struct span wanted)
{
	if (wanted.len == 0)
		return 0;
	for (size_t at = 0; wanted.len <= span.len - at; at++) {
		const char *first = memchr(span.ptr + at, wanted.ptr[0], span.len - at);

		if (!first)
			break;
		at = (size_t)(first - span.ptr);
		if (span_starts(span_after(span, at), wanted))
			return at;
	}
	return SPAN_ABSENT;
}

size_t
span_find_last(struct span span, char wanted)
{
	const uint64_t ones = UINT64_C(0x0101010101010101), pattern = ones * (unsigned char)wanted;
	size_t at = span.len;

	/* Skip eight bytes at a time while none of them is the wanted one. */
	for (uint64_t word; at >= 8; at -= 8) {
		memcpy(&word, span.ptr + at - 8, 8);
		word ^= pattern;
		if ((word - ones) & ~word & ones << 7)
			break;
	}
	while (at-- > 0)
		if (span.ptr[at] == wanted)
			return at;
	return SPAN_ABSENT;
}

bool
span_is_ignoring_case(struct span span, const char *lower_case)
{
	if (span.len != strlen(lower_case))
		return false;
	for (size_t i = 0; i < span.len; i++) {
		char c = span.ptr[i];

		if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != lower_case[i])
			return false;
	}
	return true;
}

struct span
span_trim_end(struct span span)
{
	while (span.len && is_blank(span.ptr[span.len - 1]))
		span.len--;
	return span;
}

static struct span
trim_start(struct span span)
{
	while (span.len && is_blank(span.ptr[0]))
		span = span_after(span, 1);
	return span;
}

struct span
span_trim(struct span span)
{
	return trim_start(span_trim_end(span));
}

struct span
span_cut_word(struct span *rest)
{
	struct span from = trim_start(*rest), word = {from.ptr, 0};

	while (word.len < from.len && !is_blank(from.ptr[word.len]))
		word.len++;
	*rest = trim_start(span_after(from, word.len));
	return word;
}
