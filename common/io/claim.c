#include "io/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/diag.h"
#include "codec/md5.h"
#include "io/file-status.h"

static bool
lock(int fd, const char *shown, bool *has_waited)
{
	struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

	if (fcntl(fd, F_SETLK, &whole) == 0)
		return true;
	if (!shown || (errno != EAGAIN && errno != EACCES))
		return false;
	if (!*has_waited)
		inform("waiting for another job that writes %s", shown);
	*has_waited = true;
	while (fcntl(fd, F_SETLKW, &whole) != 0)
		if (errno != EINTR)
			return false;
	return true;
}

/* A holder removes the file as it leaves, so a lock counts only if the file still has its name. */
static int
open_locked(const char *path, const char *shown)
{
	for (bool has_waited = false;;) {
		const int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
		struct stat opened, named;

		if (fd < 0)
			return -1;

		const bool is_locked = lock(fd, shown, &has_waited) && fstat(fd, &opened) == 0;
		const int problem = errno;

		if (is_locked && stat(path, &named) == 0 && is_same_file(&opened, &named))
			return fd;
		close(fd);
		errno = problem;
		if (!is_locked)
			return -1;
	}
}

static char *
path_of_file(const struct claim *claim, size_t number)
{
	return xformat("%s-%zu", claim->lock.path, number);
}

/* The files come and go at the high end, so those of a killed job are numbered from 0 up. */
static void
remove_leftovers(const struct claim *claim)
{
	ARRAY(char *) paths = {0};
	struct stat status;

	do {
		char *path = path_of_file(claim, paths.len);

		*ARRAY_PUSH(paths) = path;
	} while (lstat(paths.items[paths.len - 1], &status) == 0);
	free(paths.items[--paths.len]);
	while (paths.len) {
		unlink(paths.items[--paths.len]);
		free(paths.items[paths.len]);
	}
	free(paths.items);
}

bool
claim_take(struct claim *claim, struct span directory, struct span name, const char *shown)
{
	char *path = xformat("%.*s/" TEMPFILE_PREFIX "%016" PRIx64, (int)directory.len,
			     directory.ptr, md5_id(name));

	claim->fd = open_locked(path, shown);
	if (claim->fd < 0) {
		const int problem = errno;

		free(path);
		errno = problem;
		return false;
	}
	tempfile_adopt(&claim->lock, path);
	remove_leftovers(claim);
	return true;
}

int
claim_create_file(struct claim *claim, struct tempfile *file)
{
	return tempfile_create_named(file, path_of_file(claim, claim->files++));
}

void
claim_release(struct claim *claim)
{
	if (!claim_is_held(claim))
		return;
	tempfile_remove(&claim->lock);
	close(claim->fd);
	*claim = (struct claim){0};
}
