#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "base/diag.h"
#include "base/utf8.h"
#include "codec/inflate.h"
#include "io/progress.h"
#include "io/utf16.h"

#define UTF8_BOM SPAN("\xef\xbb\xbf")

enum {
	READ_AHEAD = 384 << 10, /* stays in the second-level cache until it is parsed */
	LARGEST_READ = 1 << 30,
};

const char *
input_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool
system_failure(struct error *error)
{
	return fail_elsewhere(error, "%s", strerror(errno));
}

/* Makes room for more bytes after the window, by moving it or by enlarging the store. */
static void
make_room(struct source *source, size_t more)
{
	struct buf *store = &source->store;
	char *old = store->data;
	size_t kept = source->bytes.len;

	if (old && more < store->cap - store->len && kept > more)
		return;
	if (!old || more >= store->cap - kept) {
		store->cap = (size_t)MIN(saturating_add(kept + 1, MAX(more, kept)), SIZE_MAX);
		store->data = xmalloc(store->cap);
	}
	if (kept && source->bytes.ptr != store->data)
		memmove(store->data, source->bytes.ptr, kept);
	if (old != store->data)
		free(old);
	store->len = kept;
	source->bytes = buf_view(store);
}

bool
check_unchanged(const struct stat *then, const struct stat *now, struct error *error)
{
	if (now->st_size == then->st_size && now->st_mtim.tv_sec == then->st_mtim.tv_sec &&
	    now->st_mtim.tv_nsec == then->st_mtim.tv_nsec)
		return true;
	error_clear(error);
	return fail_elsewhere(error, "the file changed while it was being read");
}

/* Checks that the file is unchanged. This follows every read, so two versions are never mixed. */
static bool
check_source(const struct source *source, struct error *error)
{
	struct stat now;

	if (!S_ISREG(source->status.st_mode))
		return true;
	return fstat(source->fd, &now) == 0 ? check_unchanged(&source->status, &now, error)
					    : system_failure(error);
}

static bool
read_once(struct source *source, size_t size, struct error *error)
{
	make_room(source, size);

	ssize_t got = read(source->fd, source->store.data + source->store.len, size);

	if (got < 0 && errno == EAGAIN)
		poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
	else if (got < 0 && errno != EINTR)
		return system_failure(error);
	if (got < 0)
		return true;
	source->store.len += (size_t)got;
	source->bytes.len += (size_t)got;
	source->bytes_read += (size_t)got;
	progress_count_bytes((size_t)got);
	source->at_end = got == 0 || (source->can_reopen && (size_t)got < size &&
				      source->bytes_read == (uint64_t)source->status.st_size);
	return check_source(source, error);
}

bool
source_fill(struct source *source, uint64_t wanted, struct error *error)
{
	while (source->bytes.len < wanted && !source->at_end) {
		/*
		 * A damaged header may ask for any size, so allocate only what the file's size
		 * backs.
		 */
		uint64_t backed =
		    S_ISREG(source->status.st_mode)
			? saturating_sub((uint64_t)source->status.st_size, source->bytes_read)
			: 0;
		uint64_t size = MIN(saturating_add(wanted - source->bytes.len, READ_AHEAD / 2),
				    MIN(backed + 1, LARGEST_READ));

		if (!read_once(source, (size_t)MAX(size, READ_AHEAD), error))
			return false;
	}
	return true;
}

static void
replace_contents(struct source *source, struct buf contents)
{
	buf_free(&source->store);
	source->store = contents;
	buf_reserve(&source->store, 1);
	source->bytes = buf_view(&source->store);
}

static bool
undo_compression(struct source *source, struct error *error)
{
	const struct {
		struct span magic;
		const char *tool;
	} others[] = {{SPAN("\x28\xb5\x2f\xfd"), "zstd"},
		      {SPAN("\3757zXZ\0"), "xz"},
		      {SPAN("BZh91AY&SY"), "bzip2"},
		      {SPAN("\x04\x22\x4d\x18"), "lz4"}};
	struct buf plain = {0};

	for (size_t i = 0; i < COUNT_OF(others); i++) {
		if (span_starts(source->bytes, others[i].magic))
			return fail_elsewhere(error, "compressed with %s; use: %s -dc FILE | %s",
					      others[i].tool, others[i].tool, diag_program());
	}
	if (!span_starts(source->bytes, SPAN("\x1f\x8b")))
		return true;

	bool ok = source_slurp(source, error) && gzip_inflate(&plain, source->bytes, error);

	replace_contents(source, plain);
	return ok;
}

static bool
undo_encoding(struct source *source, struct error *error)
{
	bool big_endian = span_starts(source->bytes, SPAN("\xfe\xff"));

	if (big_endian || span_starts(source->bytes, SPAN("\xff\xfe"))) {
		struct buf utf8 = {0};
		bool ok = source_slurp(source, error) &&
			  (utf16_to_utf8(&utf8, source->bytes, big_endian) ||
			   fail(error, "starts as UTF-16 text, but is not well formed"));

		replace_contents(source, utf8);
		if (!ok)
			return false;
	}
	if (span_starts(source->bytes, UTF8_BOM))
		source_consume(source, UTF8_BOM.len);
	return true;
}

