/* The code of a profiled process. Turns the addresses in a raw heap profile into frames. */
#ifndef FORMATS_HEAP_PROCESS_H
#define FORMATS_HEAP_PROCESS_H

#include "base/map.h"
#include "formats/shared/import.h"
#include "object/range-map.h"
#include "object/symbolize.h"

/* A range of code that the process had mapped. */
struct segment {
	uint64_t start, end;
	uint64_t offset; /* the load bias; in version 2, the offset in the file */
	struct span id;
	struct binary *binary; /* NULL if its frames are not wanted */
	uint64_t bias;
};

/* The frames at one address, innermost first. There are several where code was inlined. */
struct code_point {
	struct span key; /* as a path; empty if they are unknown, or the profiler's own */
	struct span *functions;
	uint32_t depth;
	uint32_t first_listed; /* for raw.c: the frames from here on have their call sites listed */
};

/* Start with it zeroed, and set import. */
struct process {
	struct import *import;
	ARRAY(struct segment) segments; /* the program's comes first */
	struct range_map code;		/* maps addresses to the segments that have a binary */
	struct map points;
	struct inline_stack frames;
	struct buf key;
};

/* Finds each segment's binary. The caller must have called binaries_claim. */
bool process_attach(struct process *process, uint64_t version);

/* Returns the frames at an address, or NULL after a failure. */
struct code_point *process_point(struct process *process, uint64_t address);

void process_free(struct process *process);

#endif
