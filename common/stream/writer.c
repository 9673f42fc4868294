/* Writes the marks that open and close a stream, and makes an output into a sink. */
#include "stream/writer.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/signals.h"
#include "stream/marks.h"

static char failure_line[64];

void
failure_line_prepare(const char *program)
{
	*failure_line = '\0';
	if (!program || isatty(STDOUT_FILENO))
		return;
	snprintf(failure_line, sizeof failure_line, "\n%s\tfailed\t%s\t1e99\t-\n", FAILURE_NAME,
		 program);
	diag_before_failing(failure_line_write);
	on_fatal_signal(failure_line_write);
}

void
failure_line_write(void)
{
	enum { PATIENCE_MS = 5000 };
	struct pollfd out = {.fd = STDOUT_FILENO, .events = POLLOUT};

	/*
	 * A reader that has stopped must not keep the process alive, nor one that has gone kill it.
	 */
	if (*failure_line && poll(&out, 1, PATIENCE_MS) > 0 && !(out.revents & (POLLERR | POLLHUP)))
		write_whole(STDOUT_FILENO, span_of(failure_line));
	*failure_line = '\0';
}

void
write_open_mark(struct output *out)
{
	write_line(out, SPAN(MARK_OPEN));
	output_flush(out);
}

void
write_abbreviated_mark(struct output *out)
{
	write_line(out, SPAN(MARK_OPEN_ABBREVIATED));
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
