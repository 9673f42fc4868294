/* Writes the marks that open and close a stream, and makes an output into a sink. */
#include "stream/writer.h"

#include "stream/marks.h"

void
write_open_mark(struct output *out)
{
	write_line(out, SPAN(MARK_OPEN));
	output_flush(out);
}

void
write_close_mark(struct output *out)
{
	write_line(out, SPAN(MARK_CLOSE));
}

static void
emit_to_output(void *out, struct record *record)
{
	write_record(out, record);
}

struct sink
output_sink(struct output *out)
{
	return (struct sink){emit_to_output, out};
}
