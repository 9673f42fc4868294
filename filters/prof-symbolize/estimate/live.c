/* A block is live if it has a sample, or if a live block probably came from it or went to it. */
#include "live.h"

/* A way out of a live block is live if it has this share of the flow of the busiest way. */
static const double LIVE_SHARE = 0.1;
static const double LIVE_SHARE_IF_PARTIAL = 0.01;

/* So is any edge of a live block with this much flow. */
static const double LIVE_FLOW = 0.5;

struct search {
	struct routine *routine;
	ARRAY(uint32_t) blocks; /* those that are live */
};

static void
add_block(struct search *s, uint32_t block)
{
	if (block == OUTSIDE || s->routine->is_live[block_arc(s->routine, block)])
		return;
	s->routine->is_live[block_arc(s->routine, block)] = true;
	*ARRAY_PUSH(s->blocks) = block;
}

static void
add_busy_edges(struct search *s, const struct adjacency *lists, uint32_t block, double share)
{
	struct routine *r = s->routine;
	double most = 0;

	for (uint32_t i = lists->starts[block]; i < lists->starts[block + 1]; i++)
		most = MAX(most, r->arcs[lists->edges[i]].flow);
	for (uint32_t i = lists->starts[block]; i < lists->starts[block + 1]; i++) {
		const uint32_t edge = lists->edges[i];

		if (r->arcs[edge].flow >= MIN(share * most, LIVE_FLOW)) {
			r->is_live[edge] = true;
			add_block(s, r->graph.edges.items[edge].from);
			add_block(s, r->graph.edges.items[edge].to);
		}
	}
}

void
find_live_arcs(struct routine *r, bool is_partial)
{
	const double share = is_partial ? LIVE_SHARE_IF_PARTIAL : LIVE_SHARE;
	struct adjacency in = graph_adjacency(&r->graph, BACKWARD);
	struct adjacency out = graph_adjacency(&r->graph, FORWARD);
	struct search s = {.routine = r};

	memset(r->is_live, 0, routine_arc_count(r) * sizeof *r->is_live);
	for (uint32_t block = FIRST_BLOCK; block < r->graph.blocks.len; block++)
		if (routine_block_samples(r, block))
			add_block(&s, block);
	if (s.blocks.len || r->is_called_live) {
		r->is_live[0] = true;
		add_block(&s, r->graph.edges.items[0].to);
	}
	for (size_t i = 0; i < s.blocks.len; i++) {
		add_busy_edges(&s, &out, s.blocks.items[i], share);
		add_busy_edges(&s, &in, s.blocks.items[i], 1);
	}
	free(s.blocks.items);
	adjacency_free(&in);
	adjacency_free(&out);
}
