/*
 * The conditions of a decision are the nodes of a graph, with an edge for false and one for true.
 * The compiler numbers the ways through it as Ball and Larus number paths: each edge has an offset,
 * and a way's number is the sum of its edges' offsets. The edges into a node divide the numbers of
 * the ways that reach it among them, so a number leads back to its way, one edge at a time. The
 * work thus follows the vectors that ran, and not all that could, of which there may be billions.
 */
#include "formats/covmap/test-vectors.h"

#include <inttypes.h>

#include "base/sort.h"

enum {
	MOST_CONDITIONS_IN_18 = 6,
	LIMIT_VECTOR_BYTES = 1 << 26, /* of the executed vectors of one decision */
};

struct edge {
	uint32_t from; /* a condition's ID */
	bool value;
	uint32_t width;	 /* how many ways reach the condition that it leaves */
	uint32_t offset; /* so it has the numbers from this one on, and width of them */
};

/* Nodes are indexed by ID. One more, the last, stands for the end of the decision. */
struct node {
	const struct mcdc_mark *condition;
	uint32_t position; /* in the decision's order */
	uint32_t width;	   /* how many ways reach it */
	uint32_t nedges, nedges_numbered;
	struct edge *edges; /* those that enter it, by rising offset */
};

struct graph {
	struct node *nodes;
	uint32_t end;
	struct arena arena;
};

typedef ARRAY(struct cov_vector) vector_list;

static struct node *
successor(const struct graph *graph, const struct node *node, bool value)
{
	const uint32_t id = node->condition->next[value];

	return &graph->nodes[id == MCDC_END ? graph->end : id];
}

/* Fails unless each ID occurs once, and each edge leads to one of them or to the end. */
static bool
link_nodes(struct graph *graph, const struct mcdc_mark *const *conditions)
{
	for (uint32_t i = 0; i < graph->end; i++) {
		const struct mcdc_mark *condition = conditions[i];

		if (condition->id >= graph->end || graph->nodes[condition->id].condition)
			return false;

		struct node *node = &graph->nodes[condition->id];

		node->condition = condition;
		node->position = i;
		for (int value = 0; value < 2; value++) {
			if (condition->next[value] != MCDC_END &&
			    condition->next[value] >= graph->end)
				return false;
			successor(graph, node, value)->nedges++;
		}
	}
	for (struct node *node = graph->nodes; node <= graph->nodes + graph->end; node++)
		node->edges = arena_array(&graph->arena, node->nedges, sizeof *node->edges);
	return graph->nodes[0].nedges == 0;
}

static int
compare_widest_first(const void *a, const void *b)
{
	return COMPARE(((const struct edge *)b)->width, ((const struct edge *)a)->width);
}

/* Gives the edges into a node their offsets. Fails if there are more ways than clang allows. */
static bool
number_edges(struct node *node)
{
	for (uint32_t i = 0; i < node->nedges; i++) {
		node->edges[i].offset = node->width;
		if (node->edges[i].width > INT32_MAX - node->width)
			return false;
		node->width += node->edges[i].width;
	}
	return true;
}

/* Goes breadth first, as the compiler did. Fails on a loop, or a node that nothing reaches. */
static bool
number_graph(struct graph *graph)
{
	uint32_t *queue = arena_array(&graph->arena, graph->end, sizeof *queue);
	struct node *end = &graph->nodes[graph->end];
	uint32_t queued = 1;

	graph->nodes[0].width = 1;
	for (uint32_t i = 0; i < queued; i++) {
		struct node *node = &graph->nodes[queue[i]];

		if (!number_edges(node))
			return false;
		for (int value = 0; value < 2; value++) {
			struct node *next = successor(graph, node, value);

			next->edges[next->nedges_numbered++] =
			    (struct edge){.from = queue[i], .value = value, .width = node->width};
			if (next != end && next->nedges_numbered == next->nedges)
				queue[queued++] = next->condition->id;
		}
	}
	sort_stable(end->edges, end->nedges, sizeof *end->edges, compare_widest_first);
	return queued == graph->end && number_edges(end);
}

