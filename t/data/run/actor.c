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

/* Waits up to a minute for the file "go", and tells the test if it never came. */
static void
await_go(void)
{
	for (int tries = 0; access("go", F_OK) != 0; tries++) {
		if (tries == 6000) {
			dprintf(creat("never-true", 0666), "go exists\n");
			_exit(1);
		}
		usleep(10000);
	}
}

/* Opens a file now, and after "go" locks it and writes a profile there, as the runtime would. */
static void
write_late(const char *path, const char *profile)
{
	static char bytes[1 << 16];
	const int fd = open(path, O_RDWR);
	const ssize_t size = read(open(profile, O_RDONLY), bytes, sizeof bytes);

	close(creat("ready", 0666));
	await_go();
	fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
	lseek(fd, 0, SEEK_END);
	write(fd, bytes, size);
	close(fd);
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
		else if (strcmp(argv[i], "late") == 0)
			write_late(getenv("OPENED"), "late.profraw");
		else if (strcmp(argv[i], "nap") == 0)
			usleep(200000);
		else if (strcmp(argv[i], "ready") == 0)
			fclose(fopen("ready", "w"));
		else if (strcmp(argv[i], "await") == 0)
			await_go();
		for (int n = atoi(argv[i]); n > 0; n--)
			work();
	}
	return 0;
}
