/* Defines its functions in another order than it calls them. */
#define STEP(name) \
	__attribute__((noinline)) int name(int n) { return n * __LINE__; }

STEP(never)
STEP(third)
static STEP(second)
STEP(first)

int
main(int argc, char *argv[])
{
	int n = first(argc);

	n = second(n);
	n = third(n);
	return argc > 9 ? never(n) : !argv;
}
