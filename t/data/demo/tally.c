/*
 * Sorts made-up words into classes: tally SEED. It has what a profile is good for: uneven
 * branches, an indirect call, copies of varying size, and conditions for MC/DC. Two functions have
 * so many branches that clang hashes them with MD5.
 *
 * The profiles beside it are runs with seeds 1 to 3, built by clang 16, 19 and 22 with
 * -O1 -fno-inline -fprofile-generate.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_MAX = 24, WORDS = 5000 };

static unsigned state;

unsigned
draw(unsigned limit)
{
	state = state * 1103515245 + 12345;
	return (state >> 16) % limit;
}

unsigned
count_vowels(const char *word)
{
	unsigned vowels = 0;

	for (; *word; word++)
		if (*word == 'a' || *word == 'e' || *word == 'i' || *word == 'o' || *word == 'u')
			vowels++;
	return vowels;
}

unsigned
count_doubles(const char *word)
{
	unsigned doubles = 0;

	for (; *word; word++)
		doubles += word[0] == word[1];
	return doubles;
}

unsigned
classify(const char *word, size_t length)
{
	if (length < 2)
		return 0;
	if (word[0] == 'q' && word[1] != 'u')
		return 1;
	if (length > 16 || (word[0] == word[length - 1] && length > 4))
		return 2;
	switch (word[length - 1]) {
	case 's':
		return 3;
	case 'd':
		return word[length - 2] == 'e' ? 4 : 5;
	case 'y':
		return word[length - 2] == 'l' ? 6 : 5;
	default:
		return 7;
	}
}

int
main(int argc, char *argv[])
{
	unsigned (*volatile measure)(const char *);
	char letters[256], word[WORD_MAX + 1];
	unsigned totals[8] = {0};

	if (argc != 2 || !argv[1][0]) {
		fputs("usage: tally seed\n", stderr);
		return 2;
	}
	state = (unsigned)strtoul(argv[1], NULL, 10);
	for (size_t i = 0; i < sizeof letters; i++)
		letters[i] = (char)('a' + draw(26));
	for (int i = 0; i < WORDS; i++) {
		size_t length = draw(8) ? 5 : draw(4) ? 3 : WORD_MAX;

		memcpy(word, letters + draw(sizeof letters - WORD_MAX), length);
		word[length] = '\0';
		measure = draw(10) ? count_vowels : count_doubles;
		totals[classify(word, length)] += measure(word);
	}
	for (int i = 0; i < 8; i++)
		if (totals[i] > 0 && printf("%d %u\n", i, totals[i]) < 0)
			return 1;
	return 0;
}
