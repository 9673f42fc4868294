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

/* A pull is under 2^32 steps * 2^10 of weight * 2^(14 + 6) of logarithm, and fits an int64_t. */
enum { STAGES = 16, MOST_ROUNDS = 20, MOST_WEIGHT = 1 << 10, LOG_FRACTION_BITS = 14 };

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
	enum side side;
};

struct graph {
	struct function *functions;
	struct stage *stages; /* STAGES for each trace */
	int32_t *logs;	      /* of 2k + 3: the constant keeps a rare set from pulling hard */

	ARRAY(size_t) active; /* the traces that call a function of the part in hand */
	bool *is_active;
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
cross(struct graph *graph, struct function *function)
{
	enum side from = function->side;

	function->side = from == LEFT ? RIGHT : LEFT;
	for (size_t i = 0; i < function->stages.len; i++) {
		uint32_t *arrivals = graph->stages[function->stages.items[i]].arrivals;

		arrivals[from]--;
		arrivals[function->side]++;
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

/* bias is the logarithm of the ratio of the sides' sizes. */
static void
weigh_trace(struct stage *stages, const int32_t *logs, int32_t bias)
{
	uint32_t left = 0, right = 0;

	for (size_t i = 0; i < STAGES; i++) {
		left += stages[i].arrivals[LEFT];
		right += stages[i].arrivals[RIGHT];

		int32_t from_left = logs[left - (left > 0)] - logs[right];
		int32_t from_right = logs[left] - logs[right - (right > 0)];

		stages[i].pull[LEFT] = stages[i].weight * (from_left - bias);
		stages[i].pull[RIGHT] = stages[i].weight * (from_right - bias);
	}
	for (size_t i = STAGES - 1; i > 0; i--) {
		stages[i - 1].pull[LEFT] += stages[i].pull[LEFT];
		stages[i - 1].pull[RIGHT] += stages[i].pull[RIGHT];
	}
}

/* Returns whether any function changed sides. */
static bool
run_round(struct graph *graph, struct keyed *part, size_t count, size_t left)
{
	int32_t bias = graph->logs[left] - graph->logs[count - left];
	bool moved = false;

	for (size_t i = 0; i < graph->active.len; i++)
		weigh_trace(&graph->stages[graph->active.items[i] * STAGES], graph->logs, bias);
	for (size_t i = 0; i < count; i++) {
		struct function *function = part[i].item;
		int64_t pull = 0;

		for (size_t j = 0; j < function->stages.len; j++)
			pull += graph->stages[function->stages.items[j]].pull[function->side];
		function->pull = function->pull / 2 + pull / 2;
		part[i].key = (uint64_t)INT64_MAX - (uint64_t)function->pull;
	}
	sort_keyed(part, count);
	for (size_t i = 0; i < count; i++) {
		struct function *function = part[i].item;

		if (function->side != (i < left ? LEFT : RIGHT)) {
			cross(graph, function);
			moved = true;
		}
	}
	return moved;
}

static void
sort_by_urgency(struct keyed *part, size_t count)
{
	for (size_t i = 0; i < count; i++)
		part[i].key = ~((const struct function *)part[i].item)->urgency;
	sort_keyed(part, count);
}

/* Cuts only between pages. */
static void
bisect(struct graph *graph, struct keyed *part,
       size_t count) /* NOLINT(misc-no-recursion): halves */
{
	size_t pages = (count + PAGE_FUNCTIONS - 1) / PAGE_FUNCTIONS;
	size_t left = pages / 2 * PAGE_FUNCTIONS;

	sort_by_urgency(part, count);
	if (pages < 2)
		return;
	for (size_t i = 0; i < count; i++)
		enter(graph, part[i].item, i < left ? LEFT : RIGHT);
	for (int round = 0; round < MOST_ROUNDS; round++)
		if (!run_round(graph, part, count, left))
			break;
	leave_all(graph);
	bisect(graph, part, left);
	bisect(graph, part + left, count - left);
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
