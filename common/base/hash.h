/* Hash functions for tables. Each process has a random seed, so inputs cannot force collisions. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/number.h"

extern uint64_t hash_secret[2];

/* Call before the first hash and before any thread starts; options_parse does. */
void hash_draw_seed(void);

static inline uint64_t
hash_pair(uint64_t a, uint64_t b)
{
	uint64_t high, low = multiply_wide(a ^ hash_secret[0], b ^ hash_secret[1], &high);

	return high ^ low;
}

/* Mixes bytes into an earlier hash. Pass 0 to start a new one. */
uint64_t hash_span(uint64_t hash, struct span bytes);

/*
 * Returns the next pseudo-random number (SplitMix64). The sequence is the same on every machine, so
 * it may decide what is output.
 */
static inline uint64_t
random_next(uint64_t *state)
{
	uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);

	z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
	return z ^ z >> 31;
}

#endif
