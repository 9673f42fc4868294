/*
 * A step of Newton's method has the equations of an electrical network: each arc conducts, and the
 * unknowns are the nodes' potentials, with node 0 as the ground. They are solved by eliminating one
 * node after another, and linking its neighbours instead. Control flow is so sparse that nearly
 * every node has only two or three neighbours if those with the fewest go first.
 */
#include "network.h"

#include "base/span.h"

/*
 * A node with more neighbours than this links them to the ground instead of to each other. That
 * shortens the step, but keeps the work linear for any graph.
 */
enum { MOST_NEIGHBOURS = 32 };

/* Link 0 stands for any to the ground, and ends a list. */
enum { GROUND = 0, NO_LINK = 0 };

/* No step shrinks a flow or a price to less than this share, so they stay positive. */
static const double LEAST_SHARE = 0.2;

/* Keeps a flow that dwindles far from the limits of a double. */
static const double LEAST_FLOW = 1e-9;

struct link {
	uint32_t ends[2];
	uint32_t next[2]; /* in the list of each end */
	double conductance;
};

struct node {
	uint32_t first_link, degree;
	bool is_eliminated;
	double to_ground, total; /* conductances */
	double current;		 /* what is fed into it */
	double potential;
};

static uint32_t
other_end(const struct link *link, uint32_t node)
{
	return link->ends[link->ends[0] == node];
}

/* Returns the next link of a node's list, and unlists those to eliminated nodes on the way. */
static uint32_t
next_link(struct network *n, uint32_t node, uint32_t after)
{
	struct link *links = n->links.items;
	uint32_t *slot = after == NO_LINK ? &n->nodes.items[node].first_link
					  : &links[after].next[links[after].ends[1] == node];

	while (*slot != NO_LINK && n->nodes.items[other_end(&links[*slot], node)].is_eliminated)
		*slot = links[*slot].next[links[*slot].ends[1] == node];
	return *slot;
}

static uint32_t
link_between(struct network *n, uint32_t a, uint32_t b)
{
	struct node *nodes = n->nodes.items;
	const uint32_t lesser = nodes[a].degree < nodes[b].degree ? a : b;

	if (a == GROUND || b == GROUND)
		return NO_LINK;
	for (uint32_t at = NO_LINK; (at = next_link(n, lesser, at)) != NO_LINK;)
		if (other_end(&n->links.items[at], lesser) == (lesser == a ? b : a))
			return at;
	*ARRAY_PUSH(n->links) =
	    (struct link){.ends = {a, b}, .next = {nodes[a].first_link, nodes[b].first_link}};
	nodes[a].degree++;
	nodes[b].degree++;
	return nodes[a].first_link = nodes[b].first_link = (uint32_t)n->links.len - 1;
}

static void
plan_elimination(struct network *n, uint32_t node)
{
	const size_t first = n->node_links.len;

	for (uint32_t at = NO_LINK; (at = next_link(n, node, at)) != NO_LINK;) {
		*ARRAY_PUSH(n->node_links) = at;
		n->nodes.items[other_end(&n->links.items[at], node)].degree--;
	}
	n->nodes.items[node].is_eliminated = true;
	*ARRAY_PUSH(n->order) = node;
	if (n->nodes.items[node].degree > MOST_NEIGHBOURS)
		return;
	for (size_t i = first; i < n->node_links.len; i++) {
		for (size_t j = first; j < i; j++) {
			const uint32_t a = other_end(&n->links.items[n->node_links.items[i]], node);
			const uint32_t b = other_end(&n->links.items[n->node_links.items[j]], node);

			*ARRAY_PUSH(n->pair_links) = link_between(n, a, b);
		}
	}
}

