/* Calls of each sort that matters to contexts. It needs no library. */
#define APART __attribute__((noinline))

volatile unsigned sink;

APART void leaf(unsigned turns)
{
	for (unsigned i = 0; i < turns; i++)
		sink += i & 1 ? i : sink;
}

APART void forward(unsigned turns)
{
	sink++;
	leaf(turns);
}

APART void descend(unsigned depth)
{
	if (depth)
		descend(depth - 1);
	else
		leaf(3);
	sink++;
}

static inline void twice(unsigned turns)
{
	leaf(turns);
	sink++;
}

APART void rare(void)
{
	leaf(1);
	sink++;
}

void (*volatile hook)(unsigned) = leaf;

APART void work(unsigned round)
{
	forward(2);
	descend(round % 7);
	twice(4);
	hook(1);
	for (unsigned i = 0; i < sink % 2 + 1; i++) leaf(2);
	if (round % 64 == 9)
		rare();
	sink++;
}

void _start(void)
{
	for (unsigned round = 0; round < 100; round++)
		work(round);
	__asm__ volatile("syscall" : : "a"(60), "D"(0));
}
