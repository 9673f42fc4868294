/* Estimates the sampled functions in turn, and lets callers and callees correct each other. */
#include "estimate.h"

#include "indirect.h"
#include "live.h"

/* Each round carries evidence one call further. */
enum { ROUNDS = 4 };

/* It is the same for every recording, so that a longer one weighs more in a sum. */
static const double COUNTS_PER_FLOW = 1000;

/*
 * If an instruction has more samples than this, as in a fleet's sum, all are scaled down for the
 * estimate. Its few steps cannot settle flows that lie much further apart.
 */
static const double MOST_SAMPLES = 1e5;

/* A good profile has all but one in ten of its samples in blocks that have at least five. */
enum { TOLERATED_ONE_IN = 10, WANTED_SAMPLES = 5 };

struct estimate {
	struct module *module;
	ARRAY(struct routine *) routines; /* the sampled functions, and all that they call */
	struct map by_function;
	uint64_t most_samples; /* on one instruction */
};

static struct routine *
routine_of(struct estimate *e, struct function *function)
{
	struct routine *r = map_get_id(&e->by_function, (uintptr_t)function);

	if (!r) {
		r = *ARRAY_PUSH(e->routines) = xcalloc(1, sizeof *r);
		r->function = function;
		r->may_return = function_may_return(function);
		map_put_id(&e->by_function, (uintptr_t)function, r);
	}
	return r;
}

static struct routine *
routine_entered_at(struct estimate *e, uint64_t address)
{
	struct function *function = module_function_at(e->module, address);

	return function && function->entry == address ? routine_of(e, function) : NULL;
}

/* Gives the instructions their samples, and each sampled function a routine. */
static void
place_samples(struct estimate *e)
{
	for (size_t i = 0; i < e->module->samples.len; i++) {
		const struct sampled_address sample = e->module->samples.items[i];
		const struct site site = module_site(e->module, sample.address);

		if (site.function && sample.count) {
			uint64_t *count = &site.function->counts[site.index];

			*count = saturating_add(*count, sample.count);
			e->most_samples = MAX(e->most_samples, *count);
			routine_of(e, site.function);
		}
	}
}

static bool
call_returns(void *estimate, uint64_t address)
{
	const struct routine *callee = routine_entered_at(estimate, address);

	return !callee || callee->may_return;
}

static void
add_call(struct estimate *e, struct routine *r, uint32_t instruction, uint32_t arc)
{
	struct routine *callee =
	    routine_entered_at(e, r->function->instructions[instruction].target);

	if (callee)
		*ARRAY_PUSH(r->calls) =
		    (struct call){callee, instruction, arc, .is_direct = true, .share = 1};
}

static void
start(struct estimate *e, struct routine *r)
{
	const struct instruction *instructions = r->function->instructions;
	const struct graph *graph = &r->graph;

	graph_build(&r->graph, e->module, r->function, call_returns, e);
	r->scale = MAX(1, (double)e->most_samples / MOST_SAMPLES);
	routine_start(r);
	for (size_t number = FIRST_BLOCK; number < graph->blocks.len; number++) {
		const struct block block = graph->blocks.items[number];

		for (uint32_t i = block.first; i < block.end; i++) {
			const uint8_t kind = instructions[i].kind;

			if (kind == INSTRUCTION_CALL)
				add_call(e, r, i, block_arc(r, number));
			else if (kind == INSTRUCTION_INDIRECT_CALL ||
				 (kind == INSTRUCTION_INDIRECT_JUMP && !graph->has_cases))
				*ARRAY_PUSH(r->indirect_calls) = (struct indirect_call){
				    .instruction = i, .arc = block_arc(r, number)};
		}
	}
	for (uint32_t i = 0; i < graph->edges.len; i++) {
		const struct edge edge = graph->edges.items[i];

		if (edge.from >= FIRST_BLOCK && edge.to == OUTSIDE && !edge.is_rare)
			add_call(e, r, graph->blocks.items[edge.from].end - 1, i);
	}
}

static void
add_up_calls(struct estimate *e)
{
	for (size_t i = 0; i < e->routines.len; i++) {
		e->routines.items[i]->called = 0;
		e->routines.items[i]->is_called_live = false;
	}
	for (size_t i = 0; i < e->routines.len; i++) {
		const struct routine *r = e->routines.items[i];

		for (size_t j = 0; j < r->calls.len; j++) {
			struct call *call = &r->calls.items[j];

			call->flow = r->arcs[call->arc].flow * call->share;
			call->callee->called += call->flow;
			call->callee->is_called_live |= r->is_live[call->arc];
		}
	}
}

