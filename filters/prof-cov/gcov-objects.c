#include "gcov-objects.h"

#include <inttypes.h>

#include "stream/name.h"

struct unended_file {
	struct span path;
	uint64_t nfunctions;
};

bool
gcov_objects_add(struct gcov_objects *objects, const char *path, struct span bytes,
		 struct error *error)
{
	struct cursor c = cur_over(bytes, "header", error);
	struct gcov_object object = {arena_string(&objects->counters.arena, span_of(path)),
				     .is_lost = !bytes.len};

	if (bytes.len && !gcov_read_header(&c, GCNO_MAGIC, &object.build))
		return false;
	*ARRAY_PUSH(objects->list) = object;
	objects->nsound += !object.is_lost;
	return true;
}

/* The path of a .gcda file is that of its tree, and then the one that its records have. */
static struct span
name_of_tree(struct arena *arena, const struct gcda_file *file)
{
	struct span tree = name_raw_copy(arena, file->origin);
	const struct span below = name_raw_copy(arena, file->counted->path);

	tree.len -= span_ends(tree, below) ? below.len : 0;
	tree.len -= span_ends(tree, SPAN("/./")) ? strlen("./") : 0;
	tree.len -= span_ends(tree, SPAN("/"));
	return tree.len ? tree : SPAN(".");
}

bool
gcov_objects_take(struct gcov_objects *objects, const struct record *record,
		  const struct origin *origin, struct error *error)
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
	/* Files of one path and build are summed, unless the earlier ones are forgotten. */
	if (objects->keeps_trees_apart && origin != objects->last_origin) {
		map_free(&objects->counters.by_identity);
		objects->counters.last = NULL;
		objects->last_origin = origin;
	}
	if (!gcov_counters_add(&objects->counters, record, error))
		return false;

	const struct counted_file *counted = objects->counters.last;
	struct gcda_file *file = map_get_id(&objects->files_by_counted, (uintptr_t)counted);

	if (!file) {
		file = *ARRAY_PUSH(objects->files) = arena_alloc(arena, sizeof *file);
		*file = (struct gcda_file){counted, .origin = origin->path};
		map_put_id(&objects->files_by_counted, (uintptr_t)counted, file);
	}
	file->is_sum |= origin->is_sum || !span_equal(file->origin, origin->path);
	if (objects->keeps_trees_apart && !file->tree.len && record_heat(record))
		file->tree = name_of_tree(arena, file);
	return true;
}

/* What one tree ran of one line of an object's source. */
struct share {
	size_t source;
	struct cov_entry input;
};

typedef ARRAY(struct share) share_list;

static void
add_shares(share_list *shares, const struct gcov_unit *unit, struct span tree)
{
	for (size_t i = 0; i < unit->sources.len; i++) {
		const struct cov_lines *lines = &unit->sources.items[i]->lines;

		for (size_t n = 0; n < lines->lines.len; n++) {
			const struct cov_line *line = &lines->lines.items[n];

			if (line->count)
				*ARRAY_PUSH(*shares) = (struct share){
				    i, {.line = line->number, .count = line->count, .name = tree}};
		}
	}
}

/* The sources of an object come in the same order whatever its counters are. */
static bool
count_by_tree(struct gcov_unit *unit, const struct gcov_objects *objects, const char *path,
	      counted_file_list files, struct error *error)
{
	share_list shares = {0};

	for (size_t i = 0; i < files.len && !failed(error); i++) {
		const struct gcda_file *file =
		    map_get_id(&objects->files_by_counted, (uintptr_t)files.items[i]);

		if (file->tree.len &&
		    gcov_unit_count(unit, path, (counted_file_list){&files.items[i], 1, 1}, error))
			add_shares(&shares, unit, file->tree);
	}
	if (!failed(error) && gcov_unit_count(unit, path, files, error))
		for (size_t i = 0; i < shares.len; i++)
			*ARRAY_PUSH(unit->sources.items[shares.items[i].source]->lines.inputs) =
			    shares.items[i].input;
	free(shares.items);
	return !failed(error);
}

bool
gcov_object_count(struct gcov_reader *reader, const struct gcov_objects *objects,
		  const struct gcov_object *object, counted_file_list files, struct error *error)
{
	const struct gcno *notes = &reader->unit.notes;

	if (!gcno_load(&reader->unit.notes, &reader->file, object->path, error))
		return false;
	/* The counters were matched with the header as it was when the objects were listed. */
	if (!gcov_build_equal(notes->build, object->build))
		return fail(error,
			    "its source was compiled again meanwhile; run the program again");
	if (objects->keeps_trees_apart
		? !count_by_tree(&reader->unit, objects, object->path, files, error)
		: !gcov_unit_count(&reader->unit, object->path, files, error))
		return false;
	/* The kernel's files have no mark at their end, so only this shows that one was cut. */
	for (size_t i = 0; i < files.len; i++) {
		const struct unended_file *file =
		    map_get_text(&objects->unended, files.items[i]->path);

		if (file && file->nfunctions < notes->functions.len)
			return fail(error,
				    "%.*s is cut short: it has %" PRIu64 " of the %zu functions",
				    SPAN_BRIEF(file->path), file->nfunctions, notes->functions.len);
	}
	return true;
}

const char *
gcno_path_beside(struct arena *arena, struct span path)
{
	if (!span_ends(path, SPAN(".gcda")))
		return NULL;

	char *beside = arena_string(arena, path);

	beside[path.len - 2] = 'n';
	beside[path.len - 1] = 'o';
	return beside;
}

void
gcov_objects_free(struct gcov_objects *objects)
{
	for (size_t i = 0; i < objects->list.len; i++) {
		free(objects->list.items[i].counted.items);
		free(objects->list.items[i].problem);
	}
	free(objects->list.items);
	free(objects->files.items);
	map_free(&objects->files_by_counted);
	map_free(&objects->unended);
	gcov_counters_free(&objects->counters);
}
