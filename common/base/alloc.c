/* Allocates memory or exits, and asks for huge pages for large blocks. */
#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/diag.h"

/*
 * Fixes glibc's thresholds. By default it raises them when a large block is freed, and later large
 * blocks then come from brk, where they fragment.
 */
void
alloc_tune(void)
{
#ifdef __GLIBC__
	mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
	mallopt(M_TRIM_THRESHOLD, 2 * HUGE_PAGE);
#endif
}

void
alloc_release(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

static void *
checked(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

static size_t
product(size_t count, size_t size)
{
	if (size && count > SIZE_MAX / size)
		die("out of memory");
	return MAX(count * size, 1);
}

/*
 * Asks for huge pages, which take one fault for 2 MiB instead of 512. Page faults would otherwise
 * take a third of a short run.
 */
static void *
in_huge_pages(void *memory, size_t size)
{
#ifdef HAVE_MADV_HUGEPAGE
	const size_t lead = (uintptr_t)memory % SMALL_PAGE;

	if (size >= HUGE_PAGE)
		madvise((char *)memory - lead, size + lead, MADV_HUGEPAGE);
#else
	(void)size;
#endif
	return memory;
}

void *
xmalloc(size_t size)
{
#ifdef HAVE_MADV_HUGEPAGE
	void *memory;

	if (size >= HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, size) == 0)
		return in_huge_pages(memory, size);
#endif
	return checked(malloc(MAX(size, 1)));
}

void *
xmalloc_array(size_t count, size_t size)
{
	return xmalloc(product(count, size));
}

void *
xcalloc(size_t count, size_t size)
{
	size_t total = product(count, size);

	return memset(xmalloc(total), 0, total);
}

void *
xrealloc_array(void *old, size_t count, size_t size)
{
	size_t total = product(count, size);

	return old ? in_huge_pages(checked(realloc(old, total)), total) : xmalloc(total);
}

char *
xstrdup(const char *string)
{
	return checked(strdup(string));
}

char *
xformat(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);

	char *text = xmalloc(size);

	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	return text;
}

void *
array_grow(void *items, size_t *cap, size_t wanted, size_t size)
{
	size_t doubled = product(MAX(*cap, 4), 2);

	*cap = MAX(wanted, doubled);
	return xrealloc_array(items, *cap, size);
}
