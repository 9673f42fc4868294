/* Optional compiler features, each with a plain C11 fallback. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_arg, first_arg) __attribute__((format(printf, format_arg, first_arg)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define RETURNS_NONNULL __attribute__((returns_nonnull))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* The empty asm stops gcc from dropping calls to a function that does nothing but prefetch. */
#define PREFETCH(address)                    \
	do {                                 \
		__builtin_prefetch(address); \
		__asm__ volatile("");        \
	} while (0)
#else
#define PRINTF_LIKE(format_arg, first_arg)
#define ALWAYS_INLINE inline
#define RETURNS_NONNULL
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#endif

/*
 * How many items ahead a loop prefetches. If it must follow a pointer to find an item, it
 * prefetches that pointer FAR_AHEAD items ahead.
 */
enum { LOOK_AHEAD = 12, FAR_AHEAD = 2 * LOOK_AHEAD };

enum { CACHE_LINE = 64 };

/* Prefetches the first kilobyte and the last byte. The processor fetches the rest by itself. */
static inline void
prefetch_bytes(const void *start, size_t size)
{
	for (size_t at = 0; at < size && at < 1024; at += CACHE_LINE)
		PREFETCH((const char *)start + at);
	if (size)
		PREFETCH((const char *)start + size - 1);
}

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define CONTAINER_OF(pointer, type, member) \
	((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The index of the lowest set bit; bits must not be 0. */
static inline unsigned
lowest_bit(uint64_t bits)
{
#ifdef __GNUC__
	return (unsigned)__builtin_ctzll(bits);
#else
	unsigned index = 0;

	while (!(bits >> index & 1))
		index++;
	return index;
#endif
}

/* The index of the highest set bit; bits must not be 0. */
static inline unsigned
highest_bit(uint64_t bits)
{
#ifdef __GNUC__
	return 63 - (unsigned)__builtin_clzll(bits);
#else
	unsigned index = 63;

	while (!(bits >> index))
		index--;
	return index;
#endif
}

#endif
