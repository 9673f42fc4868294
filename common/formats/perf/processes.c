#include "formats/perf/processes.h"

#include "stream/address.h"

/* Each fork copies its parent's mappings, so a small recording could otherwise fill all memory. */
enum { MOST_INHERITED = 1 << 23 };

struct process *
process_of(struct processes *processes, uint32_t pid)
{
	if (pid == KERNEL_PID)
		return &processes->kernel;

	struct process *process = map_get_id(&processes->by_pid, pid);

	/* The number may have been that of another process's thread. */
	if (!process || process->pid != pid) {
		process = arena_array(&processes->arena, 1, sizeof *process);
		process->pid = pid;
		map_set_id(&processes->by_pid, pid, process);
		*ARRAY_PUSH(processes->all) = process;
	}
	return process;
}

/*
 * In place of an offset, the kernel's mapping has the address of the symbol in its name, which
 * KASLR changes at each boot. Old releases of perf start the mapping at 0, and may end it too
 * early. If the kernel hides its addresses, they are all 0.
 */
static struct segment
kernel_segment(struct segment mapping)
{
	const uint64_t symbol = mapping.offset ? mapping.offset : mapping.start;
	const uint64_t end = saturating_add(mapping.start, mapping.size);

	if (!symbol)
		return (struct segment){0};
	return (struct segment){.start = symbol,
				.size = (end > symbol ? end : UINT64_MAX) - symbol};
}

struct segment
segment_of_mapping(struct recording *recording, struct segment mapping, struct span path,
		   struct span build_id)
{
	if (span_starts(path, SPAN(MODULE_KERNEL)))
		mapping = kernel_segment(mapping);
	else if (span_is(path, "[vdso]"))
		mapping.offset = 0; /* old kernels give its address */
	mapping.size = MIN(mapping.size, UINT64_MAX - mapping.start);
	mapping.module = recording_module(recording, path, build_id);
	return mapping;
}

static uint64_t
end_of(struct segment segment)
{
	return segment.start + segment.size;
}

/* Returns the index of the first segment that ends after the address. */
static size_t
first_after(const struct process *process, uint64_t address)
{
	size_t low = 0, high = process->segments.len;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (end_of(process->segments.items[middle]) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void
process_map(struct process *process, struct segment segment)
{
	if (!segment.size)
		return;
	ARRAY_RESERVE(process->segments, process->segments.len + 2);

	struct segment *const all = process->segments.items, pieces[3];
	const size_t len = process->segments.len, first = first_after(process, segment.start);
	size_t past = first_after(process, end_of(segment)), count = 0;

	/* The segments from first to past give way to the new one and to what sticks out of it. */
	if (first < len && all[first].start < segment.start) {
		pieces[count] = all[first];
		pieces[count++].size = segment.start - all[first].start;
	}
	pieces[count++] = segment;
	if (past < len && all[past].start < end_of(segment)) {
		const struct segment old = all[past++];
		const uint64_t hidden = end_of(segment) - old.start;

		pieces[count++] = (struct segment){old.start + hidden, old.size - hidden,
						   old.offset + hidden, old.module};
	}
	memmove(all + first + count, all + past, (len - past) * sizeof *all);
	memcpy(all + first, pieces, count * sizeof *all);
	process->segments.len = first + count + len - past;
}

static void
end_process(struct processes *processes, struct process *process)
{
	processes->inherited -= process->inherited;
	free(process->segments.items);
	*process = (struct process){.pid = process->pid};
}

bool
processes_fork(struct processes *processes, struct task child, uint32_t parent_pid,
	       struct error *error)
{
	struct process *process = process_of(processes, child.pid);
	const struct process *parent = process_of(processes, parent_pid);

	if (process == parent) {
		process->threads += process->threads > 0;
		return true;
	}
	end_process(processes, process);
	if (parent->segments.len > MOST_INHERITED - processes->inherited)
		return fail(error, "the processes inherit more mappings than the limit of %d",
			    MOST_INHERITED);
	process->threads = 1;
	process->inherited = parent->segments.len;
	processes->inherited += process->inherited;
	for (size_t i = 0; i < parent->segments.len; i++)
		*ARRAY_PUSH(process->segments) = parent->segments.items[i];
	return true;
}

void
processes_exit(struct processes *processes, struct task task)
{
	struct process *process = process_of(processes, task.pid);

	process->leader_has_ended |= task.pid == task.tid;
	if (process->threads && --process->threads == 0 && process->leader_has_ended)
		end_process(processes, process);
}

void
processes_free(struct processes *processes)
{
	for (size_t i = 0; i < processes->all.len; i++)
		free(processes->all.items[i]->segments.items);
	free(processes->kernel.segments.items);
	free(processes->all.items);
	map_free(&processes->by_pid);
	arena_free(&processes->arena);
}

static const struct segment *
segment_at(const struct process *process, uint64_t address)
{
	const size_t i = process ? first_after(process, address) : 0;

	if (!process || i == process->segments.len || process->segments.items[i].start > address)
		return NULL;
	return &process->segments.items[i];
}

struct perf_address
locate_afar(struct locator *locator, uint64_t address)
{
	const struct segment *segment = segment_at(locator->own, address);

	if (!segment)
		segment = segment_at(locator->shared, address);
	if (!segment)
		return (struct perf_address){locator->unknown, address};
	locator->last = *segment;
	return (struct perf_address){segment->module, segment->offset + address - segment->start};
}
