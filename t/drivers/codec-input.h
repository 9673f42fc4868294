/* Input for the drivers of the layers that lie below the one for files. */
#ifndef DRIVERS_CODEC_INPUT_H
#define DRIVERS_CODEC_INPUT_H

#include <stdio.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/diag.h"

/* The memory is no larger than the data, so that sanitizers see any read past the end. */
static inline struct buf
read_whole(FILE *file)
{
	struct buf all = {0};

	for (size_t n; (n = fread(buf_reserve(&all, BUFSIZ), 1, BUFSIZ, file)) != 0;)
		all.len += n;
	if (ferror(file))
		die("cannot read the input");
	all.cap = MAX(all.len, 1);
	all.data = xrealloc_array(all.data, all.cap, 1);
	return all;
}

#endif
