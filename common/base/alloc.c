#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "base/diag.h"

enum { HUGE_PAGE = 2 << 20 };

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

void *
xmalloc(size_t size)
{
#ifdef HAVE_MADV_HUGEPAGE
	/* One page fault for 2 MiB instead of 512: faults would be a third of a short run. */
	void *memory;

	if (size >= HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, size) == 0) {
		madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
		return memory;
	}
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

	return old ? checked(realloc(old, total)) : xmalloc(total);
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
