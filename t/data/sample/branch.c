void hot(void), cold(void);

void
pick(int x)
{
	if (x)
		cold();
	else
		hot();
}

void
outer(int x)
{
	pick(x);
	hot();
}
