/* Needs no library, so that the program and its recordings are small. */
static volatile unsigned sink;

static unsigned
twist(unsigned x)
{
	return x & 4 ? x * sink : x + 7;
}

__attribute__((noinline)) void
leaf(unsigned x)
{
	for (unsigned i = 0; i < (x & 7); i++)
		sink = twist(sink + i);
}

__attribute__((noinline)) void
rare(unsigned x)
{
	leaf(x + 3);
	sink = x;
}

__attribute__((noinline)) void
never(void)
{
	sink = 0;
}

void
_start(void)
{
	for (unsigned i = 0; i < 600; i++)
		if (i % 16)
			leaf(i);
		else
			rare(i);
	__asm__ volatile("syscall" : : "a"(60), "D"(0));
}
