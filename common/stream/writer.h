/* Writes a stream to an output, between the marks that tell a reader that it is whole. */
#ifndef STREAM_WRITER_H
#define STREAM_WRITER_H

#include "io/output.h"
#include "stream/path.h"
#include "stream/print.h"

/* Sends the opening mark at once, so that it is out even if the writer then dies. */
void write_open_mark(struct output *out);

/* Takes the place of write_open_mark if frames will be abbreviated. */
void write_abbreviated_mark(struct output *out);

/*
 * Writes the closing mark, which tells readers that the stream is whole. Call it only when nothing
 * but the write itself can still fail.
 */
void write_close_mark(struct output *out);

/*
 * From now on, if the process fails by die, misuse or a signal, it writes the failure line to
 * standard output, unless that is a terminal. A NULL program cancels that.
 */
void failure_line_prepare(const char *program);

/* Writes the line at once, if it has been prepared. Safe in a signal handler. */
void failure_line_write(void);

static inline void
write_record(struct output *out, const struct record *record)
{
	record_print(&out->buf, record);
	output_drain(out);
}

/* Passes a line through as it was read. */
static inline void
write_line(struct output *out, struct span line)
{
	buf_put(&out->buf, line);
	buf_putc(&out->buf, '\n');
	output_drain(out);
}

/*
 * Writes the frames of sample profiles, in full or in the abbreviated spelling of prof-stream(5).
 * Set out and abbreviates, and zero the rest.
 */
struct frame_output {
	struct output *out;
	bool abbreviates;
	uint32_t defined_names;
	struct buf key, references;
};

/*
 * Writes a record whose key is given as a path, and may change both. Every name in them must be
 * from a pool, which no other frame_output is given names from.
 */
void write_frame(struct frame_output *frames, struct record *record, struct path *path);
void frame_output_free(struct frame_output *frames);

/* Where records go, one at a time. They are valid only during the call, which may change them. */
struct sink {
	void (*emit)(void *context, struct record *record);
	void *context;
};

static inline void
sink_emit(struct sink sink, struct record *record)
{
	sink.emit(sink.context, record);
}

/* Returns a sink that writes each record to the output. */
struct sink output_sink(struct output *out);

#endif
