/*
 * Weighs the evidence for how often each block of a function ran. Each piece of evidence becomes
 * samples and exposure on an arc, and network.h finds the flow that explains them best. The
 * constants were fitted to the true counts of a database, an interpreter, a compressor and a
 * parser.
 */
#include "routine.h"

#include <math.h>

/*
 * An interrupt waits for the oldest unfinished instruction, and reports the next. So the samples
 * that an instruction expects depend on the one before it.
 */
static const double AFTER_MEMORY = 1;
static const double AFTER_BRANCH = 0.5;
static const double AFTER_OTHER = 0.35;

/* Above this flow, the error of the costs above matters more than the chance in sampling. */
static const double NOISY_FLOW = 0.25;

/* Samples beyond this many for each unit of flow, and a few more, are taken for a stall. */
static const double USUAL_PER_FLOW = 1.5;
static const double USUAL_EXTRA = 2;

/* The weight, in samples, of the belief that a branch goes each way equally often. */
static const double BRANCH_PRIOR = 0.2;

/*
 * The weight, in instructions, of the belief that a function is entered as often as it is called.
 */
static const double CALL_WEIGHT = 10;

/* A function that is entered so many times more often than it is called has unknown callers. */
static const double MOST_ENTRIES_PER_CALL = 10;

/* The weight, in instructions without a sample, of the belief that a rare edge is not taken. */
static const double RARE_WEIGHT = 10;

/* Every arc gets this share of a sample, so that no flow reaches 0. */
static const double LEAST_SAMPLES = 1e-3;

enum { NEWTON_STEPS = 8 };

static double
cost_at(const struct function *function, struct block block, size_t index)
{
	if (index == block.first)
		return AFTER_BRANCH;

	const struct instruction *before = &function->instructions[index - 1];
	const bool is_return =
	    before->kind == INSTRUCTION_CALL || before->kind == INSTRUCTION_INDIRECT_CALL;

	return before->touches_memory || is_return ? AFTER_MEMORY : AFTER_OTHER;
}

/* How much a sample counts. Once there are many, more of them say little that is new. */
static double
trust(double flow)
{
	return NOISY_FLOW / (NOISY_FLOW + flow);
}

/* A cache miss piles samples on one instruction. It counts for at most twice the usual. */
static double
without_stall(double samples, double flow)
{
	const double usual = USUAL_PER_FLOW * flow + USUAL_EXTRA;

	return samples <= usual ? samples : usual * (2 - usual / samples);
}

static void
weigh_block(struct routine *r, size_t number)
{
	const struct block block = r->graph.blocks.items[number];
	struct arc *arc = &r->arcs[block_arc(r, number)];
	double cost = 0, samples = LEAST_SAMPLES;

	for (size_t i = block.first; i < block.end; i++) {
		cost += cost_at(r->function, block, i);
		samples += without_stall((double)r->function->counts[i] / r->scale, arc->flow);
	}
	arc->exposure = trust(arc->flow) * cost;
	arc->samples = trust(arc->flow) * samples;
}

/* Where samples are few, this keeps both sides of a branch warm. */
static void
weigh_branch(struct routine *r, const uint32_t *edges, uint32_t count)
{
	double flow = 0;

	for (uint32_t i = 0; i < count; i++)
		flow += r->arcs[edges[i]].flow;
	for (uint32_t i = 0; i < count; i++) {
		r->arcs[edges[i]].samples += BRANCH_PRIOR / count;
		r->arcs[edges[i]].exposure += BRANCH_PRIOR / flow;
	}
}

static void
pull_toward(struct arc *arc, double flow, double weight)
{
	arc->samples += weight * flow;
	arc->exposure += weight;
}

/* How firmly a function's entries and its known calls should agree. */
static double
call_weight(const struct routine *callee)
{
	const double entries = routine_entries(callee);
	const double most = MOST_ENTRIES_PER_CALL * callee->called;
	const double explained = entries > most ? most / entries : 1;

	return CALL_WEIGHT * trust(MAX(entries, callee->called)) * explained * explained;
}

