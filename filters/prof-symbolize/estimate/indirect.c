/*
 * A stack shows in which callee a call spent its time, while the compiler asks how often it went to
 * each. So a callee's entries are divided among its call sites, as the stacks through it are.
 *
 * A stack skips the caller of a function that has no frame, or was reached by a tail call. That
 * happens to small functions, which are the ones worth inlining.
 */
#include "indirect.h"

#include "base/sort.h"

/* A callee whose caller was skipped seldom comes from a site where stacks show other callees. */
static const double TAKEN_SITE_WEIGHT = 0.01;

/* The stacks in which an indirect call led to one callee. */
struct sighting {
	struct routine *caller, *callee;
	struct indirect_call *site; /* one of the caller's, or NULL if it is not known which */
	double stacks, calls;
};

struct finder {
	struct module *module;
	const struct map *routines;
	ARRAY(struct sighting) sightings;
};

static struct routine *
routine_at(const struct finder *f, uint64_t address)
{
	struct routine *routine =
	    map_get_id(f->routines, (uintptr_t)module_function_at(f->module, address));

	return routine && routine->arcs ? routine : NULL;
}

static int
compare_with_call(const void *instruction, const void *call)
{
	return COMPARE(*(const size_t *)instruction,
		       ((const struct indirect_call *)call)->instruction);
}

/* Notes how a callee was reached, from the address to which its stack returns. */
static void
read_frame(struct finder *f, struct routine *caller, uint64_t back, struct sighting seen)
{
	const size_t index = function_index_of(caller->function, back - 1);
	const struct instruction *call = &caller->function->instructions[index];

	/* Without frame pointers, most addresses follow no call. */
	if (call->address + call->length != back)
		return;
	if (call->kind == INSTRUCTION_INDIRECT_CALL) {
		seen.caller = caller;
		seen.site =
		    bsearch(&index, caller->indirect_calls.items, caller->indirect_calls.len,
			    sizeof *seen.site, compare_with_call);
	} else if (call->kind == INSTRUCTION_CALL &&
		   routine_entries(seen.callee) > 2 * seen.callee->called) {
		seen.caller = routine_at(f, call->target);
	}
	if (seen.caller && (seen.site || seen.caller != seen.callee))
		*ARRAY_PUSH(f->sightings) = seen;
}

static void
read_stack(struct finder *f, const struct call_stack *stack)
{
	struct routine *callee = routine_at(f, stack->addresses[0]);

	for (size_t i = 1; i < stack->depth; i++) {
		const uint64_t back = stack->addresses[i];
		struct routine *caller = back == ELSEWHERE ? NULL : routine_at(f, back - 1);
		const struct sighting seen = {.callee = callee, .stacks = (double)stack->count};

		if (callee)
			callee->stacks += seen.stacks;
		if (callee && caller && stack->count)
			read_frame(f, caller, back, seen);
		callee = caller;
	}
}

static uint64_t
site_address(const struct sighting *s)
{
	return s->site ? s->caller->function->instructions[s->site->instruction].address : 0;
}

static int
compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	if (a->site != b->site)
		return COMPARE(site_address(a), site_address(b));
	if (a->caller != b->caller)
		return COMPARE(a->caller->function->entry, b->caller->function->entry);
	return COMPARE(a->callee->function->entry, b->callee->function->entry);
}

/* Sorts them by site, with the unknown ones first, and adds up equal ones. */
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

static double
site_weight(const struct sighting *seen, const struct indirect_call *site)
{
	const bool is_taken = site->usual_callee && site->usual_callee != seen->callee;

	if (!seen->caller->is_live[site->arc])
		return 0;
	return seen->caller->arcs[site->arc].flow * (is_taken ? TAKEN_SITE_WEIGHT : 1);
}

/* Divides the stacks that skipped their caller among its indirect calls. */
static void
find_unknown_sites(struct finder *f)
{
	for (size_t i = 0; i < f->sightings.len; i++) {
		const struct sighting *s = &f->sightings.items[i];

		if (s->site && s->stacks > s->site->usual_stacks) {
			s->site->usual_callee = s->callee;
			s->site->usual_stacks = s->stacks;
		}
	}
	for (size_t i = 0; i < f->sightings.len && !f->sightings.items[i].site; i++) {
		const struct sighting seen = f->sightings.items[i];
		struct indirect_call *sites = seen.caller->indirect_calls.items;
		double total = 0;

		for (size_t j = 0; j < seen.caller->indirect_calls.len; j++)
			total += site_weight(&seen, &sites[j]);
		for (size_t j = 0; j < seen.caller->indirect_calls.len; j++)
			if (site_weight(&seen, &sites[j]) > 0)
				*ARRAY_PUSH(f->sightings) = (struct sighting){
				    seen.caller, seen.callee, &sites[j],
				    .stacks = seen.stacks * site_weight(&seen, &sites[j]) / total};
	}
}

/* A seeming target is none if another target of the same site calls it directly. */
static void
count_calls(struct sighting *first, const struct sighting *end)
{
	struct map reached_later = {0};

	for (const struct sighting *s = first; s < end; s++) {
		for (size_t i = 0; i < s->callee->calls.len; i++) {
			const struct call *call = &s->callee->calls.items[i];

			if (call->is_direct && call->callee != s->callee &&
			    s->callee->is_live[call->arc] &&
			    !map_get_id(&reached_later, (uintptr_t)call->callee))
				map_put_id(&reached_later, (uintptr_t)call->callee, first);
		}
	}
	for (struct sighting *s = first; s < end; s++)
		if (!map_get_id(&reached_later, (uintptr_t)s->callee))
			s->calls = routine_entries(s->callee) * s->stacks / s->callee->stacks;
	map_free(&reached_later);
}

/* A site may have further targets, in other modules, so its flow need not be used up. */
static void
add_targets(struct sighting *first, const struct sighting *end)
{
	struct routine *caller = first->caller;
	struct call call = {.instruction = first->site->instruction, .arc = first->site->arc};
	double calls = 0;

	count_calls(first, end);
	for (const struct sighting *s = first; s < end; s++)
		calls += s->calls;
	for (const struct sighting *s = first; s < end; s++) {
		call.callee = s->callee;
		call.share = s->calls / MAX(calls, caller->arcs[call.arc].flow);
		if (call.share > 0)
			*ARRAY_PUSH(caller->calls) = call;
	}
}

bool
add_indirect_calls(struct module *module, const struct map *routines)
{
	struct finder f = {.module = module, .routines = routines};

	for (size_t i = 0; i < module->stacks.len; i++)
		read_stack(&f, &module->stacks.items[i]);
	add_up_sightings(&f);
	find_unknown_sites(&f);
	add_up_sightings(&f);
	for (size_t first = 0, end = 0; first < f.sightings.len; first = end) {
		struct sighting *all = f.sightings.items;

		while (end < f.sightings.len && all[end].site == all[first].site)
			end++;
		if (all[first].site)
			add_targets(&all[first], &all[end]);
	}
	free(f.sightings.items);
	return f.sightings.len > 0;
}
