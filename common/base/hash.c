/* Seeds the hash functions, and hashes runs of bytes. */
#include "base/hash.h"

#include <time.h>
#include <unistd.h>

#include "base/bytes.h"

uint64_t hash_secret[2] = {UINT64_C(0x9e3779b97f4a7c15), UINT64_C(0xbf58476d1ce4e5b9)};

void
hash_draw_seed(void)
{
	struct timespec now = {0};

	clock_gettime(CLOCK_REALTIME, &now);

	uint64_t state = (uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec;

	state = random_next(&state) ^ (uintptr_t)&now ^ (uint64_t)getpid() << 40;
	hash_secret[0] = random_next(&state);
	hash_secret[1] = random_next(&state);
}

uint64_t
hash_span(uint64_t hash, struct span bytes)
{
	const char *p = bytes.ptr;
	const size_t n = bytes.len;
	uint64_t other = n;

	if (n < 16) {
		char padded[16] = {0};

		if (n)
			memcpy(padded, p, n);
		return hash_pair(hash_pair(load_le64(padded), load_le64(padded + 8) ^ hash), n);
	}
	/*
	 * Two independent chains of multiplications run in parallel. The final steps read the last
	 * 32 bytes, or all if there are fewer, and may overlap those before.
	 */
	const char *end = p + n, *last = end - MIN(n, 32);

	for (; p < last; p += 32) {
		hash = hash_pair(load_le64(p), load_le64(p + 8) ^ hash);
		other = hash_pair(load_le64(p + 16), load_le64(p + 24) ^ other);
	}
	hash = hash_pair(load_le64(last), load_le64(last + 8) ^ hash);
	other = hash_pair(load_le64(end - 16), load_le64(end - 8) ^ other);
	return hash_pair(hash, other);
}
