static char from[256], to[256];

static unsigned twice(unsigned n) { return 2 * n; }
static unsigned square(unsigned n) { return n * n; }
static unsigned halve(unsigned n) { return n / 2; }
static unsigned (*volatile steps[])(unsigned) = {twice, square, halve};

__attribute__((noinline)) static unsigned
helper(unsigned n, unsigned divisor)
{
	return n % divisor + n / (divisor + 1);
}

unsigned
unused(unsigned n)
{
	return n > 3 ? n - 1 : n + 1;
}

__attribute__((noinline)) static unsigned
first_of_some_runs(unsigned n)
{
	for (unsigned i = 0; i < 3; i++) for (unsigned j = 0; j < i; j++) n += j;
	return n;
}

unsigned
work(unsigned seed, unsigned rounds)
{
	unsigned sum = seed & 1 ? first_of_some_runs(seed) : 0;

	for (unsigned i = 0; i < rounds; i++) {
		/* One value is common, and the runs together have more than a site can hold. */
		const unsigned divisor = i % 8 ? 7 + seed / 3 : 20 * seed + i / 8 % 25 + 9;

		sum += helper(i, divisor);
		sum += steps[i % 16 ? seed / 3 : i % 3](i);
		__builtin_memcpy(to + seed, from, i % 9 ? 16 : 8 + seed);
		if (i > 100 && seed == 2)
			sum += (unsigned)to[i % 256];
	}
	return sum;
}