static void
find_flows(struct estimate *e)
{
	struct network scratch = {0};

	for (int round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < e->routines.len; i++) {
			struct routine *r = e->routines.items[i];

			if (!r->arcs && r->is_called_live)
				start(e, r);
			if (!r->arcs)
				continue;
			routine_refine(r, &scratch);
			find_live_arcs(r, e->module->shortfall > 1);
		}
		add_up_calls(e);
	}
	network_free(&scratch);
}

/* How many times as many samples a good profile needs. */
static unsigned
find_shortfall(const struct estimate *e)
{
	uint64_t total = 0, sparse = 0;
	uint64_t in_blocks_with[WANTED_SAMPLES] = {0};

	for (size_t i = 0; i < e->routines.len; i++) {
		const struct routine *r = e->routines.items[i];

		for (size_t block = FIRST_BLOCK; block < r->graph.blocks.len; block++) {
			const uint64_t samples = routine_block_samples(r, block);

			total = saturating_add(total, samples);
			if (samples < WANTED_SAMPLES)
				in_blocks_with[samples] += samples;
		}
	}

	/* Blocks with one sample hide how many have none, so their share scales the answer. */
	const uint64_t tolerated = MAX(1, total / TOLERATED_ONE_IN);

	if (in_blocks_with[1] > tolerated)
		return (unsigned)(WANTED_SAMPLES * in_blocks_with[1] / tolerated);
	for (unsigned samples = 1; samples < WANTED_SAMPLES; samples++)
		if ((sparse += in_blocks_with[samples]) >= tolerated)
			return (WANTED_SAMPLES + samples - 1) / samples;
	return 1;
}

static uint64_t
count_of(const struct routine *r, size_t arc, double share)
{
	const double count = r->arcs[arc].flow * share * r->scale * COUNTS_PER_FLOW + 0.5;

	if (!r->is_live[arc])
		return 0;
	return count < (double)INT64_MAX ? MAX(1, (uint64_t)count) : INT64_MAX;
}

static void
set_counts(struct module *module, struct routine *r)
{
	struct function *function = r->function;

	function->has_run = r->is_live[0];
	memset(function->counts, 0, function->instruction_count * sizeof *function->counts);
	for (size_t number = FIRST_BLOCK; number < r->graph.blocks.len; number++) {
		const struct block block = r->graph.blocks.items[number];

		for (size_t i = block.first; i < block.end; i++)
			function->counts[i] = count_of(r, block_arc(r, number), 1);
	}
	for (size_t i = 0; i < r->calls.len; i++) {
		const struct call *call = &r->calls.items[i];
		struct routine *callee = call->callee;
		const uint64_t count = count_of(r, call->arc, call->share);

		if (!count || !callee->arcs || !callee->is_live[0])
			continue;
		*ARRAY_PUSH(module->branches) =
		    (struct address_pair){function->instructions[call->instruction].address,
					  callee->function->entry, count};
		callee->call_count = saturating_add(callee->call_count, count);
	}
}

/* The entries that no known call explains still belong in the head count. */
static void
add_unknown_callers(struct module *module, const struct routine *r)
{
	const uint64_t unexplained = saturating_sub(count_of(r, 0, 1), r->call_count);

	if (unexplained)
		*ARRAY_PUSH(module->branches) =
		    (struct address_pair){ELSEWHERE, r->function->entry, unexplained};
}

void
estimate_counts(struct module *module)
{
	struct estimate e = {.module = module};

	place_samples(&e);
	for (size_t i = 0, sampled = e.routines.len; i < sampled; i++)
		start(&e, e.routines.items[i]);
	module->shortfall = find_shortfall(&e);
	find_flows(&e);
	/* The targets of indirect calls are found from the flows, and then correct them in turn. */
	if (add_indirect_calls(module, &e.by_function)) {
		add_up_calls(&e);
		find_flows(&e);
	}
	for (size_t i = 0; i < e.routines.len; i++)
		if (e.routines.items[i]->arcs)
			set_counts(module, e.routines.items[i]);
	for (size_t i = 0; i < e.routines.len; i++) {
		if (e.routines.items[i]->arcs)
			add_unknown_callers(module, e.routines.items[i]);
		routine_free(e.routines.items[i]);
	}
	free(e.routines.items);
	map_free(&e.by_function);
}
