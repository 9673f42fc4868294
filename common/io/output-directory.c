#include "io/output-directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/diag.h"
#include "base/map.h"
#include "base/sort.h"
#include "codec/checksum.h"
#include "io/file-status.h"
#include "io/output.h"
#include "io/replace.h"
#include "io/signals.h"
#include "io/source.h"

enum { DIGESTED_BYTES = 4096 };

/* A file that is written, but does not have its name yet. */
struct pending_file {
	struct span name; /* the part of path that is below the directory */
	char *path;
	struct tempfile temp;
	bool needs_sync; /* the file that it replaces may have been an input */
	uint64_t digest;
};

struct output_directory {
	struct buf path; /* ends in a slash */
	const char *list_name;
	bool holds_counts;
	mode_t file_mode;
	ARRAY(struct tempfile *) made_directories; /* the top and its parents, outermost first */

	pthread_mutex_t lock; /* guards what follows */
	struct claim claim;
	ARRAY(struct pending_file *) files;
	struct arena arena;
	ARRAY(char *) removed; /* the paths of the last job's files that have gone */
};

/* What to do on the way to a file. */
enum way {
	WAY_TO_TOP, /* make directories, and follow links, since the user chose this path */
	WAY_TO_NEW, /* make directories */
	WAY_TO_OLD, /* only look */
};

static bool
ensure_directory(struct output_directory *directory, const char *path, enum way way,
		 struct error *error)
{
	struct stat status;

	if ((way == WAY_TO_TOP ? stat : lstat)(path, &status) != 0) {
		const bool is_made = way != WAY_TO_OLD && mkdir(path, 0777) == 0;

		if (is_made && way == WAY_TO_TOP) {
			struct tempfile *made = arena_array(&directory->arena, 1, sizeof *made);

			tempfile_adopt(made, xstrdup(path));
			*ARRAY_PUSH(directory->made_directories) = made;
		}
		if (is_made)
			return true;
		if (errno != EEXIST || (way == WAY_TO_TOP ? stat : lstat)(path, &status) != 0)
			return fail_errno(error, path);
	}
	if (S_ISLNK(status.st_mode))
		return fail(error, "%s: will not write through a symbolic link", path);
	return S_ISDIR(status.st_mode) || fail(error, "%s: %s", path, strerror(ENOTDIR));
}

/* Ensures each directory of a path that ends at a slash. Below the top, the top is not checked. */
static bool
ensure_directories(struct output_directory *directory, char *path, enum way way,
		   struct error *error)
{
	char *slash = path + (way == WAY_TO_TOP ? 0 : directory->path.len);
	bool ok = true;

	while (ok && (slash = strchr(slash + 1, '/'))) {
		*slash = '\0';
		ok = ensure_directory(directory, path, way, error);
		*slash = '/';
	}
	return ok;
}

static char *
path_of(struct output_directory *directory, struct span name)
{
	const struct span top = buf_view(&directory->path);
	char *path = arena_array(&directory->arena, top.len + name.len + 1, 1);

	memcpy(path, top.ptr, top.len);
	memcpy(path + top.len, name.ptr, name.len);
	path[top.len + name.len] = '\0';
	return path;
}

struct output_directory *
output_directory_start(const char *path, const char *type, bool holds_counts, struct error *error)
{
	if (!*path) {
		error_set(error, "the name of the output directory is empty");
		return NULL;
	}

	struct output_directory *directory = xcalloc(1, sizeof *directory);
	char *list_name = xformat(WRITTEN_LIST_PREFIX "%s", type);

	directory->list_name = arena_string(&directory->arena, span_of(list_name));
	free(list_name);
	directory->holds_counts = holds_counts;
	directory->file_mode = new_file_mode();
	pthread_mutex_init(&directory->lock, NULL);
	signal_survive(SIGXFSZ); /* a file size limit then fails the write */
	buf_puts(&directory->path, path);
	if (!span_ends(span_of(path), SPAN("/")))
		buf_putc(&directory->path, '/');
	buf_string(&directory->path);
	if (ensure_directories(directory, directory->path.data, WAY_TO_TOP, error) &&
	    (claim_take(&directory->claim, span_of(path), span_of(directory->list_name), path) ||
	     fail_errno(error, path)))
		return directory;
	output_directory_finish(directory, error);
	return NULL;
}

static bool
stays_below(struct span name)
{
	if (!name.len || name.ptr[0] == '/' || memchr(name.ptr, '\0', name.len))
		return false;
	while (name.len)
		if (span_is(span_cut(&name, '/'), ".."))
			return false;
	return true;
}

/* Returns the descriptor of a new temporary file, or -1. */
static int
create_pending(struct output_directory *directory, struct span name, struct pending_file **made,
	       struct error *error)
{
	struct pending_file *file = *made = arena_array(&directory->arena, 1, sizeof *file);
	char *path = path_of(directory, name);

	*file = (struct pending_file){{path + directory->path.len, name.len}, .path = path};
	*ARRAY_PUSH(directory->files) = file;

	const int fd = claim_create_file(&directory->claim, &file->temp);

	if (fd < 0)
		error_set_errno(error, path);
	return fd;
}

/* Returns 0 or an errno. It finds now what would fail the rename, before any file is replaced. */
static int
set_mode(const struct output_directory *directory, struct pending_file *file, int fd)
{
	struct stat old;
	const bool exists = lstat(file->path, &old) == 0;

	if (exists ? S_ISDIR(old.st_mode) : errno != ENOENT)
		return exists ? EISDIR : errno;
	file->needs_sync =
	    exists && directory->holds_counts && may_have_been_read(file->path, &old);
	if (exists && S_ISREG(old.st_mode))
		inherit_mode(fd, &old);
	else
		fchmod(fd, directory->file_mode);
	return 0;
}