/* The edge into a node that has this number. */
static const struct edge *
find_edge(const struct node *node, uint32_t number)
{
	uint32_t low = 0, high = node->nedges;

	while (high - low > 1) {
		const uint32_t middle = low + (high - low) / 2;

		if (node->edges[middle].offset <= number)
			low = middle;
		else
			high = middle;
	}
	return &node->edges[low];
}

/* Follows a way back from the end. The result is the value of the last condition evaluated. */
static struct cov_vector
trace_vector(const struct graph *graph, uint32_t number, char *values)
{
	const struct node *node = &graph->nodes[graph->end];
	const struct cov_vector vector = {values, number, find_edge(node, number)->value};

	memset(values, COV_NOT_EVALUATED, graph->end);
	while (node != graph->nodes) {
		const struct edge *edge = find_edge(node, number);

		number -= edge->offset;
		node = &graph->nodes[edge->from];
		values[node->position] = edge->value ? COV_TRUE : COV_FALSE;
	}
	return vector;
}

static bool
bit_is_set(struct span bitmap, uint64_t bit)
{
	return bit / 8 < bitmap.len && span_bytes(bitmap)[bit / 8] >> bit % 8 & 1;
}

/* LLVM 18 gave a vector the bit whose number has a binary 1 for the ID of each true condition. */
static bool
ran_in_18(const struct graph *graph, uint32_t number, struct decision_bits bits)
{
	char values[MOST_CONDITIONS_IN_18];
	uint64_t bit = (uint64_t)bits.index * 8;

	trace_vector(graph, number, values);
	for (uint32_t id = 0; id < graph->end; id++)
		bit += values[graph->nodes[id].position] == COV_TRUE ? 1U << id : 0;
	return bit_is_set(bits.bitmap, bit);
}

static bool
list_vectors(const struct graph *graph, struct decision_bits bits, vector_list *vectors,
	     struct arena *arena, const struct cursor *c)
{
	const uint32_t count = graph->nodes[graph->end].width;

	if (bits.is_byte_index ? graph->end > MOST_CONDITIONS_IN_18 : bits.index < count)
		return cur_fail(c,
				"an MC/DC decision has no room in the bitmap for its %" PRIu32
				" test vectors",
				count);
	for (uint32_t number = 0; number < count; number++) {
		const uint64_t bit = (uint64_t)bits.index - count + number;

		if (!bits.is_byte_index && bit / 8 >= bits.bitmap.len)
			break;
		if (bits.is_byte_index ? !ran_in_18(graph, number, bits)
				       : !bit_is_set(bits.bitmap, bit))
			continue;
		if (vectors->len >= LIMIT_VECTOR_BYTES / graph->end)
			return cur_fail(c,
					"the test vectors of an MC/DC decision pass the limit of "
					"%d bytes",
					LIMIT_VECTOR_BYTES);
		*ARRAY_PUSH(*vectors) = trace_vector(graph, number, arena_alloc(arena, graph->end));
	}
	return true;
}

bool
find_executed_vectors(struct cov_decision *decision, const struct mcdc_mark *const *conditions,
		      struct decision_bits bits, struct arena *arena, const struct cursor *c)
{
	struct graph graph = {.end = decision->nconditions};
	vector_list vectors = {0};

	graph.nodes = arena_array(&graph.arena, (size_t)graph.end + 1, sizeof *graph.nodes);
	if (!link_nodes(&graph, conditions) || !number_graph(&graph))
		cur_error(c,
			  "the conditions of the MC/DC decision on line %" PRIu32
			  " do not fit together",
			  decision->range.line);
	else if (list_vectors(&graph, bits, &vectors, arena, c) && vectors.len) {
		sort_stable(vectors.items, vectors.len, sizeof *vectors.items, cov_vector_compare);
		decision->nvectors = (uint32_t)vectors.len;
		decision->vectors =
		    arena_copy(arena, vectors.items, vectors.len * sizeof *vectors.items);
	}
	free(vectors.items);
	arena_free(&graph.arena);
	return cur_ok(c);
}
