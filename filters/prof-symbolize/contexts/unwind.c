/* Counts each stretch of code under the call stack that it ran with. */
#include "unwind.h"

#include "base/bounds.h"
#include "by-probe.h"
#include "stream/name.h"

/*
 * A stack and the returns of a real branch stack open far fewer calls than this. Beyond it the
 * callers are forgotten, since each context takes time in proportion to its depth.
 */
enum { MOST_OPEN_CALLS = 2 * LIMIT_NESTING };

struct open_call {
	struct point *point;
	struct chain *stack; /* that its callee runs under */
};

/* Unlike a perf_address, it means the same in every recording. */
struct location {
	const struct recorded_module *recorded;
	uint64_t offset;
};

struct known_address {
	struct location location;
	struct point *point;
};

struct known_branch {
	struct location from, to;
	struct taken_branch taken;
};

struct recorded_module *
unwinder_find_module(struct unwinder *u, const struct perf_module *module)
{
	while (u->modules.len <= module->number)
		*ARRAY_PUSH(u->modules) = NULL;
	return u->modules.items[module->number] = catalog_find(
		   u->catalog, name_raw_copy(&u->arena, module->name), module->build_id);
}

void
unwinder_end_recording(struct unwinder *u)
{
	u->modules.len = 0;
}

/*
 * A prologue is taken to be the first two instructions of a piece of a function, and an epilogue to
 * be a return and the instruction before it.
 */
static bool
is_in_prologue_or_epilogue(const struct module *module, struct site site)
{
	const struct instruction *at = site_instruction(site);
	const uint64_t next = at->address + at->length;
	/* As in llvm-profgen, code without debug information has one only if there are probes. */
	const bool has_prologue = site.function->has_debug_info || module_has_probes(module);

	for (size_t i = 0; has_prologue && i < site.function->piece_count; i++) {
		const uint64_t start = site.function->pieces[i].start;

		if (at->address == start || (site.index && at[-1].address == start))
			return true;
	}
	return at->kind == INSTRUCTION_RETURN ||
	       instruction_decode(module->code->elf.machine, module_bytes_at(module, next), next)
		       .kind == INSTRUCTION_RETURN;
}

static struct point *
point_of_site(struct unwinder *u, struct module *module, struct site site)
{
	const struct instruction *instruction = site_instruction(site);
	struct point *point = map_get_id(&u->points_by_site, (uintptr_t)instruction);

	if (!point) {
		point = arena_alloc(&u->arena, sizeof *point);
		*point = (struct point){.module = module,
					.site = site,
					.address = instruction->address,
					.kind = instruction->kind,
					.lacks_frame = is_in_prologue_or_epilogue(module, site)};
		map_put_id(&u->points_by_site, (uintptr_t)instruction, point);
	}
	return point;
}

/* A call that never returns may be the last instruction of its function. */
static struct point *
call_before(struct unwinder *u, struct module *module, uint64_t address)
{
	struct function *function = module_function_at(module, address - 1);
	const struct site site = {function,
				  function ? function_index_of(function, address - 1) : 0};

	if (!function ||
	    site_instruction(site)->address + site_instruction(site)->length != address)
		return NULL;

	struct point *before = point_of_site(u, module, site);

	return point_is_call(before) ? before : NULL;
}

static struct point *
locate(struct unwinder *u, struct location location)
{
	struct module *module = location.recorded->module;
	const uint64_t address = link_address(location.recorded, location.offset);

	if (address == ELSEWHERE)
		return &u->outside;

	const struct site site = module_site(module, address);
	struct point *call = call_before(u, module, address);
	struct point *point = site.function ? point_of_site(u, module, site)
			      : call	    ? arena_array(&u->arena, 1, sizeof *point)
					    : &u->outside;

	if (call)
		point->call = call;
	return point;
}

static struct location
location_of(struct unwinder *u, struct perf_address address)
{
	return (struct location){unwinder_module(u, address.module), address.offset};
}

