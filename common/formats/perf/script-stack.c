#include "formats/perf/script-stack.h"

#include "stream/address.h"

enum {
	PAGE_BYTES = 4096,
	LONGEST_RUN = 16 << 10,	       /* how far a sample may be from the last branch's target */
	LOWEST_LINK_ADDRESS = 2 << 20, /* of a program that is not position-independent */
	LARGEST_FILE = 1 << 30, /* above this are the kernel's frames, which are always addresses */
};

static bool
holds_offset(const struct segment *segment, uint64_t offset)
{
	return offset - segment->offset < segment->size && offset < LARGEST_FILE &&
	       !module_is_in_kernel(segment->module);
}

/*
 * Returns the module that has code at an offset, or NULL. If several do, it sets *is_ambiguous and
 * returns the one that was mapped first, which is the program if that is among them.
 */
static const struct perf_module *
module_with_offset(const struct locator *locator, uint64_t offset, bool *is_ambiguous)
{
	const struct process *process =
	    locator->own && locator->own->segments.len ? locator->own : locator->shared;
	const struct perf_module *found = NULL;

	*is_ambiguous = false;
	for (size_t i = 0; i < process->segments.len; i++) {
		const struct segment *segment = &process->segments.items[i];

		if (!holds_offset(segment, offset))
			continue;
		*is_ambiguous |= found && found != segment->module;
		if (!found || segment->module->number < found->number)
			found = segment->module;
	}
	return found;
}

/* With mappings, a frame decides if it makes sense in only one of the two forms. */
static void
decide_by_mappings(struct stack_resolver *resolver, struct locator *locator, uint64_t number)
{
	bool is_ambiguous;
	const struct perf_module *module = locate(locator, number).module;
	const bool may_be_address = module != locator->unknown;
	const bool may_be_offset = module_with_offset(locator, number, &is_ambiguous) != NULL;

	if (may_be_address != may_be_offset && !module_is_in_kernel(module))
		resolver->form = may_be_address ? FRAMES_ARE_ADDRESSES : FRAMES_ARE_OFFSETS;
}

/* Without them, only a frame's size can. No library is loaded low. */
static void
decide_by_size(struct stack_resolver *resolver, struct printed_frame frame)
{
	const bool is_library = span_find(frame.module->name, SPAN(".so")) != SPAN_ABSENT;

	if (frame.number >= LARGEST_FILE)
		resolver->form = FRAMES_ARE_ADDRESSES;
	else if (frame.number < LOWEST_LINK_ADDRESS || (is_library && frame.number < 64 << 20))
		resolver->form = FRAMES_ARE_OFFSETS;
}

static void
decide(struct stack_resolver *resolver, struct locator *locator, struct printed_stack stack)
{
	const uint64_t leaf = stack.frames[0].number;
	const struct perf_address target = locate(locator, stack.newest_target);

	if (stack.newest_target && leaf < LARGEST_FILE && target.offset != stack.newest_target) {
		if (leaf - target.offset < PAGE_BYTES / 2)
			resolver->form = FRAMES_ARE_OFFSETS;
		else if (leaf - stack.newest_target < PAGE_BYTES / 2)
			resolver->form = FRAMES_ARE_ADDRESSES;
	}
	for (size_t i = 0; i < stack.depth && resolver->form == FRAMES_UNDECIDED; i++) {
		if (stack.frames[i].number > INT64_MAX)
			continue;
		if (locator->shared->segments.len)
			decide_by_mappings(resolver, locator, stack.frames[i].number);
		else if (stack.frames[i].module && stack.frames[i].module->name.ptr[0] == '/' &&
			 !module_is_in_kernel(stack.frames[i].module))
			decide_by_size(resolver, stack.frames[i]);
	}
}

/* Only a caller's module is guessed, since a wrong one merely cuts a context short. */
static const struct perf_module *
module_of_offset(struct stack_resolver *resolver, struct locator *locator,
		 struct printed_stack stack, size_t i)
{
	const uint64_t offset = stack.frames[i].number;
	bool is_ambiguous;

	if (stack.frames[i].module)
		return stack.frames[i].module;
	if (i == 0 && stack.newest_target) {
		const struct perf_address target = locate(locator, stack.newest_target);

		if (offset - target.offset < LONGEST_RUN)
			return target.module;
	}

	const struct perf_module *module = module_with_offset(locator, offset, &is_ambiguous);

	if (i == 0 && is_ambiguous) {
		resolver->ambiguous_leaves++;
		return locator->unknown;
	}
	return module;
}

/*
 * Text without mappings has link addresses in its branches. If its frames are offsets, the leaf
 * shows what to add to them: it is just after the last target, and the difference is whole pages.
 */
static uint64_t
link_base(struct printed_stack stack)
{
	const uint64_t distance = saturating_sub(stack.newest_target, stack.frames[0].number);

	return distance < LOWEST_LINK_ADDRESS / 2
		   ? 0
		   : (distance + PAGE_BYTES / 2) & -(uint64_t)PAGE_BYTES;
}

void
resolve_stack(struct stack_resolver *resolver, struct locator *locator, struct printed_stack stack,
	      struct perf_address *resolved)
{
	if (!locator->shared->segments.len && stack.newest_target) {
		const uint64_t base = link_base(stack);

		for (size_t i = 0; i < stack.depth; i++)
			resolved[i] = locate(locator, saturating_add(stack.frames[i].number, base));
		return;
	}
	if (resolver->form == FRAMES_UNDECIDED)
		decide(resolver, locator, stack);
	for (size_t i = 0; i < stack.depth; i++) {
		const uint64_t number = stack.frames[i].number;
		const struct perf_module *module =
		    resolver->form == FRAMES_ARE_OFFSETS && number < LARGEST_FILE
			? module_of_offset(resolver, locator, stack, i)
			: NULL;

		resolved[i] =
		    module ? (struct perf_address){module, number} : locate(locator, number);
	}
}
