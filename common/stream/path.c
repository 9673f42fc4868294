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

static struct step
parse_step(struct span text)
{
	struct step step = {0};

	if (!is_digit(text.ptr[0])) {
		step.mark = text.ptr[0];
		text = span_after(text, 1);
	}
	parse_place(span_cut(&text, ':'), &step.place);
	step.name = text;
	return step;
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
