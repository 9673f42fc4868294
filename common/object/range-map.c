/* Turns overlapping ranges of addresses into sorted, disjoint ones, and searches those. */
#include "object/range-map.h"

#include "base/sort.h"

void
range_map_add(struct range_map *map, uint64_t start, uint64_t end, void *item)
{
	if (start < end)
		*ARRAY_PUSH(map->ranges) = (struct range){start, end, item};
}

void
range_map_finish(struct range_map *map, enum range_tie tie, struct arena *arena)
{
	size_t count = map->ranges.len, depth = 0;
	struct keyed *sorted = xmalloc_array(count, sizeof *sorted);
	const struct range **open = xmalloc_array(count, sizeof *open);
	struct range_map disjoint = {0};

	for (size_t i = 0; i < count; i++) {
		struct range *range =
		    &map->ranges.items[tie == LAST_ADDED_WINS ? i : count - 1 - i];

		sorted[i] = (struct keyed){range->start, range};
	}
	sort_keyed(sorted, count);
	for (size_t i = 0; i < count; i++) {
		uint64_t next = i + 1 < count ? sorted[i + 1].key : UINT64_MAX;

		open[depth++] = sorted[i].item;
		for (uint64_t done = sorted[i].key; depth && done < next;) {
			const struct range *top = open[depth - 1];

			range_map_add(&disjoint, done, MIN(top->end, next), top->item);
			done = MAX(done, top->end);
			depth -= top->end <= next;
		}
	}
	free(open);
	free(sorted);
	free(map->ranges.items);
	map->ranges.len = map->ranges.cap = disjoint.ranges.len;
	map->ranges.items =
	    arena_copy(arena, disjoint.ranges.items, disjoint.ranges.len * sizeof(struct range));
	free(disjoint.ranges.items);
}

void *
range_map_find(struct range_map *map, uint64_t address)
{
	size_t low = 0, high = map->ranges.len;

	for (size_t middle = map->last_found; low < high; middle = low + (high - low) / 2) {
		const struct range *range = &map->ranges.items[middle];

		if (address < range->start) {
			high = middle;
		} else if (address >= range->end) {
			low = middle + 1;
		} else {
			map->last_found = middle;
			return range->item;
		}
	}
	return NULL;
}
