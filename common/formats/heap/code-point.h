/* Turns an address in a raw heap profile into frames. */
#ifndef FORMATS_HEAP_CODE_POINT_H
#define FORMATS_HEAP_CODE_POINT_H

#include "object/address-space.h"

/* The frames at one address, innermost first. There are several where code was inlined. */
struct code_point {
	struct span key; /* as a path; empty if they are unknown, or the profiler's own */
	struct span *functions;
	uint32_t depth;
	uint32_t first_listed; /* for raw.c: the frames from here on have their call sites listed */
};

/* Returns NULL after a failure. */
struct code_point *code_point_at(struct address_space *space, uint64_t address);

#endif
