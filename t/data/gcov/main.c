/* A program that makes GCC use every kind of counter. Its argument changes all of them. */
int atoi(const char *text);
unsigned work(unsigned seed, unsigned rounds);

static unsigned
helper(unsigned n)
{
	return n * 40 + 300;
}

int
main(int argc, char *argv[])
{
	const unsigned seed = argc > 1 ? (unsigned)atoi(argv[1]) : 0;

	return work(seed, helper(seed)) == 1;
}
