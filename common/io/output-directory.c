#include "io/output-directory.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "io/output.h"
#include "io/signals.h"
#include "io/tempfile.h"

/* A file that is written, but does not have its name yet. */
struct pending_file {
	struct tempfile temp;
	char *path;
};

struct output_directory {
	struct buf path; /* ends in a slash */
	mode_t file_mode;
	pthread_mutex_t lock; /* guards the two lists, and the list that tempfile.c keeps */
	ARRAY(struct pending_file *) files;
	ARRAY(char *) made_directories; /* each after its parent */
};

/* The user chose the top directory, so only on the way there may a link be followed. */
static bool
ensure_directory(struct output_directory *directory, const char *path, bool follow_link,
		 struct error *error)
{
	struct stat status;

	if ((follow_link ? stat : lstat)(path, &status) != 0) {
		if (mkdir(path, 0777) == 0)
			*ARRAY_PUSH(directory->made_directories) = xstrdup(path);
		else if (errno != EEXIST)
			return fail_errno(error, path);
		if ((follow_link ? stat : lstat)(path, &status) != 0)
			return fail_errno(error, path);
	}
	if (S_ISLNK(status.st_mode))
		return fail(error, "%s: will not write through a symbolic link", path);
	return S_ISDIR(status.st_mode) || fail(error, "%s: %s", path, strerror(ENOTDIR));
}

/* Ensures each directory of a path that ends at a slash after the first start bytes. */
static bool
ensure_directories(struct output_directory *directory, char *path, size_t start, bool follow_links,
		   struct error *error)
{
	bool ok = true;

	for (char *slash = path + start; ok && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		ok = ensure_directory(directory, path, follow_links, error);
		*slash = '/';
	}
	return ok;
}

struct output_directory *
output_directory_open(const char *path, struct error *error)
{
	if (!*path) {
		error_set(error, "the name of the output directory is empty");
		return NULL;
	}

	struct output_directory *directory = xcalloc(1, sizeof *directory);
	const mode_t mask = umask(0);

	umask(mask);
	directory->file_mode = 0666 & ~mask;
	pthread_mutex_init(&directory->lock, NULL);
	signal_survive(SIGXFSZ); /* a file size limit then fails the write */
	buf_puts(&directory->path, path);
	if (!span_ends(span_of(path), SPAN("/")))
		buf_putc(&directory->path, '/');
	buf_string(&directory->path);
	if (ensure_directories(directory, directory->path.data, 0, true, error))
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

/* Returns the descriptor of a new temporary file beside file->path, or -1. */
static int
create_pending(struct output_directory *directory, struct pending_file *file, struct error *error)
{
	struct stat status;

	if (!ensure_directories(directory, file->path, directory->path.len, false, error))
		return -1;

	const bool exists = lstat(file->path, &status) == 0;

	/* The rename would fail, and by then other files would have been replaced. */
	if (exists ? S_ISDIR(status.st_mode) : errno != ENOENT) {
		error_set(error, "%s: %s", file->path, strerror(exists ? EISDIR : errno));
		return -1;
	}

	const int fd =
	    tempfile_create(&file->temp, span_between(file->path, strrchr(file->path, '/')));

	if (fd < 0)
		error_set_errno(error, file->path);
	return fd;
}

bool
output_directory_write(struct output_directory *directory, struct span name, struct span bytes,
		       struct error *error)
{
	if (!stays_below(name))
		return fail(error, "will not write '%.*s', which is not a path below %s",
			    SPAN_BRIEF(name), directory->path.data);

	struct pending_file *file = xcalloc(1, sizeof *file);

	file->path = xformat("%s%.*s", directory->path.data, (int)name.len, name.ptr);
	pthread_mutex_lock(&directory->lock);
	*ARRAY_PUSH(directory->files) = file;

	const int fd = create_pending(directory, file, error);

	pthread_mutex_unlock(&directory->lock);
	if (fd < 0)
		return false;
	fchmod(fd, directory->file_mode);

	int problem = write_whole(fd, bytes);

	if (close(fd) != 0 && errno != EINTR && !problem)
		problem = errno;
	return !problem || fail(error, "%s: %s", file->path, strerror(problem));
}

/* Goes from the newest file to the oldest, which is the order that tempfile.c finds quickly. */
static void
rename_files(struct output_directory *directory, struct error *error)
{
	const size_t total = directory->files.len;
	sigset_t all, old;

	/* An interrupt waits until the tree is whole. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	for (size_t done = 0; done < total && !failed(error); done++) {
		struct pending_file *file = directory->files.items[total - 1 - done];

		if (tempfile_rename(&file->temp, file->path))
			continue;
		if (done)
			error_set(error,
				  "%s: %s; %s is now partly new: %zu of %zu files were replaced",
				  file->path, strerror(errno), directory->path.data, done, total);
		error_set_errno(error, file->path);
	}
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

bool
output_directory_finish(struct output_directory *directory, struct error *error)
{
	if (!directory)
		return !failed(error);
	rename_files(directory, error);
	while (directory->files.len) {
		struct pending_file *file = directory->files.items[--directory->files.len];

		tempfile_remove(&file->temp);
		free(file->path);
		free(file);
	}
	while (directory->made_directories.len) {
		char *path = directory->made_directories.items[--directory->made_directories.len];

		if (failed(error))
			rmdir(path);
		free(path);
	}
	pthread_mutex_destroy(&directory->lock);
	free(directory->files.items);
	free(directory->made_directories.items);
	buf_free(&directory->path);
	free(directory);
	return !failed(error);
}