void
network_prepare(struct network *n, const struct arc *arcs, size_t arc_count, size_t node_count)
{
	n->links.len = n->order.len = n->arc_links.len = n->node_links.len = n->pair_links.len = 0;
	ARRAY_RESERVE(n->nodes, node_count);
	memset(n->nodes.items, 0, node_count * sizeof *n->nodes.items);
	n->nodes.len = node_count;
	*ARRAY_PUSH(n->links) = (struct link){0};
	for (size_t i = 0; i < arc_count; i++)
		*ARRAY_PUSH(n->arc_links) = link_between(n, arcs[i].from, arcs[i].to);
	for (size_t limit = 2; n->order.len + 1 < node_count; limit += 1 + limit / 8)
		for (uint32_t i = 1; i < node_count; i++)
			if (!n->nodes.items[i].is_eliminated && n->nodes.items[i].degree <= limit)
				plan_elimination(n, i);
}

/* No conductance is ever subtracted from another, so none is lost to rounding. */
static void
eliminate(struct network *n)
{
	const uint32_t *own = n->node_links.items, *pair = n->pair_links.items;
	struct link *links = n->links.items;

	for (size_t at = 0; at < n->order.len; at++) {
		const uint32_t number = n->order.items[at];
		struct node *node = &n->nodes.items[number];
		const bool is_exact = node->degree <= MOST_NEIGHBOURS;

		node->total = node->to_ground;
		for (uint32_t i = 0; i < node->degree; i++)
			node->total += links[own[i]].conductance;
		for (uint32_t i = 0; i < node->degree; i++) {
			struct node *neighbour = &n->nodes.items[other_end(&links[own[i]], number)];
			const double share = links[own[i]].conductance / node->total;

			neighbour->current += share * node->current;
			neighbour->to_ground += share * (is_exact ? node->to_ground : node->total);
			for (uint32_t j = 0; is_exact && j < i; j++)
				links[*pair++].conductance += share * links[own[j]].conductance;
		}
		if (node->degree)
			own += node->degree;
	}
}

static void
find_potentials(struct network *n)
{
	size_t own = n->node_links.len;

	for (size_t at = n->order.len; at--;) {
		const uint32_t number = n->order.items[at];
		struct node *node = &n->nodes.items[number];
		double current = node->current;

		for (uint32_t i = 0; i < node->degree; i++) {
			const struct link *link = &n->links.items[n->node_links.items[--own]];

			current +=
			    link->conductance * n->nodes.items[other_end(link, number)].potential;
		}
		node->potential = node->total > 0 ? current / node->total : 0;
	}
}

/*
 * At the maximum, an arc's price is its exposure plus the rise in potential along it, and flow
 * times price is its samples. This is the flow that makes that so to the first order, for a new
 * price.
 */
static double
flow_at_price(const struct arc *arc, double price)
{
	return arc->flow + (arc->samples - arc->flow * price) / arc->price;
}

void
network_step(struct network *n, struct arc *arcs)
{
	struct node *nodes = n->nodes.items;

	for (size_t i = 0; i < n->nodes.len; i++)
		nodes[i].to_ground = nodes[i].current = 0;
	for (size_t i = 0; i < n->links.len; i++)
		n->links.items[i].conductance = 0;
	for (size_t i = 0; i < n->arc_links.len; i++) {
		struct arc *arc = &arcs[i];

		if (arc->price == 0)
			arc->price = arc->exposure + arc->samples / arc->flow;

		const double flow = flow_at_price(arc, arc->exposure);

		nodes[arc->from].current -= flow;
		nodes[arc->to].current += flow;
		if (n->arc_links.items[i] == NO_LINK)
			nodes[arc->from + arc->to].to_ground += arc->flow / arc->price;
		else
			n->links.items[n->arc_links.items[i]].conductance += arc->flow / arc->price;
	}
	eliminate(n);
	find_potentials(n);
	for (struct arc *arc = arcs; arc < arcs + n->arc_links.len; arc++) {
		const double price =
		    arc->exposure + nodes[arc->to].potential - nodes[arc->from].potential;
		const double flow = flow_at_price(arc, price);

		arc->flow = MAX(flow, arc->flow * LEAST_SHARE + LEAST_FLOW);
		arc->price = MAX(price, arc->price * LEAST_SHARE);
	}
}

void
network_free(struct network *n)
{
	free(n->nodes.items);
	free(n->links.items);
	free(n->order.items);
	free(n->arc_links.items);
	free(n->node_links.items);
	free(n->pair_links.items);
}
