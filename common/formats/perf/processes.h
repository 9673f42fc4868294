/* What each process has mapped, so that an address can be turned into an offset in a file. */
#ifndef FORMATS_PERF_PROCESSES_H
#define FORMATS_PERF_PROCESSES_H

#include "formats/perf/recording.h"

/* The pid that perf gives to the kernel's mappings. */
#define KERNEL_PID UINT32_MAX

/* The size bytes at the address start are those of the module from offset on. */
struct segment {
	uint64_t start, size, offset;
	const struct perf_module *module;
};

struct process {
	ARRAY(struct segment) segments; /* by rising address; none overlap */
	size_t inherited;		/* how many it had from its parent */
	uint32_t pid;
	uint32_t threads; /* those alive; 0 if its start was not recorded */
	bool leader_has_ended;
};

/* Starts zeroed. */
struct processes {
	struct process kernel;
	ARRAY(struct process *) all;
	struct map by_pid; /* a reader may add the ids of threads */
	size_t inherited;  /* by the processes that are alive */
	struct arena arena;
};

/* A thread, as records of forks and exits name it. */
struct task {
	uint32_t pid, tid;
};

/* Finds a process, or adds one that has nothing mapped. */
struct process *process_of(struct processes *processes, uint32_t pid);

/* Returns the segment for a mapping as perf records it. Its size is 0 if it is of no use. */
struct segment segment_of_mapping(struct recording *recording, struct segment mapping,
				  struct span path, struct span build_id);

/* Adds a segment, which replaces whatever was at its addresses. */
void process_map(struct process *process, struct segment segment);

/* Starts a thread of the parent, or a process with a copy of the parent's segments. */
bool processes_fork(struct processes *processes, struct task child, uint32_t parent_pid,
		    struct error *error);

/* Ends a thread. The last one frees its process's segments. */
void processes_exit(struct processes *processes, struct task task);

void processes_free(struct processes *processes);

/* Looks addresses up in a process, and then in what all processes share. */
struct locator {
	const struct process *own, *shared;
	const struct perf_module *unknown; /* for an address that neither has */
	struct segment last;		   /* most addresses are near the one before */
};

struct perf_address locate_afar(struct locator *locator, uint64_t address);

static inline struct perf_address
locate(struct locator *locator, uint64_t address)
{
	const uint64_t distance = address - locator->last.start;

	if (UNLIKELY(distance >= locator->last.size))
		return locate_afar(locator, address);
	return (struct perf_address){locator->last.module, locator->last.offset + distance};
}

#endif
