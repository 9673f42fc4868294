/*
 * A stack shows in which callee a call spent its time, while the compiler asks how often it went to
 * each. So a callee's entries are divided among its call sites, as the stacks through it are.
 */
#include "indirect.h"

#include "base/sort.h"

/* The stacks in which one indirect call led to one callee. */
struct sighting {
	uint64_t from, to; /* addresses; to is ELSEWHERE if there is no callee */
	struct routine *caller, *callee;
	uint32_t instruction;
	double stacks, calls;
};

struct finder {
	struct module *module;
	const struct map *routines;
	ARRAY(struct sighting) sightings;
};

static struct routine *
estimated_routine(const struct finder *f, const struct function *function)
{
	struct routine *routine = map_get_id(f->routines, (uintptr_t)function);

	return routine && routine->arcs ? routine : NULL;
}

/* Returns the call that ends at an address. Without frame pointers, most addresses follow none. */
static struct site
call_before(struct module *module, uint64_t address)
{
	struct function *function =
	    address == ELSEWHERE ? NULL : module_function_at(module, address - 1);

	if (!function)
		return (struct site){0};

	const struct site site = {function, function_index_of(function, address - 1)};
	const struct instruction *call = site_instruction(site);
	const bool is_call =
	    call->kind == INSTRUCTION_CALL || call->kind == INSTRUCTION_INDIRECT_CALL;

	return is_call && call->address + call->length == address ? site : (struct site){0};
}

static void
read_stack(struct finder *f, const struct call_stack *stack)
{
	struct routine *callee =
	    estimated_routine(f, module_function_at(f->module, stack->addresses[0]));

	for (size_t i = 1; i < stack->depth; i++) {
		const struct site site = call_before(f->module, stack->addresses[i]);
		struct routine *caller = estimated_routine(f, site.function);

		if (callee)
			callee->stacks += (double)stack->count;
		if (caller && site_instruction(site)->kind == INSTRUCTION_INDIRECT_CALL)
			*ARRAY_PUSH(f->sightings) =
			    (struct sighting){.from = site_instruction(site)->address,
					      .to = callee ? callee->function->entry : ELSEWHERE,
					      .caller = caller,
					      .callee = callee,
					      .instruction = (uint32_t)site.index,
					      .stacks = (double)stack->count};
		callee = caller;
	}
}

static int
compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

static void
add_up_sightings(struct finder *f)
{
	struct sighting *all = f->sightings.items;
	size_t kept = 0;

	sort_stable(all, f->sightings.len, sizeof *all, compare_sightings);
	for (size_t i = 0; i < f->sightings.len; i++) {
		if (kept && compare_sightings(&all[kept - 1], &all[i]) == 0)
			all[kept - 1].stacks += all[i].stacks;
		else
			all[kept++] = all[i];
	}
	f->sightings.len = kept;
}

/*
 * A stack skips the caller of a function that has no frame yet, or was reached by a tail call. So a
 * seeming target is none if another target of the same site calls it directly. Returns the share of
 * the site's stacks that are in the module.
 */
static double
count_calls(struct sighting *first, const struct sighting *end)
{
	struct map indirectly_reached = {0};
	double stacks = 0, inside = 0;

	for (const struct sighting *s = first; s < end; s++) {
		for (size_t i = 0; s->callee && i < s->callee->calls.len; i++) {
			const struct call *call = &s->callee->calls.items[i];

			if (call->is_direct && call->callee != s->callee &&
			    s->callee->is_live[call->arc] &&
			    !map_get_id(&indirectly_reached, (uintptr_t)call->callee))
				map_put_id(&indirectly_reached, (uintptr_t)call->callee, first);
		}
	}
	for (struct sighting *s = first; s < end; s++) {
		if (s->callee && !map_get_id(&indirectly_reached, (uintptr_t)s->callee))
			s->calls = routine_entries(s->callee) * s->stacks / s->callee->stacks;
		stacks += s->stacks;
		inside += s->callee ? s->stacks : 0;
	}
	map_free(&indirectly_reached);
	return stacks > 0 ? inside / stacks : 0;
}

static void
add_targets(struct sighting *first, const struct sighting *end)
{
	struct routine *caller = first->caller;
	const uint32_t arc = block_arc(caller, graph_block_at(&caller->graph, first->instruction));
	const double inside = count_calls(first, end);
	double calls = 0;

	for (const struct sighting *s = first; s < end; s++)
		calls += s->calls;
	for (const struct sighting *s = first; s < end; s++)
		if (s->calls > 0)
			*ARRAY_PUSH(caller->calls) =
			    (struct call){.callee = s->callee,
					  .instruction = s->instruction,
					  .arc = arc,
					  .share = inside * s->calls / calls};
}

void
add_indirect_calls(struct module *module, const struct map *routines)
{
	struct finder f = {.module = module, .routines = routines};

	for (size_t i = 0; i < module->stacks.len; i++)
		read_stack(&f, &module->stacks.items[i]);
	add_up_sightings(&f);
	for (size_t first = 0, end = 0; first < f.sightings.len; first = end) {
		while (end < f.sightings.len &&
		       f.sightings.items[end].from == f.sightings.items[first].from)
			end++;
		add_targets(&f.sightings.items[first], &f.sightings.items[end]);
	}
	free(f.sightings.items);
}
