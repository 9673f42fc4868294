#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "io/file-status.h"
#include "io/replace.h"
#include "io/signals.h"

enum { MOST_LINKS = 40, LONGEST_LINK = 4096 };

static bool
attach(struct output *out, int fd, const char *name, struct error *error)
{
	if (fd < 0)
		return fail_errno(error, name);
	signal_survive(SIGXFSZ); /* a file size limit then fails the write */
	widen_pipe(fd);
	out->fd = fd;
	out->name = name;
	out->is_terminal = isatty(fd);
	return true;
}

bool
output_open_fd(struct output *out, int fd, const char *name, struct error *error)
{
	return attach(out, fcntl(fd, F_DUPFD_CLOEXEC, 3), name, error);
}

static struct span
directory_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? span_between(path, slash) : SPAN(".");
}

/* Returns the path that symbolic links lead to. That file need not exist yet. */
static char *
follow_links(const char *path)
{
	char *current = xstrdup(path);

	for (int depth = 0; depth < MOST_LINKS; depth++) {
		char link[LONGEST_LINK];
		ssize_t len = readlink(current, link, sizeof link);

		if (len <= 0)
			break;

		struct span directory = directory_of(current);
		char *next = link[0] == '/' ? xformat("%.*s", (int)len, link)
					    : xformat("%.*s/%.*s", (int)directory.len,
						      directory.ptr, (int)len, link);

		free(current);
		current = next;
	}
	return current;
}

/*
 * Whether a path stands for an open descriptor. Such a file is written in place, because after a
 * rename the descriptor would still refer to the old one.
 */
static bool
names_descriptor(struct span path)
{
	return span_is(path, "/dev/stderr") || span_starts(path, SPAN("/dev/fd/")) ||
	       span_starts(path, SPAN("/proc/self/fd/"));
}

static bool
open_temporary(struct output *out, const char *path, struct error *error)
{
	const char *slash = strrchr(out->target, '/');
	char *beside =
	    xformat("%.*s/.", (int)directory_of(out->target).len, directory_of(out->target).ptr);
	/* A container may mount the file by itself in a directory that we may not write. */
	const bool is_apart = out->replaces_file && access(beside, W_OK) != 0;
	const struct span directory =
	    is_apart ? span_of(temp_directory()) : directory_of(out->target);
	const struct span name = span_of(slash && !is_apart ? slash + 1 : out->target);

	free(beside);
	if (claim_take(&out->claim, directory, name, out->takes_turns ? path : NULL))
		return attach(out, claim_create_file(&out->claim, &out->temp), path, error);
	return attach(out, out->takes_turns ? -1 : tempfile_create(&out->temp, directory), path,
		      error);
}

bool
output_is_standard(const char *path)
{
	return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool
output_open(struct output *out, const char *path, struct error *error)
{
	struct stat status;

	if (output_is_standard(path))
		return output_open_fd(out, STDOUT_FILENO, "standard output", error);

	bool exists = stat(path, &status) == 0;

	if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
		return fail_errno(error, path);
	if (exists && !S_ISREG(status.st_mode))
		return attach(out, open(path, O_WRONLY | O_CLOEXEC), path, error);
	if (names_descriptor(span_of(path)))
		return attach(out, open(path, O_WRONLY | O_APPEND | O_CLOEXEC), path, error);
	out->target = follow_links(path);
	out->replaces_file = exists;
	return open_temporary(out, path, error);
}

/* A closed pipe ends a filter quietly, even if its parent left SIGPIPE ignored. */
static void
end_by_sigpipe(void)
{
	if (signal(SIGPIPE, SIG_DFL) == SIG_IGN)
		raise(SIGPIPE);
}

/*
 * Some file systems send a file to the disk when it replaces another, and the rename then waits.
 * Starting as the file grows lets the disk work while we do.
 */
static void
start_writeback(const struct output *out, size_t just_sent)
{
#ifdef HAVE_SYNC_FILE_RANGE
	enum { STEP = 2 << 20 };

	if (out->replaces_file && (out->sent - just_sent) / STEP != out->sent / STEP)
		sync_file_range(out->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
	(void)out;
	(void)just_sent;
#endif
}

static void
write_all(struct output *out, struct span bytes)
{
	out->sent += bytes.len;
	if (!output_failed(out))
		out->write_errno = write_whole(out->fd, bytes);
	if (out->write_errno == EPIPE)
		end_by_sigpipe();
	start_writeback(out, bytes.len);
}

static void
write_escaped(struct output *out, struct span text)
{
	struct buf safe = {0};

	while (text.len) {
		const size_t len =
		    *text.ptr == '\t' || *text.ptr == '\n' ? 1 : utf8_printable_length(text);

		if (len)
			buf_put(&safe, (struct span){text.ptr, len});
		else
			buf_printf(&safe, "\\x%02x", *span_bytes(text));
		text = span_after(text, MAX(len, 1));
	}
	write_all(out, buf_view(&safe));
	buf_free(&safe);
}

void
output_flush(struct output *out)
{
	if (!out->name)
		return;
	(out->is_terminal ? write_escaped : write_all)(out, buf_view(&out->buf));
	out->buf.len = 0;
}

void
output_write(struct output *out, struct span bytes)
{
	if (!out->name || out->is_terminal || bytes.len < OUTPUT_CHUNK) {
		buf_put(&out->buf, bytes);
		output_drain(out);
		return;
	}
	output_flush(out);
	write_all(out, bytes);
}

void
output_patch(struct output *out, uint64_t offset, struct span bytes)
{
	if (offset >= out->sent) {
		memcpy(out->buf.data + (offset - out->sent), bytes.ptr, bytes.len);
		return;
	}
	while (bytes.len && !output_failed(out)) {
		const ssize_t written = pwrite(out->fd, bytes.ptr, bytes.len, (off_t)offset);

		if (written < 0 && errno != EINTR)
			out->write_errno = errno;
		bytes = span_after(bytes, (size_t)MAX(written, 0));
		offset += (size_t)MAX(written, 0);
	}
}

bool
colour_is_wanted(void)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void
output_set_style(struct output *out, unsigned style)
{
	output_flush(out);
	buf_printf(&out->buf, style ? "\033[%um" : "\033[m", style);
	write_all(out, buf_view(&out->buf));
	out->buf.len = 0;
}

/*
 * The old file may have been an input, of this stage or of an earlier one, and so be the only other
 * copy of the counts. The new one must therefore be on the disk before it takes that place.
 */
static void
prepare_to_replace(struct output *out)
{
	struct stat old;

	if (stat(out->target, &old) != 0) {
		fchmod(out->fd, new_file_mode());
		return;
	}
	inherit_mode(out->fd, &old);
	if ((out->takes_turns || (!out->skips_sync && may_have_been_read(out->target, &old))) &&
	    fsync(out->fd) != 0 && errno != EINVAL)
		out->write_errno = errno;
}

bool
output_commit(struct output *out, struct error *error)
{
	output_flush(out);
	if (out->target && !output_failed(out))
		prepare_to_replace(out);
	if (close(out->fd) != 0 && errno != EINTR && !output_failed(out))
		out->write_errno = errno;

	const bool ok =
	    output_failed(out)
		? fail(error, "%s: %s", out->name, strerror(out->write_errno))
		: !out->target || replace_file(&out->temp, out->target, out->name, error);

	out->name = NULL;
	output_discard(out);
	return ok;
}

void
output_discard(struct output *out)
{
	if (out->name)
		close(out->fd);
	tempfile_remove(&out->temp);
	claim_release(&out->claim);
	free(out->target);
	buf_free(&out->buf);
	*out = (struct output){0};
}