static uint64_t
key_of(struct location location)
{
	return location.offset ^ (uint64_t)(uintptr_t)location.recorded << 28;
}

static bool
same_location(struct location a, struct location b)
{
	return a.offset == b.offset && a.recorded == b.recorded;
}

static struct point *
point_at(struct unwinder *u, struct location location)
{
	if (!location.recorded->module)
		return &u->outside;

	struct map_probe probe = map_probe(&u->points_by_offset, hash_pair(key_of(location), 0));
	struct known_address *known;

	while ((known = map_next(&u->points_by_offset, &probe)))
		if (same_location(known->location, location))
			return known->point;
	known = arena_alloc(&u->arena, sizeof *known);
	*known = (struct known_address){location, locate(u, location)};
	map_insert(&u->points_by_offset, probe.hash, known);
	return known->point;
}

/* The end of a branch must be an instruction, which a return address need not be. */
static struct point *
instruction_at(struct unwinder *u, struct location location)
{
	struct point *point = point_at(u, location);

	return point->module ? point : &u->outside;
}

static const struct taken_branch *
branch_of(struct unwinder *u, struct location from, struct location to)
{
	struct map_probe probe =
	    map_probe(&u->branches_by_offsets, hash_pair(key_of(from), key_of(to)));
	struct known_branch *known;

	while ((known = map_next(&u->branches_by_offsets, &probe)))
		if (same_location(known->from, from) && same_location(known->to, to))
			return &known->taken;
	known = arena_alloc(&u->arena, sizeof *known);
	*known = (struct known_branch){from, to, {instruction_at(u, from), instruction_at(u, to)}};
	map_insert(&u->branches_by_offsets, probe.hash, known);

	/* A range with no count adds nothing, but lets check_modules judge the binary. */
	if (from.recorded->module) {
		const uint64_t source = link_address(from.recorded, from.offset);

		*ARRAY_PUSH(from.recorded->module->ranges) =
		    (struct address_pair){source, source, 0};
	}
	return &known->taken;
}

/* A compiler sees one module, so a context starts where the stack last entered it. */
static struct chain *
stack_of(struct unwinder *u, const struct point *point)
{
	const struct open_call *top = u->calls.len ? &u->calls.items[u->calls.len - 1] : NULL;

	return top && top->point->module == point->module ? top->stack : &u->stacks.empty;
}

static void
push_call(struct unwinder *u, struct point *call)
{
	struct chain *stack = &u->stacks.empty;

	if (u->calls.len == MOST_OPEN_CALLS)
		u->calls.len = 0;
	if (call->module)
		stack = chain_push(&u->stacks, stack_of(u, call), call, 0);
	*ARRAY_PUSH(u->calls) = (struct open_call){call, stack};
}

/*
 * Opens the calls of a sample's stack, with one call for each run of outside frames. A return
 * address that follows no call shows that the walk of the stack went astray there.
 */
static void
open_calls(struct unwinder *u, const struct perf_sample *sample, const struct point *leaf)
{
	const struct point *callee = leaf;
	size_t count = 0;

	ARRAY_RESERVE(u->returns, sample->depth);
	for (size_t i = 1; i < MIN(sample->depth, LIMIT_NESTING); i++) {
		const struct point *back = point_at(u, location_of(u, sample->stack[i]));
		struct point *call = back == &u->outside ? &u->outside : back->call;

		if (!call)
			break;
		if (call->module || callee->module)
			callee = u->returns.items[count++] = call;
	}
	while (count)
		push_call(u, u->returns.items[--count]);
}

/* Outside code has returned if it comes to the end of a call, and otherwise it has called. */
static void
undo_branch(struct unwinder *u, const struct taken_branch *branch)
{
	const struct point *from = branch->from;

	if (from->module ? from->kind == INSTRUCTION_RETURN : branch->to->call != NULL)
		push_call(u, branch->to->call ? branch->to->call : &u->outside);
	else if ((!from->module || point_is_call(from)) && u->calls.len &&
		 u->calls.items[u->calls.len - 1].point == from)
		u->calls.len--;
}

