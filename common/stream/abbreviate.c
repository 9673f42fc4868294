#include "stream/abbreviate.h"

#include "stream/writer.h"

void
abbreviator_define(struct abbreviator *abbreviator, struct pooled_name *name)
{
	struct output *out = abbreviator->out;

	name->abbreviation = ++abbreviator->count;
	buf_puts(&out->buf, NAME_DEFINITION);
	buf_decimal(&out->buf, name->abbreviation);
	buf_putc(&out->buf, '\t');
	write_line(out, name->text);
}
