#include "io/tempfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "io/signals.h"

/* The newest comes first. A signal handler walks this list, so no mutex can guard it. */
static struct tempfile *live_files;
static atomic_flag is_list_held = ATOMIC_FLAG_INIT;

/* Keeps other threads and all signal handlers away from the list. */
static sigset_t
hold_list(void)
{
	const sigset_t before = signals_block();

	while (atomic_flag_test_and_set(&is_list_held))
		continue;
	return before;
}

static void
release_list(const sigset_t *before)
{
	atomic_flag_clear(&is_list_held);
	signals_restore(before);
}

void
tempfile_remove_all(void)
{
	/* The list is never released, so that no other thread makes a file before the end. */
	hold_list();
	for (const struct tempfile *file = live_files; file; file = file->next)
		if (unlink(file->path) != 0)
			rmdir(file->path);
}

static void
remember(struct tempfile *file, char *path)
{
	static bool is_cleanup_installed;

	if (!is_cleanup_installed) {
		atexit(tempfile_remove_all);
		on_fatal_signal(tempfile_remove_all);
		is_cleanup_installed = true;
	}
	file->path = path;
	file->next = live_files;
	live_files = file;
}

static void
forget(struct tempfile *file)
{
	struct tempfile **link = &live_files;

	while (*link != file)
		link = &(*link)->next;
	*link = file->next;
	free(file->path);
	file->path = NULL;
}

/* Finishes the creation of a file while the list is held. It takes over the path. */
static int
remember_if_open(struct tempfile *file, char *path, int fd, const sigset_t *before)
{
	const int problem = errno;

	if (fd >= 0)
		remember(file, path);
	else
		free(path);
	release_list(before);
	errno = problem;
	return fd;
}

int
tempfile_create(struct tempfile *file, struct span directory)
{
	char *path = xformat("%.*s/" TEMPFILE_PREFIX "XXXXXX", (int)directory.len, directory.ptr);
	const sigset_t before = hold_list();
	const int fd = mkstemp(path);

	if (fd >= 0)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	return remember_if_open(file, path, fd, &before);
}

int
tempfile_create_named(struct tempfile *file, char *path)
{
	const sigset_t before = hold_list();
	const int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	return remember_if_open(file, path, fd, &before);
}

void
tempfile_adopt(struct tempfile *file, char *path)
{
	const sigset_t before = hold_list();

	remember(file, path);
	release_list(&before);
}

void
tempfile_keep(struct tempfile *file)
{
	const sigset_t before = hold_list();

	forget(file);
	release_list(&before);
}

bool
tempfile_rename(struct tempfile *file, const char *path)
{
	const sigset_t before = hold_list();
	const bool renamed = rename(file->path, path) == 0;

	if (renamed)
		forget(file);
	release_list(&before);
	return renamed;
}

void
tempfile_remove(struct tempfile *file)
{
	if (!file->path)
		return;

	const sigset_t before = hold_list();

	remove(file->path);
	forget(file);
	release_list(&before);
}

const char *
temp_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory && *directory ? directory : "/tmp";
}

int
tempfile_anonymous(struct error *error)
{
	struct tempfile file = {0};
	int fd = tempfile_create(&file, span_of(temp_directory()));

	if (fd < 0)
		error_set(error, "%s: cannot create a temporary file: %s", temp_directory(),
			  strerror(errno));
	tempfile_remove(&file);
	return fd;
}
