/*
 * Recursive balanced bisection (Dhulipala et al., KDD 2016; Hoag et al., LCTES 2024).
 *
 * Each trace is cut into stages. The functions that it has called by the end of a stage are a set
 * that should lie on few pages, and the set matters for as long as the stage lasts. Having k of a
 * set among n functions costs about k log(n / k), so a set pulls each of its members towards the
 * half in which it is denser, by the logarithm of the ratio of the densities. A round sorts the
 * functions by the pull on them and cuts the list again. No function counts towards its own pull,
 * or it would stay where it began; and half of a pull is carried over, or rounds would swing.
 *
 * The sets of a trace are nested, so one sum per stage gives the pull of all of them.
 * All arithmetic is on integers, to give one order on every machine.
 */
#include "partition.h"

#include "base/sort.h"

enum { STAGES = 16, MOST_ROUNDS = 30, MOST_IDLE_ROUNDS = 3 };

/* A pull is under 2^32 steps * 2^10 of weight * 2^(14 + 6) of logarithm, and fits an int64_t. */
enum { MOST_WEIGHT = 1 << 10, LOG_FRACTION_BITS = 14 };

enum side { LEFT, RIGHT };

struct stage {
	int64_t weight;
	uint32_t arrivals[2]; /* how many functions on each side are first called in it */
	int64_t pull[2];      /* to the left, on each of those */
};

struct function {
	ARRAY(size_t) stages; /* in which it is first called, one for each trace that calls it */
	uint64_t urgency;     /* the weight of all the sets that it is in */
	int64_t pull;
	enum side side, best_side;
};

struct graph {
	struct function *functions;
	struct stage *stages; /* STAGES for each trace */
	int32_t *logs;	      /* of 2k + 3: the constant keeps a rare set from pulling hard */

	ARRAY(size_t) active; /* the traces that call a function of the part in hand */
	bool *is_active;
};

/* The functions that are being cut in two. */
struct part {
	struct keyed *members;
	size_t count, left;
	int bits; /* in count; costs are scaled down by as many, to fit */
	int64_t least_cost;
};

/* Squaring a mantissa doubles its logarithm, which shifts out the next bit. */
static int32_t
fixed_log2(uint64_t value)
{
	int32_t log = 0;

	while (value >> log > 1)
		log++;

	uint64_t mantissa = value << (63 - log) >> 32; /* 1.31 bits */

	for (int i = 0; i < LOG_FRACTION_BITS; i++) {
		mantissa = mantissa * mantissa >> 31;

		int32_t bit = (int32_t)(mantissa >> 32);

		mantissa >>= bit;
		log = log * 2 + bit;
	}
	return log;
}

static uint64_t
full_weight(const struct trace *trace)
{
	return saturating_mul(trace->weight, trace->times);
}

static void
add_trace(struct graph *graph, size_t index, const struct trace *trace, uint64_t weight)
{
	uint32_t step = 0;

	for (size_t i = 0; i < STAGES; i++) {
		size_t stage = index * STAGES + i;
		uint32_t end = (uint32_t)((uint64_t)trace->length * (i + 1) / STAGES);

		graph->stages[stage].weight = (int64_t)(weight * (end - step));
		for (; step < end; step++) {
			struct function *function = &graph->functions[trace->steps[step]];
			size_t known = function->stages.len;

			if (known && function->stages.items[known - 1] / STAGES == index)
				continue;
			*ARRAY_PUSH(function->stages) = stage;
			function->urgency += weight * (trace->length - step);
		}
	}
	/* The last set outlasts the trace. */
	graph->stages[(index + 1) * STAGES - 1].weight *= 2;
}

static void
graph_init(struct graph *graph, const struct traces *traces)
{
	const trace_list *training = &traces->training;
	struct ratio scale = {MOST_WEIGHT, 1};

	*graph = (struct graph){
	    .functions = xcalloc(traces->names.len, sizeof *graph->functions),
	    .stages = xcalloc(training->len, STAGES * sizeof *graph->stages),
	    .logs = xmalloc_array(traces->names.len + 1, sizeof *graph->logs),
	    .is_active = xcalloc(training->len, sizeof *graph->is_active),
	};
	for (size_t k = 0; k <= traces->names.len; k++)
		graph->logs[k] = fixed_log2(2 * (uint64_t)k + 3);
	for (size_t i = 0; i < training->len; i++)
		scale.denominator = MAX(scale.denominator, full_weight(&training->items[i]));
	for (size_t i = 0; i < training->len; i++) {
		uint64_t weight = scale_nearest(full_weight(&training->items[i]), scale);

		add_trace(graph, i, &training->items[i], MAX(weight, 1));
	}
}

static void
graph_free(struct graph *graph, size_t functions)
{
	for (size_t i = 0; i < functions; i++)
		free(graph->functions[i].stages.items);
	free(graph->functions);
	free(graph->stages);
	free(graph->logs);
	free(graph->active.items);
	free(graph->is_active);
}

static void
enter(struct graph *graph, struct function *function, enum side side)
{
	function->side = side;
	function->pull = 0;
	for (size_t i = 0; i < function->stages.len; i++) {
		size_t stage = function->stages.items[i], trace = stage / STAGES;

		graph->stages[stage].arrivals[side]++;
		if (!graph->is_active[trace])
			*ARRAY_PUSH(graph->active) = trace;
		graph->is_active[trace] = true;
	}
}

static void
move(struct graph *graph, struct function *function, enum side to)
{
	enum side from = function->side;

	function->side = to;
	for (size_t i = 0; from != to && i < function->stages.len; i++) {
		uint32_t *arrivals = graph->stages[function->stages.items[i]].arrivals;

		arrivals[from]--;
		arrivals[to]++;
	}
}

