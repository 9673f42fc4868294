#include "io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "io/descriptor.h"
#include "io/signals.h"

mode_t
new_file_mode(void)
{
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

void
inherit_mode(int fd, const struct stat *old)
{
	const bool same_owner = fchown(fd, old->st_uid, old->st_gid) == 0;

	fchmod(fd, old->st_mode & (same_owner ? 07777U : 0777U));
}

/*
 * Returns 0 or an errno. The old file is first cut to one byte, so that a copy which stops leaves
 * neither a mixture nor an empty file, both of which could pass for a profile.
 */
static int
copy_file(const char *from_path, int to)
{
	const int from = open(from_path, O_RDONLY | O_CLOEXEC);
	int problem = from < 0 || ftruncate(to, 1) != 0 ? errno : 0;
	char bytes[1 << 16];
	off_t size = 0;

	for (ssize_t got; !problem && (got = read(from, bytes, sizeof bytes)); size += got)
		problem = got < 0 ? errno : write_whole(to, (struct span){bytes, (size_t)got});
	if (!problem && (ftruncate(to, size) != 0 || fsync(to) != 0))
		problem = errno;
	if (from >= 0)
		close(from);
	return problem;
}

/* Until the copy is done the new file is the only whole one, so it gets a name that lasts. */
static bool
copy_in_place(struct tempfile *temp, const char *path, const char *shown, struct error *error)
{
	const int to = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);

	if (to < 0)
		return fail_errno(error, shown);

	const sigset_t before = signals_block();
	char *whole = xformat("%s-whole", temp->path);
	const bool is_kept = tempfile_rename(temp, whole);
	const int problem = is_kept ? copy_file(whole, to) : errno;

	if (!problem)
		unlink(whole);
	else if (is_kept)
		error_set(error, "%s: %s; it is cut short, and the whole of it is in %s", shown,
			  strerror(problem), whole);
	else
		error_set_errno(error, shown);
	signals_restore(&before);
	close(to);
	free(whole);
	return !problem;
}

bool
replace_file(struct tempfile *temp, const char *path, const char *shown, struct error *error)
{
	if (tempfile_rename(temp, path))
		return true;
	return errno == EBUSY || errno == EXDEV || errno == EROFS || errno == EACCES
		   ? copy_in_place(temp, path, shown, error)
		   : fail_errno(error, shown);
}
