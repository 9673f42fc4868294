/* Keeps the list of .gcno files. */
#include "gcov-objects.h"

#include <inttypes.h>

struct unended_file {
	struct span path;
	uint64_t nfunctions;
};

bool
gcov_objects_add(struct gcov_objects *objects, const char *path, struct span bytes,
		 struct error *error)
{
	struct cursor c = cur_over(bytes, "header", error);
	struct gcov_build build;

	if (!gcov_read_header(&c, GCNO_MAGIC, &build))
		return false;
	*ARRAY_PUSH(objects->list) = (struct gcov_object){.path = xstrdup(path), .build = build};
	objects->nsound++;
	return true;
}

void
gcov_objects_add_lost(struct gcov_objects *objects, const char *path)
{
	*ARRAY_PUSH(objects->list) = (struct gcov_object){.path = xstrdup(path), .is_lost = true};
}

bool
gcov_objects_count(struct gcov_objects *objects, const struct record *record,
		   struct gcda_origin origin, struct error *error)
{
	struct arena *arena = &objects->counters.arena;

	if (record->type.kind == KIND_GCOV_FILE) {
		if (!record_has_flag(record, GCOV_FLAG_NO_SUMMARY))
			return true;

		const struct unended_file file = {arena_span(arena, record->key),
						  record_value(record, TAG_FUNCTIONS)};

		map_put_text(&objects->unended, arena_copy(arena, &file, sizeof file));
		return true;
	}

	if (!gcov_counters_add(&objects->counters, record, error))
		return false;

	const uintptr_t file = (uintptr_t)objects->counters.last;
	struct gcda_origin *first = map_get_id(&objects->origins_by_file, file);

	if (!first) {
		first = *ARRAY_PUSH(objects->origins) = arena_copy(arena, &origin, sizeof origin);
		map_put_id(&objects->origins_by_file, file, first);
	}
	first->has_others |= origin.has_others || !span_equal(first->path, origin.path);
	return true;
}

bool
gcov_object_check_ends(const struct gcov_objects *objects, const struct gcov_object *object,
		       size_t nfunctions, struct error *error)
{
	for (size_t i = 0; i < object->counted.len; i++) {
		const struct unended_file *file =
		    map_get_text(&objects->unended, object->counted.items[i]->path);

		if (file && file->nfunctions < nfunctions)
			return fail(error,
				    "%.*s is cut short: it has %" PRIu64 " of the %zu functions",
				    SPAN_BRIEF(file->path), file->nfunctions, nfunctions);
	}
	return true;
}

char *
gcno_path_beside(struct span path)
{
	return span_ends(path, SPAN(".gcda")) ? xformat("%.*sno", (int)path.len - 2, path.ptr)
					      : NULL;
}

void
gcov_objects_free(struct gcov_objects *objects)
{
	for (size_t i = 0; i < objects->list.len; i++) {
		free(objects->list.items[i].path);
		free(objects->list.items[i].counted.items);
		free(objects->list.items[i].problem);
	}
	free(objects->list.items);
	free(objects->origins.items);
	map_free(&objects->origins_by_file);
	map_free(&objects->unended);
	gcov_counters_free(&objects->counters);
}
