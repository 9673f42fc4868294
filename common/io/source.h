/*
 * An input file or pipe, seen through a window of bytes. Gzip and UTF-16 are decoded, and a byte
 * order mark is skipped. Files are read, not mapped: reading into a reused buffer is as fast, and a
 * file that shrinks then gives an error instead of a signal. Errors do not name the file; the
 * caller adds that.
 */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include <sys/stat.h>

#include "base/buf.h"
#include "base/error.h"

enum { SNIFF_BYTES = 16 << 10 };

/* Starts zeroed. It may be opened again after source_close, and keeps its buffer. */
struct source {
	const char *name;  /* for messages */
	struct span bytes; /* read, and not yet consumed; a fill may move them */
	uint64_t offset;   /* of bytes in the input */
	bool at_end;	   /* nothing follows bytes */
	bool can_reopen;   /* a regular file with a name */

	int fd;
	bool is_open;
	uint64_t bytes_read; /* from the file itself, before any decoding */
	struct stat status;
	struct buf store;
};

/* "-" is standard input. Afterwards the window holds SNIFF_BYTES, or all there is. */
bool source_open(struct source *source, const char *path, struct error *error);

/* Reads a pipe, or a temporary file from its start, and takes over the descriptor. */
bool source_open_fd(struct source *source, int fd, const char *name, struct error *error);

/* Then reads its first bytes and decodes it, as source_open would. */
bool source_decode(struct source *source, size_t head_bytes, struct error *error);

/*
 * Reads until the window holds wanted bytes or the input ends. Memory is allocated only for bytes
 * that exist, so wanted may be any size.
 */
bool source_fill(struct source *source, uint64_t wanted, struct error *error);

static inline bool
source_slurp(struct source *source, struct error *error)
{
	return source_fill(source, UINT64_MAX, error);
}

static inline void
source_consume(struct source *source, size_t n)
{
	source->bytes = span_after(source->bytes, n);
	source->offset += n;
}

/*
 * Consumes a line, and gives it without its newline and trailing blanks. It is valid until the
 * next call, and a blank, a newline or NUL follows it. False at the end of the input, and on an
 * error.
 */
bool source_line(struct source *source, struct span *line, struct error *error);

/* The same for text in memory: returns the first line and leaves the others. */
static inline struct span
text_cut_line(struct span *text)
{
	return span_trim_end(span_cut(text, '\n'));
}

/*
 * Fails if a file was written between two calls of stat. That is the likely cause of any earlier
 * error, so it replaces that error.
 */
bool check_unchanged(const struct stat *then, const struct stat *now, struct error *error);

void source_close(struct source *source);
void source_free(struct source *source);

/* Reads the first bytes of a file as they are stored. Empty if that fails. */
struct span file_head(const char *path, char *room, size_t size);

/* How messages name an input path. */
const char *input_name(const char *path);

/*
 * Calls take for each line of a list file that is neither blank nor a comment, with blanks
 * trimmed, until it fails. Errors name the file and the line.
 */
bool read_list(const char *path, bool (*take)(void *context, struct span line, struct error *error),
	       void *context, struct error *error);

/* A function to call when a list comes through a pipe and no further line has arrived yet. */
struct list_pause {
	void (*call)(void *context);
	void *context;
};

/* The same as read_list, for a list whose writer may wait for its lines to take effect. */
bool read_live_list(const char *path,
		    bool (*take)(void *context, struct span line, struct error *error),
		    void *context, struct list_pause pause, struct error *error);

#endif
