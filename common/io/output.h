/*
 * Buffered output. A named file is written under a temporary name, and replaces the old file only
 * when it is complete. Append to buf with the buf_ functions, and call output_drain now and then. A
 * failed write is remembered, and output_commit reports it. On a terminal, control bytes are
 * written as \xNN, so any name is safe to print. A zeroed output that is never opened keeps
 * everything in buf.
 */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/buf.h"
#include "io/claim.h"
#include "io/descriptor.h"

struct output {
	struct buf buf;
	const char *name; /* for messages; NULL unless open */
	int fd;
	uint64_t sent; /* bytes that have left buf */
	int write_errno;
	bool is_terminal, replaces_file;
	char *target; /* what temp will become; NULL when writing in place */
	struct tempfile temp;
	struct claim claim;

	/* Set these before opening. */
	bool takes_turns; /* to wait for any other job that writes the file */
	bool skips_sync;  /* if the old file is no input, even though it has been read */
};

enum { OUTPUT_CHUNK = 256 << 10 };

/* Whether a path stands for standard output, as NULL and "-" do. */
bool output_is_standard(const char *path);

/* Devices and FIFOs are written in place. */
bool output_open(struct output *out, const char *path, struct error *error);

/* Writes in place to a descriptor that stays the caller's. */
bool output_open_fd(struct output *out, int fd, const char *name, struct error *error);

void output_flush(struct output *out);

static inline void
output_drain(struct output *out)
{
	if (out->buf.len >= OUTPUT_CHUNK)
		output_flush(out);
}

/* Appends a large block without copying it. */
void output_write(struct output *out, struct span bytes);

/* Whether bytes can be changed after they have been flushed. */
static inline bool
output_can_patch(const struct output *out)
{
	return out->target != NULL;
}

/* Overwrites bytes that are either all in buf, or all flushed. */
void output_patch(struct output *out, uint64_t offset, struct span bytes);

/* Whether a write has failed, so that a long loop can stop early. */
static inline bool
output_failed(const struct output *out)
{
	return out->write_errno != 0;
}

static inline bool
output_is_terminal(const struct output *out)
{
	return out->is_terminal;
}

/* The styles of text, numbered as a terminal numbers them. */
enum colour {
	COLOUR_NONE,
	COLOUR_BOLD,
	COLOUR_RED = 31,
	COLOUR_GREEN,
	COLOUR_YELLOW,
	COLOUR_MAGENTA = 35,
	COLOUR_CYAN,
	COLOUR_ON_RED = 41,
	COLOUR_ON_CYAN = 46,
};

/* False if the user has turned colours off, with NO_COLOR or with TERM=dumb. */
bool colour_is_wanted(void);

/* Selects a terminal's graphic rendition, such as 1 for bold; 0 is the ordinary one. */
void output_set_style(struct output *out, unsigned style);

/* Both of these close and free the output. Only a commit replaces a named file. */
bool output_commit(struct output *out, struct error *error);
void output_discard(struct output *out);

#endif
