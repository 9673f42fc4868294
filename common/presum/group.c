#include "presum/group.h"

#include "base/sort.h"

/* Inputs mostly come binary by binary, so little is needed. If they do not, it grows. */
enum { FIRST_BUDGET = 8 << 20, LAST_BUDGET = 32 << 20, NAMES_BUDGET = 32 << 20 };

void
groups_init(struct groups *groups, unsigned nlanes)
{
	*groups = (struct groups){.nlanes = nlanes, .budget = FIRST_BUDGET};
	pthread_mutex_init(&groups->lock, NULL);
}

static void
group_free(struct group *group, unsigned nlanes)
{
	for (unsigned i = 0; i < nlanes; i++)
		raw_sums_free(&group->lanes[i].sums);
	raw_layout_free(&group->layout);
	map_free(&group->targets);
	free(group);
}

void
groups_free(struct groups *groups)
{
	for (size_t i = 0; i < groups->list.len; i++)
		group_free(groups->list.items[i], groups->nlanes);
	free(groups->list.items);
	map_free(&groups->by_print);
	map_free(&groups->by_outline);
	map_free(&groups->put_before);
	name_list_free(&groups->names);
	pthread_mutex_destroy(&groups->lock);
}

static void
enlist(struct groups *groups, struct group *group)
{
	const struct raw_layout *layout = &group->layout;
	const size_t sums = raw_counter_count(layout) * sizeof(uint64_t);

	*ARRAY_PUSH(groups->list) = group;
	map_put_id(&groups->by_print, group->print.layout, group);
	map_set_id(&groups->by_outline, group->print.outline, group);
	groups->size += raw_layout_size(layout) + group->targets.cap * sizeof(struct map_slot) +
			groups->nlanes * (sums + sizeof(struct lane)) + sizeof *group;
}

static struct group *
make_group(struct groups *groups, struct fingerprint print, struct group_maker maker)
{
	struct group *group = xcalloc(1, sizeof *group + groups->nlanes * sizeof(struct lane));

	group->print = print;
	group->layout.names = &groups->names;
	groups->names.may_use_threads = groups->may_use_threads;
	for (unsigned i = 0; i < groups->nlanes; i++)
		group->lanes[i].first_input = UINT64_MAX;
	if (!maker.fill(group, maker.context)) {
		group_free(group, groups->nlanes);
		return NULL;
	}
	enlist(groups, group);
	return group;
}

struct group *
groups_find(struct groups *groups, struct fingerprint print, bool may_refuse,
	    struct group_maker maker)
{
	pthread_mutex_lock(&groups->lock);

	struct group *group = map_get_id(&groups->by_print, print.layout);

	if (!group && maker.fill) {
		if (map_get_id(&groups->put_before, print.layout)) {
			groups->budget = LAST_BUDGET;
			groups->are_interleaved = true;
		}
		if (!may_refuse || groups->size <= groups->budget)
			group = make_group(groups, print, maker);
	}
	pthread_mutex_unlock(&groups->lock);
	return group;
}

bool
groups_are_full(struct groups *groups)
{
	pthread_mutex_lock(&groups->lock);

	const bool are_full = groups->size > groups->budget;

	pthread_mutex_unlock(&groups->lock);
	return are_full;
}

bool
groups_would_refuse(struct groups *groups, struct fingerprint print)
{
	pthread_mutex_lock(&groups->lock);

	const bool is_known = print.layout ? map_get_id(&groups->by_print, print.layout)
					   : map_get_id(&groups->by_outline, print.outline);
	const bool would_refuse = !is_known && groups->size > groups->budget;

	pthread_mutex_unlock(&groups->lock);
	return would_refuse;
}

const struct group *
groups_guess(struct groups *groups, uint64_t outline)
{
	pthread_mutex_lock(&groups->lock);

	const struct group *group = map_get_id(&groups->by_outline, outline);

	pthread_mutex_unlock(&groups->lock);
	return group;
}

static int
compare_lanes(const struct lane *a, const struct lane *b)
{
	return a->first_input != b->first_input ? COMPARE(a->first_input, b->first_input)
						: COMPARE(a->first_part, b->first_part);
}

static int
compare_groups(const void *a, const void *b)
{
	return compare_lanes((*(struct group *const *)a)->lanes,
			     (*(struct group *const *)b)->lanes);
}

void
groups_gather(struct groups *groups)
{
	for (size_t i = 0; i < groups->list.len; i++) {
		struct group *group = groups->list.items[i];
		struct lane *all = group->lanes;

		for (struct lane *lane = all + 1; lane < all + groups->nlanes; lane++) {
			raw_sums_absorb(&all->sums, &lane->sums, &group->layout);
			all->last_input = MAX(all->last_input, lane->last_input);
			if (compare_lanes(lane, all) < 0) {
				all->first_input = lane->first_input;
				all->first_part = lane->first_part;
			}
		}
	}
	sort_stable(groups->list.items, groups->list.len, sizeof *groups->list.items,
		    compare_groups);
}

void
groups_drop(struct groups *groups, size_t count)
{
	const size_t before = groups->list.len;

	groups->list.len = groups->size = 0;
	map_free(&groups->by_print);
	map_free(&groups->by_outline);
	for (size_t i = 0; i < before; i++) {
		struct group *group = groups->list.items[i];
		const bool is_empty = group->lanes->sums.profiles == 0;

		if (i < count && !is_empty)
			map_set_id(&groups->put_before, group->print.layout, groups);
		if (i < count || is_empty)
			group_free(group, groups->nlanes);
		else
			enlist(groups, group);
	}
	if (groups->list.len == 0 && name_list_size(&groups->names) > NAMES_BUDGET)
		name_list_free(&groups->names);
}
