/* Splits the key of a frame into steps, and builds one from steps. */
#include "stream/path.h"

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

uint32_t
path_depth(struct span key)
{
	uint32_t commas = 0;

	for (size_t i = 0; i < key.len; i++)
		commas += key.ptr[i] == ',';
	return commas + (key.len > 1);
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
	if (path->len)
		buf_putc(path, ',');
	if (step.mark)
		buf_putc(path, step.mark);
	buf_place(path, step.place);
	buf_putc(path, ':');
	buf_put(path, step.name);
}