/* The size and the first bytes are enough to tell a page or a .gcda file from an edited one. */
static uint64_t
digest_of(uint64_t size, struct span head)
{
	return size << 32 |
	       checksum_adler32((struct span){head.ptr, MIN(head.len, DIGESTED_BYTES)});
}

bool
output_directory_write(struct output_directory *directory, struct span name, struct span bytes,
		       struct error *error)
{
	struct pending_file *file;

	if (!stays_below(name))
		return fail(error, "will not write '%.*s', which is not a path below %s",
			    SPAN_BRIEF(name), directory->path.data);
	pthread_mutex_lock(&directory->lock);

	const int fd = create_pending(directory, name, &file, error);

	pthread_mutex_unlock(&directory->lock);
	if (fd < 0)
		return false;

	file->digest = digest_of(bytes.len, bytes);

	int problem = set_mode(directory, file, fd);

	if (!problem)
		problem = write_whole(fd, bytes);
	if (!problem && file->needs_sync && fsync(fd) != 0 && errno != EINVAL)
		problem = errno;
	if (close(fd) != 0 && errno != EINTR && !problem)
		problem = errno;
	return !problem || fail(error, "%s: %s", file->path, strerror(problem));
}

/* The list has a digest and a name for each file, and then a NUL, the one byte that no name has. */
static bool
write_list(struct output_directory *directory, struct error *error)
{
	const size_t count = directory->files.len;
	void **files = arena_copy(&directory->arena, directory->files.items, count * sizeof *files);
	struct buf list = {0};

	sort_by_text(files, count);
	for (size_t i = 0; i < count; i++) {
		const struct pending_file *file = files[i];

		buf_printf(&list, "%" PRIx64 " %s%c", file->digest, file->name.ptr, '\0');
	}
	output_directory_write(directory, span_of(directory->list_name), buf_view(&list), error);
	buf_free(&list);
	return !failed(error);
}

/* Whether a listed file is still as the last job left it. */
static bool
is_unchanged(struct output_directory *directory, char *path, uint64_t digest)
{
	char head[DIGESTED_BYTES];
	struct stat status;

	return ensure_directories(directory, path, WAY_TO_OLD, &(struct error){0}) &&
	       lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       digest_of((uint64_t)status.st_size, file_head(path, head, sizeof head)) == digest;
}

/* Removes the last job's files that this one has not written. */
static void
remove_old_files(struct output_directory *directory, struct error *error)
{
	struct source list = {0};
	struct map written = {0};

	for (size_t i = 0; i < directory->files.len; i++)
		map_put_text(&written, directory->files.items[i]);
	if (source_open(&list, path_of(directory, span_of(directory->list_name)),
			&(struct error){0}))
		source_slurp(&list, error);
	for (struct span rest = list.bytes; rest.len && !failed(error);) {
		struct span name = span_cut(&rest, '\0');
		uint64_t digest;
		const bool has_digest = parse_hex(span_cut(&name, ' '), &digest);
		char *path = path_of(directory, name);

		if (!has_digest || !stays_below(name) || map_get_text(&written, name) ||
		    !is_unchanged(directory, path, digest))
			continue;
		if (unlink(path) != 0)
			error_set_errno(error, path);
		*ARRAY_PUSH(directory->removed) = path;
	}
	source_free(&list);
	map_free(&written);
}

static void
remove_emptied_directories(struct output_directory *directory)
{
	for (size_t i = 0; i < directory->removed.len; i++) {
		char *path = directory->removed.items[i];

		for (char *slash; (slash = strrchr(path + directory->path.len, '/'));) {
			*slash = '\0';
			rmdir(path);
		}
	}
}

/* The list is the newest file, so it goes first, and names every file even if we are killed. */
static void
rename_files(struct output_directory *directory, struct error *error)
{
	const size_t total = directory->files.len;

	for (size_t done = 0; done < total && !failed(error); done++) {
		struct pending_file *file = directory->files.items[total - 1 - done];

		if (!replace_file(&file->temp, file->path, file->path, error) && done > 1)
			error_prefix(error, "%s is now partly new: %zu of %zu files were replaced",
				     directory->path.data, done - 1, total - 1);
	}
}

bool
output_directory_finish(struct output_directory *directory, struct error *error)
{
	if (!directory)
		return !failed(error);

	/* An interrupt waits until the tree is whole. */
	const sigset_t before = signals_block();

	for (size_t i = 0; i < directory->files.len && !failed(error); i++)
		ensure_directories(directory, directory->files.items[i]->path, WAY_TO_NEW, error);
	if (!failed(error) && write_list(directory, error)) {
		remove_old_files(directory, error);
		rename_files(directory, error);
		remove_emptied_directories(directory);
		if (directory->removed.len && directory->holds_counts)
			inform("%s: %zu files that only the last job wrote are removed",
			       directory->path.data, directory->removed.len);
	}
	while (directory->files.len)
		tempfile_remove(&directory->files.items[--directory->files.len]->temp);
	claim_release(&directory->claim);
	while (directory->made_directories.len)
		(failed(error) ? tempfile_remove : tempfile_keep)(
		    directory->made_directories.items[--directory->made_directories.len]);
	signals_restore(&before);
	pthread_mutex_destroy(&directory->lock);
	free(directory->files.items);
	free(directory->removed.items);
	free(directory->made_directories.items);
	arena_free(&directory->arena);
	buf_free(&directory->path);
	free(directory);
	return !failed(error);
}
