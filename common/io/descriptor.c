#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { LARGEST_WRITE = 1 << 30 };

int
write_whole(int fd, struct span bytes)
{
	while (bytes.len) {
		const ssize_t written = write(fd, bytes.ptr, MIN(bytes.len, LARGEST_WRITE));

		if (written >= 0)
			bytes = span_after(bytes, (size_t)written);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return errno;
	}
	return 0;
}

void
widen_pipe(int fd)
{
#ifdef HAVE_F_SETPIPE_SZ
	fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
	(void)fd;
#endif
}
