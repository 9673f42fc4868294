/* The code of a profiled process: from the addresses in a raw heap profile to frames. */
#ifndef FORMATS_HEAP_PROCESS_H
#define FORMATS_HEAP_PROCESS_H

#include "base/map.h"
#include "formats/shared/import.h"
#include "object/range-map.h"
#include "object/symbolize.h"

/* Code in memory. */
struct segment {
	uint64_t start, end;
	uint64_t offset; /* the load bias; in version 2, the offset in the file */
	struct span id;
	struct binary *binary; /* NULL if its frames are not wanted */
	uint64_t bias;
};

/* The frames of one instruction, innermost first. */
struct code_point {
	struct span key; /* empty if they are unknown, or the profiler's own */
	struct span *functions;
	uint32_t depth;
	uint32_t first_listed; /* for its user: the first frame whose call site has been put */
};

/* Starts zeroed, but for the import. */
struct process {
	struct import *import;
	ARRAY(struct segment) segments; /* the program's comes first */
	struct range_map code;		/* of the segments that have a binary */
	struct map points;
	struct inline_stack frames;
	struct buf key;
};

/* Finds the binaries of the segments, which the caller has claimed. */
bool process_attach(struct process *process, uint64_t version);

/* NULL after a failure. */
struct code_point *process_point(struct process *process, uint64_t address);

void process_free(struct process *process);

#endif
