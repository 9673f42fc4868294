/* Keeps the list of .gcno files. */
#include "gcc-objects.h"

bool
gcc_objects_add(struct gcc_objects *objects, const char *path, struct span bytes,
		struct error *error)
{
	struct cursor c = cur_over(bytes, "header", error);
	struct gcov_build build;

	if (!gcov_read_header(&c, GCNO_MAGIC, &build))
		return false;
	*ARRAY_PUSH(objects->list) = (struct gcc_object){.path = xstrdup(path), .build = build};
	return true;
}

void
gcc_objects_free(struct gcc_objects *objects)
{
	for (size_t i = 0; i < objects->list.len; i++) {
		free(objects->list.items[i].path);
		free(objects->list.items[i].counted.items);
		free(objects->list.items[i].problem);
	}
	free(objects->list.items);
	gcov_counters_free(&objects->counters);
}