static void
leave_all(struct graph *graph)
{
	while (graph->active.len) {
		size_t trace = graph->active.items[--graph->active.len];

		graph->is_active[trace] = false;
		for (size_t i = trace * STAGES; i < (trace + 1) * STAGES; i++)
			graph->stages[i].arrivals[LEFT] = graph->stages[i].arrivals[RIGHT] = 0;
	}
}

/* Sets the pulls of a trace's stages, and returns the cost of its sets. */
static int64_t
weigh_trace(struct stage *stages, const int32_t *logs, const struct part *part)
{
	const int64_t all_left = logs[part->left], all_right = logs[part->count - part->left];
	uint32_t left = 0, right = 0;
	int64_t cost = 0;

	for (struct stage *stage = stages; stage < stages + STAGES; stage++) {
		left += stage->arrivals[LEFT];
		right += stage->arrivals[RIGHT];

		int64_t rare_left = all_left - logs[left], rare_right = all_right - logs[right];

		cost += stage->weight * ((left * rare_left + right * rare_right) >> part->bits);
		stage->pull[LEFT] =
		    stage->weight * (rare_right - all_left + logs[left - (left > 0)]);
		stage->pull[RIGHT] =
		    stage->weight * (all_right - logs[right - (right > 0)] - rare_left);
	}
	for (size_t i = STAGES - 1; i > 0; i--) {
		stages[i - 1].pull[LEFT] += stages[i].pull[LEFT];
		stages[i - 1].pull[RIGHT] += stages[i].pull[RIGHT];
	}
	return cost;
}

/* Sorts the part by its keys, and cuts it. Returns what that saves on the cheapest cut so far. */
static int64_t
try_cut(struct graph *graph, struct part *part)
{
	int64_t cost = 0;

	sort_keyed(part->members, part->count);
	for (size_t i = 0; i < part->count; i++)
		move(graph, part->members[i].item, i < part->left ? LEFT : RIGHT);
	for (size_t i = 0; i < graph->active.len; i++)
		cost +=
		    weigh_trace(&graph->stages[graph->active.items[i] * STAGES], graph->logs, part);

	int64_t saving = part->least_cost - cost;

	if (saving <= 0)
		return saving;
	part->least_cost = cost;
	for (size_t i = 0; i < part->count; i++) {
		struct function *function = part->members[i].item;

		function->best_side = function->side;
	}
	return saving;
}

/* The orders in which a part is tried. */
typedef uint64_t ranking(const struct graph *graph, struct function *function);

static uint64_t
by_urgency(const struct graph *graph, struct function *function)
{
	(void)graph;
	return ~function->urgency;
}

static uint64_t
by_first_mention(const struct graph *graph, struct function *function)
{
	return (uint64_t)(function - graph->functions);
}

static uint64_t
by_best_side(const struct graph *graph, struct function *function)
{
	(void)graph;
	return function->best_side;
}

static uint64_t
by_pull(const struct graph *graph, struct function *function)
{
	int64_t pull = 0;

	for (size_t i = 0; i < function->stages.len; i++)
		pull += graph->stages[function->stages.items[i]].pull[function->side];
	function->pull = function->pull / 2 + pull / 2;
	return (uint64_t)INT64_MAX - (uint64_t)function->pull;
}

static struct part *
rank(const struct graph *graph, struct part *part, ranking *key_of)
{
	for (size_t i = 0; i < part->count; i++)
		part->members[i].key = key_of(graph, part->members[i].item);
	return part;
}

/* Urgency alone would interleave traces that share nothing, in a balance that no pull upsets. */
static void
find_cut(struct graph *graph, struct part *part)
{
	for (size_t i = 0; i < part->count; i++)
		enter(graph, part->members[i].item, i < part->left ? LEFT : RIGHT);
	try_cut(graph, rank(graph, part, by_urgency));
	if (try_cut(graph, rank(graph, part, by_first_mention)) <= 0)
		try_cut(graph, rank(graph, part, by_urgency));
	for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < MOST_IDLE_ROUNDS; round++) {
		int64_t saving = try_cut(graph, rank(graph, part, by_pull));

		if (saving == 0)
			break;
		idle = saving > 0 ? 0 : idle + 1;
	}
	leave_all(graph);
	sort_keyed(rank(graph, part, by_best_side)->members, part->count);
}

/* Cuts only between pages. */
static void
/* NOLINTNEXTLINE(misc-no-recursion): each call has half as many pages */
bisect(struct graph *graph, struct keyed *members, size_t count)
{
	size_t pages = (count + PAGE_FUNCTIONS - 1) / PAGE_FUNCTIONS;
	struct part part = {members, count, pages / 2 * PAGE_FUNCTIONS, .least_cost = INT64_MAX};

	sort_keyed(rank(graph, &part, by_urgency)->members, count);
	if (pages < 2)
		return;
	part.bits = graph->logs[count] >> LOG_FRACTION_BITS;
	find_cut(graph, &part);
	bisect(graph, members, part.left);
	bisect(graph, members + part.left, count - part.left);
}

size_t
partition(const struct traces *traces, uint32_t *order)
{
	struct keyed *all = xmalloc_array(traces->names.len, sizeof *all);
	struct graph graph;
	size_t count = 0;

	graph_init(&graph, traces);
	for (size_t i = 0; i < traces->names.len; i++)
		if (graph.functions[i].stages.len)
			all[count++].item = &graph.functions[i];
	bisect(&graph, all, count);
	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)((struct function *)all[i].item - graph.functions);
	graph_free(&graph, traces->names.len);
	free(all);
	return count;
}
