/*
 * Orders functions for few page faults at start-up, by recursive balanced bisection (Dhulipala et
 * al., KDD 2016; Hoag et al., LCTES 2024).
 *
 * Each trace is cut into stages. The functions that it has called by the end of a stage form a set
 * that should lie on few pages, and the set is weighted by the length of the stage. Having k of a
 * set among n functions costs about k log(n / k). So a set "pulls" each of its members towards the
 * half in which the set is denser, by the logarithm of the ratio of the densities.
 *
 * Each round gives the left half to the functions that are pulled left hardest. A function is left
 * out of the densities for its own pull, or it would never move. Half of each pull is carried over
 * to the next round, or functions would swing between the halves.
 *
 * The sets of a trace are nested, so one running sum over its stages gives the pull of all of them.
 * All arithmetic is on integers, so that every machine gives the same order.
 */
#include "partition.h"

#include "base/bytes.h"
#include "base/sort.h"

enum { STAGES = 16, MAX_ROUNDS = 30, MAX_IDLE_ROUNDS = 3, LARGE_PART = 4096 };

/* A pull is under 2^32 steps * 2^10 of weight * 2^(14 + 6) of logarithm, and fits an int64_t. */
enum { MAX_WEIGHT = 1 << 10, LOG_FRACTION_BITS = 14 };

enum side { LEFT, RIGHT };

struct stage {
	int64_t weight;
	uint32_t arrivals[2]; /* how many functions on each side are first called in it */
	int64_t pull[2];      /* the leftward pull on each of those functions */
};

struct function {
	size_t *stages;	  /* for each trace that calls it, the stage of the first call */
	uint64_t urgency; /* the weight of all the sets that it is in */
	int64_t pull;
	uint32_t nstages;
	uint32_t index;		 /* in traces.names, which is in order of first mention */
	uint8_t side, best_side; /* each an enum side */
};

struct graph {
	struct function *functions;
	size_t *first_calls;  /* storage for the stages of all functions */
	struct stage *stages; /* STAGES for each trace */
	/* Logs[k] is log2(2k + 3). The 3 keeps a very small set from pulling hard. */
	int32_t *logs;

	ARRAY(size_t) active; /* the traces that call a function of the current part */
	bool *is_active;
	uint64_t *keys, *spare_keys; /* the ranking key of each function of the part */
	struct function *spare;
};

/* The functions that are being cut in two. */
struct part {
	struct function *members;
	size_t count, left;
	int bits; /* about log2(count); costs are shifted right by this to fit */
	int64_t least_cost;
};

/*
 * Returns log2(value) in fixed point. Squaring the mantissa doubles its logarithm, which yields the
 * next bit of the fraction.
 */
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
			uint32_t known = function->nstages;

			if (known && function->stages[known - 1] / STAGES == index)
				continue;
			function->stages[function->nstages++] = stage;
			function->urgency += weight * (trace->length - step);
		}
	}
	/* The last set stays in use after the trace ends, so it counts double. */
	graph->stages[(index + 1) * STAGES - 1].weight *= 2;
}

/*
 * Divides first_calls among the functions, with one slot for each time that a trace lists the
 * function.
 */
static void
allot_first_calls(struct graph *graph, const struct traces *traces)
{
	size_t *next = graph->first_calls;

	for (size_t i = 0; i < traces->training.len; i++)
		for (uint32_t step = 0; step < traces->training.items[i].length; step++)
			graph->functions[traces->training.items[i].steps[step]].nstages++;
	for (size_t i = 0; i < traces->names.len; i++) {
		const uint32_t room = graph->functions[i].nstages;

		graph->functions[i] = (struct function){.stages = next, .index = (uint32_t)i};
		next += room;
	}
}

