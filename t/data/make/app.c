#include <stdlib.h>

volatile int sink;

__attribute__((noinline)) void
work(void)
{
	sink++;
}

__attribute__((noinline)) void
never(void)
{
	sink--;
}

int
main(int argc, char *argv[])
{
	if (argc != 2) {
		never();
		return 1;
	}
	for (int i = atoi(argv[1]); i > 0; i--)
		work();
	return 0;
}
