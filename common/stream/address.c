#include "stream/address.h"

char *
print_offset(char *to, uint64_t offset)
{
	unsigned digits = 1;

	while (digits < 16 && offset >> 4 * digits)
		digits++;
	while (digits--)
		*to++ = "0123456789abcdef"[offset >> 4 * digits & 15];
	return to;
}

void
buf_offset(struct buf *out, uint64_t offset)
{
	buf_commit(out, print_offset(buf_reserve(out, 16), offset));
}

/* The stream's parser has checked the digits. */
static uint64_t
offset_of(struct span digits)
{
	uint64_t offset = 0;

	return parse_hex(digits, &offset) ? offset : 0;
}

struct offset_pair
address_offsets(const struct record *record)
{
	struct span rest = record->key;
	const uint64_t from = offset_of(span_cut(&rest, '-'));

	return (struct offset_pair){from, rest.len ? offset_of(rest) : from};
}

struct stack_frame
stack_start(const struct record *record)
{
	return (struct stack_frame){.module = record->name,
				    .build_id = record_text(record, TAG_BUILD_ID),
				    .callers = record->key};
}

bool
stack_next(struct stack_frame *frame)
{
	if (!frame->callers.len)
		return false;

	struct span item = span_cut(&frame->callers, ',');
	const size_t plus = span_find_last(item, '+');

	if (plus != SPAN_ABSENT) {
		frame->module = (struct span){item.ptr, plus};
		frame->build_id = span_after(item, plus + 1);
		item = span_cut(&frame->build_id, '@');
	}
	frame->offset = offset_of(item);
	return true;
}
