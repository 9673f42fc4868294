/* Allocation that ends the process, with a message, instead of failing. Release with free. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stdlib.h>

#include "base/compiler.h"

enum { SMALL_PAGE = 4 << 10, HUGE_PAGE = 2 << 20 };

/* Tunes the C library's allocator. options_parse calls this before any thread starts. */
void alloc_tune(void);

/* Returns freed memory to the system, before a wait during which other stages need it. */
void alloc_release(void);

void *xmalloc(size_t size) RETURNS_NONNULL;
void *xmalloc_array(size_t count, size_t size) RETURNS_NONNULL;
void *xcalloc(size_t count, size_t size) RETURNS_NONNULL;
void *xrealloc_array(void *old, size_t count, size_t size) RETURNS_NONNULL;
char *xstrdup(const char *string) RETURNS_NONNULL;
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) RETURNS_NONNULL;

/* A growing array. Start with it zeroed, and free items afterwards. */
#define ARRAY(type)              \
	struct {                 \
		type *items;     \
		size_t len, cap; \
	}

/* Makes room for n items in all. */
#define ARRAY_RESERVE(array, n)              \
	((array).items && (n) <= (array).cap \
	     ? (void)0                       \
	     : (void)((array).items =        \
			  array_grow((array).items, &(array).cap, (n), sizeof *(array).items)))

/* Appends an uninitialised item, and returns its address. */
#define ARRAY_PUSH(array) (ARRAY_RESERVE(array, (array).len + 1), &(array).items[(array).len++])

void *array_grow(void *items, size_t *cap, size_t wanted, size_t size) RETURNS_NONNULL;

#endif
