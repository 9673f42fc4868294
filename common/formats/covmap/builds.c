#include "formats/covmap/builds.h"

struct build *
builds_find(struct builds *builds, struct span id)
{
	struct build *build = map_get_text(&builds->by_id, id);

	if (!build) {
		build = arena_array(&builds->arena, 1, sizeof *build);
		build->id = arena_span(&builds->arena, id);
		map_put_text(&builds->by_id, build);
	}
	return build;
}

void
build_list_add(struct builds *builds, struct build_list **list, struct build *build)
{
	struct build_list **longer = *list ? &(*list)->longer : &builds->single;

	if (!build)
		return;
	if (!*longer || (*longer)->build != build) {
		*longer = arena_alloc(&builds->arena, sizeof **longer);
		**longer = (struct build_list){.build = build, .rest = *list};
	}
	*list = *longer;
}

bool
build_lists_meet(const struct build_list *a, const struct build_list *b)
{
	for (; a; a = a->rest)
		for (const struct build_list *other = b; other; other = other->rest)
			if (a->build == other->build)
				return true;
	return false;
}

bool
build_list_has_profiled(const struct build_list *list)
{
	while (list && !list->build->is_profiled)
		list = list->rest;
	return list != NULL;
}

void
builds_free(struct builds *builds)
{
	map_free(&builds->by_id);
	arena_free(&builds->arena);
}
