/* Does what its arguments say, in order. A number is that many calls of work. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

volatile int sink;

__attribute__((noinline)) void
work(void)
{
	sink++;
}

static void
go(int signal_number)
{
	unlink(getenv("LOCKED"));
	close(creat("go", 0666));
}

/* Looks like a process that is writing its profile, until it is woken. */
static void
lock(void)
{
	signal(SIGCONT, go);
	fcntl(creat(getenv("LOCKED"), 0666), F_SETLK, &(struct flock){.l_type = F_WRLCK});
}

int
main(int argc, char *argv[])
{
	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "kill") == 0)
			raise(SIGKILL);
		else if (strcmp(argv[i], "fork") == 0)
			fork();
		else if (strcmp(argv[i], "detach") == 0 && fork() > 0)
			return 0;
		else if (strcmp(argv[i], "close") == 0)
			for (int fd = 0; fd < 64; fd++)
				close(fd);
		else if (strcmp(argv[i], "lock") == 0)
			lock();
		else if (strcmp(argv[i], "nap") == 0)
			usleep(200000);
		else if (strcmp(argv[i], "ready") == 0)
			fclose(fopen("ready", "w"));
		else if (strcmp(argv[i], "await") == 0)
			for (int tries = 2000; tries && access("go", F_OK) != 0; tries--)
				usleep(10000);
		for (int n = atoi(argv[i]); n > 0; n--)
			work();
	}
	return 0;
}
