/* Needs no library, so that it links for any machine. Tests name its lines. */
volatile int sink;

static inline __attribute__((always_inline)) int square(int n)
{
	return n * sink;
}

__attribute__((noinline)) int odd(int n)
{
	sink = n;
	return square(n) + 1;
}

__attribute__((noinline)) void never(void)
{
	sink = 0;
}

__attribute__((noinline)) int sum(const int *items, int count)
{
	int total = 0;

	for (int i = 0; i < count; i++)
		total += items[i];
	return total;
}

int items[100];

void _start(void)
{
	for (int i = 0; i < sink; i++)
		sink += i % 2 && sink > 3 ? odd(i) : sum(items, square(i));
	if (sink == 7)
		never();
}