/* A callee's entries are divided among its calls in the proportions that those have so far. */
static void
weigh_calls(struct routine *r)
{
	for (size_t i = 0; i < r->calls.len; i++) {
		const struct call *call = &r->calls.items[i];
		const struct routine *callee = call->callee;

		if (callee->called > 0)
			pull_toward(&r->arcs[call->arc],
				    routine_entries(callee) * call->flow / callee->called /
					call->share,
				    call_weight(callee) * call->share);
	}
	pull_toward(&r->arcs[0], r->called, call_weight(r));
}

static void
weigh(struct routine *r, const struct adjacency *out)
{
	for (size_t i = 0; i < r->graph.edges.len; i++) {
		struct arc *arc = &r->arcs[i];

		arc->samples = trust(arc->flow) * LEAST_SAMPLES;
		arc->exposure =
		    r->graph.edges.items[i].is_rare ? trust(arc->flow) * RARE_WEIGHT : 0;
	}
	for (size_t block = DISPATCH; block < r->graph.blocks.len; block++) {
		const uint32_t ways = out->starts[block + 1] - out->starts[block];

		weigh_block(r, block);
		if (ways > 1)
			weigh_branch(r, &out->edges[out->starts[block]], ways);
	}
	weigh_calls(r);
}

uint64_t
routine_block_samples(const struct routine *r, size_t number)
{
	const struct block block = r->graph.blocks.items[number];
	uint64_t samples = 0;

	for (size_t i = block.first; i < block.end; i++)
		samples = saturating_add(samples, r->function->counts[i]);
	return samples;
}

/* Each block is an arc between two nodes, but OUTSIDE is node 0 alone. */
static uint32_t
node_before(size_t block)
{
	return block == OUTSIDE ? 0 : 2 * (uint32_t)block - 1;
}

static uint32_t
node_after(size_t block)
{
	return 2 * (uint32_t)block;
}

void
routine_start(struct routine *r)
{
	r->arcs = xcalloc(routine_arc_count(r), sizeof *r->arcs);
	r->is_live = xcalloc(routine_arc_count(r), sizeof *r->is_live);
	for (size_t i = DISPATCH; i < r->graph.blocks.len; i++) {
		const struct block block = r->graph.blocks.items[i];
		const double samples =
		    (double)routine_block_samples(r, i) / r->scale + BRANCH_PRIOR;
		const double cost = (block.end - block.first + 1) * AFTER_BRANCH;

		r->arcs[block_arc(r, i)] =
		    (struct arc){node_before(i), node_after(i), .flow = samples / cost};
	}
	for (size_t i = 0; i < r->graph.edges.len; i++) {
		const struct edge edge = r->graph.edges.items[i];
		const size_t from = edge.from == OUTSIDE ? edge.to : edge.from;
		const size_t to = edge.to == OUTSIDE ? edge.from : edge.to;
		const double flow =
		    sqrt(r->arcs[block_arc(r, from)].flow * r->arcs[block_arc(r, to)].flow);

		r->arcs[i] =
		    (struct arc){node_after(edge.from), node_before(edge.to), .flow = flow};
	}
}

void
routine_refine(struct routine *r, struct network *scratch)
{
	struct adjacency out = graph_adjacency(&r->graph, FORWARD);

	network_prepare(scratch, r->arcs, routine_arc_count(r), 2 * r->graph.blocks.len - 1);
	for (int step = 0; step < NEWTON_STEPS; step++) {
		weigh(r, &out);
		network_step(scratch, r->arcs);
	}
	adjacency_free(&out);
}

void
routine_free(struct routine *r)
{
	graph_free(&r->graph);
	free(r->arcs);
	free(r->is_live);
	free(r->calls.items);
	free(r->indirect_calls.items);
	free(r);
}