static void
graph_init(struct graph *graph, const struct traces *traces)
{
	const trace_list *training = &traces->training;
	struct ratio scale = {MAX_WEIGHT, 1};

	*graph = (struct graph){
	    .functions = xcalloc(traces->names.len, sizeof *graph->functions),
	    .first_calls = xmalloc_array(traces->steps, sizeof *graph->first_calls),
	    .stages = xcalloc(training->len, STAGES * sizeof *graph->stages),
	    .logs = xmalloc_array(traces->names.len + 1, sizeof *graph->logs),
	    .is_active = xcalloc(training->len, sizeof *graph->is_active),
	    .keys = xmalloc_array(traces->names.len, sizeof *graph->keys),
	    .spare_keys = xmalloc_array(traces->names.len, sizeof *graph->spare_keys),
	    .spare = xmalloc_array(traces->names.len, sizeof *graph->spare),
	};
	allot_first_calls(graph, traces);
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
graph_free(struct graph *graph)
{
	free(graph->first_calls);
	free(graph->functions);
	free(graph->stages);
	free(graph->logs);
	free(graph->active.items);
	free(graph->is_active);
	free(graph->keys);
	free(graph->spare_keys);
	free(graph->spare);
}

static void
enter(struct graph *graph, struct function *function, enum side side)
{
	function->side = (uint8_t)side;
	function->pull = 0;
	for (size_t i = 0; i < function->nstages; i++) {
		size_t stage = function->stages[i], trace = stage / STAGES;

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

	function->side = (uint8_t)to;
	for (size_t i = 0; from != to && i < function->nstages; i++) {
		uint32_t *arrivals = graph->stages[function->stages[i]].arrivals;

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

/*
 * Returns the key that sorting would put at index *place, and sets *place to the number of equal
 * keys that would come before it. The keys are overwritten.
 */
static uint64_t
select_key(uint64_t *keys, size_t count, size_t *place)
{
	for (;;) {
		uint64_t differing = 0;
		size_t ones = 0, kept = 0;

		for (size_t i = 1; i < count; i++)
			differing |= keys[i] ^ keys[0];
		if (!differing)
			return keys[0];

		const unsigned bit = highest_bit(differing);

		for (size_t i = 0; i < count; i++)
			ones += keys[i] >> bit & 1;

		const bool wanted = *place >= count - ones;

		*place -= wanted ? count - ones : 0;
		for (size_t i = 0; i < count; i++) {
			keys[kept] = keys[i];
			kept += (keys[i] >> bit & 1) == wanted;
		}
		count = kept;
	}
}

/* Ranks a function for a cut. Smaller keys go left, and of equal keys the earlier function does. */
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
	(void)graph;
	return function->index;
}

/*
 * Ranks by pull. The lowest bit is the function's side, so that ties leave functions where they
 * are.
 */
static uint64_t
by_pull(const struct graph *graph, struct function *function)
{
	int64_t pull = 0;

	for (size_t i = 0; i < function->nstages; i++)
		pull += graph->stages[function->stages[i]].pull[function->side];
	function->pull = function->pull / 2 + pull / 2;
	return (((uint64_t)INT64_MAX - (uint64_t)function->pull) & ~UINT64_C(1)) | function->side;
}

static void
cut(struct graph *graph, const struct part *part, ranking *key_of)
{
	size_t ties_left = part->left;

	for (size_t i = 0; i < part->count; i++)
		graph->keys[i] = graph->spare_keys[i] = key_of(graph, &part->members[i]);

	const uint64_t border = select_key(graph->spare_keys, part->count, &ties_left);

	for (size_t i = 0; i < part->count; i++) {
		const bool wins_tie = graph->keys[i] == border && ties_left;

		ties_left -= wins_tie;
		move(graph, &part->members[i], graph->keys[i] < border || wins_tie ? LEFT : RIGHT);
	}
}

/*
 * Cuts a part by a ranking, and remembers the cut if it is the cheapest so far. Returns how much
 * cheaper it is than the best before it.
 */
static int64_t
try_cut(struct graph *graph, struct part *part, ranking *key_of)
{
	int64_t cost = 0;

	cut(graph, part, key_of);
	for (size_t i = 0; i < graph->active.len; i++)
		cost +=
		    weigh_trace(&graph->stages[graph->active.items[i] * STAGES], graph->logs, part);

	int64_t saving = part->least_cost - cost;

	if (saving <= 0)
		return saving;
	part->least_cost = cost;
	for (size_t i = 0; i < part->count; i++)
		part->members[i].best_side = part->members[i].side;
	return saving;
}

/*
 * Returns the saving below which a round counts as idle. A large part can make tiny savings for
 * many rounds, and each round visits all of its functions.
 */
static int64_t
negligible_saving(const struct part *part)
{
	return part->count > LARGE_PART ? part->least_cost / LARGE_PART : 0;
}

/*
 * Finds a cheap cut. It tries two starting points, because ranking by urgency alone interleaves
 * unrelated traces so evenly that no pull can separate them.
 */
static void
find_cut(struct graph *graph, struct part *part)
{
	for (size_t i = 0; i < part->count; i++)
		enter(graph, &part->members[i], i < part->left ? LEFT : RIGHT);
	try_cut(graph, part, by_urgency);
	if (try_cut(graph, part, by_first_mention) <= 0)
		try_cut(graph, part, by_urgency);
	for (int round = 0, idle = 0; round < MAX_ROUNDS && idle < MAX_IDLE_ROUNDS; round++) {
		int64_t saving = try_cut(graph, part, by_pull);

		if (saving == 0)
			break;
		idle = saving > negligible_saving(part) ? 0 : idle + 1;
	}
	leave_all(graph);
}

/*
 * Moves the left half before the right. Each keeps its order, so later passes read memory in order.
 */
static void
separate_halves(const struct graph *graph, const struct part *part)
{
	size_t left = 0, right = 0;

	for (size_t i = 0; i < part->count; i++)
		if (part->members[i].best_side == LEFT)
			part->members[left++] = part->members[i];
		else
			graph->spare[right++] = part->members[i];
	memcpy(part->members + left, graph->spare, right * sizeof *graph->spare);
}

static int
more_urgent_first(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return COMPARE(b->urgency, a->urgency);
}

/* Orders the functions by cutting them in two, at a page boundary, and ordering each half. */
static void
/* NOLINTNEXTLINE(misc-no-recursion): each call has half as many pages */
bisect(struct graph *graph, struct function *members, size_t count)
{
	size_t pages = (count + PAGE_FUNCTIONS - 1) / PAGE_FUNCTIONS;
	struct part part = {members, count, pages / 2 * PAGE_FUNCTIONS, .least_cost = INT64_MAX};

	if (pages < 2) {
		sort_stable(members, count, sizeof *members, more_urgent_first);
		return;
	}
	part.bits = graph->logs[count] >> LOG_FRACTION_BITS;
	find_cut(graph, &part);
	separate_halves(graph, &part);
	bisect(graph, members, part.left);
	bisect(graph, members + part.left, count - part.left);
}

size_t
partition(const struct traces *traces, uint32_t *order)
{
	struct graph graph;
	size_t count = 0;

	graph_init(&graph, traces);
	for (size_t i = 0; i < traces->names.len; i++)
		if (graph.functions[i].nstages)
			graph.functions[count++] = graph.functions[i];
	bisect(&graph, graph.functions, count);
	for (size_t i = 0; i < count; i++)
		order[i] = graph.functions[i].index;
	graph_free(&graph);
	return count;
}