/*
 * Refuses text whose lines end in CR alone. It would be read as one line, and as an empty input if
 * that line starts with a comment.
 */
static bool
check_line_ends(const struct source *source, struct error *error)
{
	const struct span head = span_trim_end(source->bytes);

	return !utf8_length(head) || memchr(head.ptr, '\n', head.len) ||
	       memchr(head.ptr, '\0', head.len) || !memchr(head.ptr, '\r', head.len) ||
	       fail(error, "expected lines that end in LF or CRLF, found CR alone");
}

static bool
attach(struct source *source, int fd, const char *name, struct error *error)
{
	*source =
	    (struct source){.name = name, .fd = fd, .is_open = fd >= 0, .store = source->store};
	source->store.len = 0;
	source->bytes = buf_view(&source->store);
	return (fd >= 0 && fstat(fd, &source->status) == 0) || system_failure(error);
}

bool
source_decode(struct source *source, size_t head_bytes, struct error *error)
{
	return source_fill(source, head_bytes, error) && undo_compression(source, error) &&
	       undo_encoding(source, error) && check_line_ends(source, error);
}

static bool
open_and_decode(struct source *source, const char *path, size_t head_bytes, struct error *error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd;

	do
		fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
			      : open(path, O_RDONLY | O_CLOEXEC);
	while (fd < 0 && errno == EINTR);
	if (!attach(source, fd, input_name(path), error))
		return false;
	source->can_reopen = !is_stdin && S_ISREG(source->status.st_mode);
	return source_decode(source, head_bytes, error);
}

bool
source_open(struct source *source, const char *path, struct error *error)
{
	return open_and_decode(source, path, SNIFF_BYTES, error);
}

bool
source_open_fd(struct source *source, int fd, const char *name, struct error *error)
{
	return attach(source, fd, name, error) &&
	       (lseek(fd, 0, SEEK_SET) == 0 || errno == ESPIPE || system_failure(error));
}

struct span
file_head(const char *path, char *room, size_t size)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const ssize_t got = fd < 0 ? -1 : read(fd, room, size);

	if (fd >= 0)
		close(fd);
	return (struct span){room, got < 0 ? 0 : (size_t)got};
}

bool
source_line(struct source *source, struct span *line, struct error *error)
{
	size_t searched = 0;

	for (;;) {
		struct span bytes = source->bytes;
		const char *newline = memchr(bytes.ptr + searched, '\n', bytes.len - searched);

		if (newline || source->at_end) {
			if (!newline && bytes.len)
				source->store.data[source->store.len] = '\0';
			*line = newline ? span_between(bytes.ptr, newline) : bytes;
			source_consume(source, line->len + (newline != NULL));
			*line = span_trim_end(*line);
			return bytes.len > 0;
		}
		if (bytes.len > LIMIT_LINE_BYTES)
			return fail(error, "a line is longer than the limit of %" PRIu32 " bytes",
				    LIMIT_LINE_BYTES);
		searched = bytes.len;
		if (!source_fill(source, bytes.len + 1, error))
			return false;
	}
}

void
source_close(struct source *source)
{
	if (source->is_open)
		close(source->fd);
	source->is_open = false;
}

void
source_free(struct source *source)
{
	source_close(source);
	buf_free(&source->store);
}

bool
read_list(const char *path, bool (*take)(void *context, struct span line, struct error *error),
	  void *context, struct error *error)
{
	return read_live_list(path, take, context, (struct list_pause){0}, error);
}

static void
pause_if_idle(const struct source *source, struct list_pause pause)
{
	if (pause.call && !S_ISREG(source->status.st_mode) && !source->at_end &&
	    !memchr(source->bytes.ptr, '\n', source->bytes.len))
		pause.call(pause.context);
}

bool
read_live_list(const char *path, bool (*take)(void *context, struct span line, struct error *error),
	       void *context, struct list_pause pause, struct error *error)
{
	enum { SHORTEST_LINE = 2 }; /* which is enough to tell gzip and UTF-16 */
	struct source source = {0};
	struct span line;
	uint64_t number = 0;
	bool ok = open_and_decode(&source, path, SHORTEST_LINE, error);

	while (ok && source_line(&source, &line, error)) {
		number++;
		/* cat leaves the byte order mark of a later file in the middle. */
		span_skip(&line, UTF8_BOM);
		line = span_trim(line);
		if (memchr(line.ptr, '\0', line.len))
			error_set(error, "expected text, found a NUL byte");
		if (failed(error) ||
		    (line.len && line.ptr[0] != '#' && !take(context, line, error)))
			ok = fail_at(error, "line %" PRIu64, number);
		else
			pause_if_idle(&source, pause);
	}
	source_free(&source);
	if (failed(error))
		error_in_file(error, input_name(path));
	return !failed(error);
}
