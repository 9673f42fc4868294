#define IS_ODD(n) ((n) % 2 ? 1 : 0)

int pick(int a, int b)
{
	if (a > 1 && (b || a > 4))
		return IS_ODD(a);
#if 0
	return -1;
#endif
	return 0;
}

int idle(void)
{
	return 7;
}

int main(void)
{
	int sum = 0;

	for (int i = 0; i < 6; i++)
		sum += pick(i, i == 3);
	return sum != 2;
}