static struct stretch *
stretch_of(struct unwinder *u, const struct point *first, const struct taken_branch *branch)
{
	struct chain *stack = stack_of(u, branch->from);
	struct map_probe probe = map_probe(
	    &u->stretch_index,
	    hash_pair((uintptr_t)stack, (uintptr_t)branch ^ (uint64_t)(uintptr_t)first << 24));
	struct stretch *stretch;

	while ((stretch = map_next(&u->stretch_index, &probe)))
		if (stretch->stack == stack && stretch->branch == branch && stretch->first == first)
			return stretch;
	stretch = *ARRAY_PUSH(u->stretches) = arena_alloc(&u->arena, sizeof *stretch);
	*stretch = (struct stretch){
	    stack, first, branch, 0,
	    first && runs_straight(first->module, first->site, branch->from->site)};
	map_insert(&u->stretch_index, probe.hash, stretch);
	return stretch;
}

/* A range that cannot have run means that branches are missing, so no call is known before it. */
static void
replay(struct unwinder *u, uint64_t repeats)
{
	bool is_in_step = true;

	for (size_t i = 0; i < u->branches.len; i++) {
		const struct taken_branch *branch = u->branches.items[i];
		const struct point *first =
		    i + 1 < u->branches.len ? u->branches.items[i + 1]->to : NULL;

		if (is_in_step)
			undo_branch(u, branch);
		else
			u->calls.len = 0;

		struct stretch *stretch = stretch_of(u, first, branch);

		stretch->count = saturating_add(stretch->count, repeats);
		if (!first || (!first->module && !branch->from->module))
			continue;
		u->account->ranges = saturating_add(u->account->ranges, repeats);
		if (!stretch->is_straight) {
			u->account->bad_ranges = saturating_add(u->account->bad_ranges, repeats);
			is_in_step = false;
		}
	}
}

static void
list_branches(struct unwinder *u, const struct perf_sample *sample)
{
	u->branches.len = 0;
	for (size_t i = 0; i < sample->nbranches; i++) {
		const struct location from = location_of(u, sample->branches[i].from);
		const struct location to = location_of(u, sample->branches[i].to);

		if (!from.recorded->module && !to.recorded->module)
			continue;

		const struct taken_branch *branch = branch_of(u, from, to);

		if (branch->from->module || branch->to->module)
			*ARRAY_PUSH(u->branches) = branch;
	}
}

/* A sample that came late may have the stack of a function that its branches have not reached. */
static bool
stack_fits(const struct point *leaf, const struct taken_branch *newest)
{
	return !leaf->module || !newest->to->module ||
	       leaf->site.function == newest->to->site.function;
}

enum fate
unwind_sample(struct unwinder *u, const struct perf_sample *sample)
{
	const struct point *leaf =
	    sample->depth ? instruction_at(u, location_of(u, sample->stack[0])) : &u->outside;

	if (leaf->lacks_frame)
		return FATE_IN_PROLOGUE;
	list_branches(u, sample);
	u->calls.len = 0;
	if (u->branches.len && stack_fits(leaf, u->branches.items[0]))
		open_calls(u, sample, leaf);
	replay(u, sample->repeats);
	return FATE_USED;
}

void
unwinder_finish(struct unwinder *u)
{
	size_t kept = 0;

	for (size_t i = 0; i < u->stretches.len; i++)
		if (u->stretches.items[i]->count)
			u->stretches.items[kept++] = u->stretches.items[i];
	u->stretches.len = kept;
	map_free(&u->points_by_offset);
	map_free(&u->points_by_site);
	map_free(&u->branches_by_offsets);
	map_free(&u->stretch_index);
}

void
unwinder_free(struct unwinder *u)
{
	unwinder_finish(u);
	chains_free(&u->stacks);
	free(u->stretches.items);
	free(u->modules.items);
	free(u->calls.items);
	free(u->returns.items);
	free(u->branches.items);
	arena_free(&u->arena);
}
