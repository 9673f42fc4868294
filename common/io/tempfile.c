#include "io/tempfile.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"

/* Changed only while signals are blocked. */
static struct tempfile *live_files;

void
tempfile_remove_all(void)
{
	for (const struct tempfile *file = live_files; file; file = file->next)
		unlink(file->path);
}

static void
remove_and_die(int signal_number)
{
	tempfile_remove_all();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void
install_cleanup(void)
{
	static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM, SIGTERM,
				    SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGBUS,	 SIGSEGV,
				    SIGILL,  SIGFPE,  SIGSYS,  SIGTRAP, SIGPROF, SIGVTALRM};
	static bool installed;

	if (installed)
		return;
	installed = true;
	atexit(tempfile_remove_all);
	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		struct sigaction action = {.sa_handler = remove_and_die}, old;

		sigfillset(&action.sa_mask);
		/* A signal that is ignored, as under nohup, or handled stays so. */
		if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(fatal[i], &action, NULL);
	}
}

static sigset_t
block_signals(void)
{
	sigset_t all, old;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	return old;
}

static void
restore_signals(const sigset_t *old)
{
	int saved = errno;

	pthread_sigmask(SIG_SETMASK, old, NULL);
	errno = saved;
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

int
tempfile_create(struct tempfile *file, struct span directory)
{
	char *path = xformat("%.*s/" TEMPFILE_PREFIX "XXXXXX", (int)directory.len, directory.ptr);
	sigset_t old = block_signals();

	install_cleanup();

	int fd = mkstemp(path), problem = errno;

	if (fd >= 0) {
		fcntl(fd, F_SETFD, FD_CLOEXEC);
		*file = (struct tempfile){path, live_files};
		live_files = file;
	} else {
		free(path);
	}
	restore_signals(&old);
	errno = problem;
	return fd;
}

bool
tempfile_rename(struct tempfile *file, const char *path)
{
	sigset_t old = block_signals();
	bool renamed = rename(file->path, path) == 0;

	if (renamed)
		forget(file);
	restore_signals(&old);
	return renamed;
}

void
tempfile_remove(struct tempfile *file)
{
	if (!file->path)
		return;

	sigset_t old = block_signals();

	unlink(file->path);
	forget(file);
	restore_signals(&old);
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
