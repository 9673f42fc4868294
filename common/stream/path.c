/* Splits the key of a frame into steps, and builds one from steps. */
#include "stream/path.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

bool
parse_place(struct span text, uint64_t *place)
{
	size_t len = text.len;
	struct span first = span_cut(&text, '.');
	uint64_t major, minor = 0;

	if (!parse_decimal(first, &major) || (first.len < len && !parse_decimal(text, &minor)) ||
	    (major | minor) > UINT32_MAX)
		return false;
	*place = place_of((uint32_t)major, (uint32_t)minor);
	return true;
}

static uint32_t
take_number(const char **at)
{
	uint32_t number = 0;

	for (; is_digit(**at); ++*at)
		number = number * 10 + (uint32_t)(**at - '0');
	return number;
}

static struct step
parse_step(struct span text)
{
	const char mark = (char)(is_digit(text.ptr[0]) ? '\0' : text.ptr[0]);
	const char *at = text.ptr + (mark != 0);
	const uint32_t major = take_number(&at);

	at += *at == '.';

	const uint32_t minor = take_number(&at);

	return (struct step){mark, place_of(major, minor),
			     span_between(at + 1, text.ptr + text.len)};
}

bool
path_next(struct span *key, struct step *step)
{
	if (key->len <= 1)
		return false;
	*step = parse_step(span_cut(key, ','));
	return true;
}

bool
path_pop(struct span *key, struct step *step)
{
	if (key->len <= 1)
		return false;

	size_t comma = span_find_last(*key, ',');

	*step = parse_step(comma == SPAN_ABSENT ? *key : span_after(*key, comma + 1));
	*key = comma == SPAN_ABSENT ? SPAN(".") : (struct span){key->ptr, comma};
	return true;
}

void
path_push(struct buf *path, struct step step)
{
	char *to = buf_reserve(path, step.name.len + PLACE_MAX + 3);

	if (path->len)
		*to++ = ',';
	if (step.mark)
		*to++ = step.mark;
	to = print_place(to, step.place);
	*to++ = ':';
	buf_commit(path, (char *)memcpy(to, step.name.ptr, step.name.len) + step.name.len);
}

/* Returns how many bytes at the start of a and b are equal, up to len. */
static size_t
common_prefix(const char *a, const char *b, size_t len)
{
	size_t at = 0;

#ifdef __SSE2__
	for (; len - at >= 64; at += 64) {
		const __m128i *x = (const void *)(a + at), *y = (const void *)(b + at);
		__m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128(x), _mm_loadu_si128(y));

		for (size_t i = 1; i < 4; i++)
			equal = _mm_and_si128(
			    equal, _mm_cmpeq_epi8(_mm_loadu_si128(x + i), _mm_loadu_si128(y + i)));
		if (_mm_movemask_epi8(equal) != 0xffff)
			break;
	}
#endif
	for (; len - at >= 8; at += 8) {
		const uint64_t difference = load_le64(a + at) ^ load_le64(b + at);

		if (difference)
			return at + lowest_bit(difference) / 8;
	}
	while (at < len && a[at] == b[at])
		at++;
	return at;
}

size_t
path_keep_matching(struct path *path, struct span text)
{
	const size_t equal =
	    common_prefix(text.ptr, path->text.data, MIN(text.len, path->text.len));
	const bool ends_step =
	    equal == text.len || text.ptr[equal] == ',' || is_blank(text.ptr[equal]);
	size_t count = path->spelled;

	while (count && path->steps.items[count - 1].end >= equal + ends_step)
		count--;
	path_keep(path, count);
	return path->text.len;
}

struct span
path_spell(struct path *path)
{
	for (; path->spelled < path->steps.len; path->spelled++) {
		struct path_step *next = &path->steps.items[path->spelled];

		path_push(&path->text, next->step);
		next->end = path->text.len;
	}
	return path_key(&path->text);
}

void
path_add(struct path *path, struct step step)
{
	path_add_lasting(path, step);
	path_spell(path);
	path->steps.items[path->steps.len - 1].step.name.ptr = NULL;
}

void
path_follow(struct path *path, struct span key)
{
	key = span_after(key, path_keep_matching(path, key));
	span_skip(&key, SPAN(","));
	for (struct step step; path_next(&key, &step);)
		path_add(path, step);
}

void
path_free(struct path *path)
{
	buf_free(&path->text);
	free(path->steps.items);
	*path = (struct path){0};
}
