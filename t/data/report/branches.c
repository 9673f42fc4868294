#include <stdlib.h>

int odd(int n)
{
	return n;
}

int even(int n)
{
	return -n;
}

int pick(int n)
{
	if (n & 1)
		n = odd(n);
	else
		n = even(n);
	return n;
}

int main(int argc, char *argv[])
{
	while (--argc)
		pick(atoi(argv[argc]));
	return 0;
}
