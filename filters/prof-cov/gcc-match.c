/*
 * A .gcda file belongs to the .gcno file that has its name and its stamp. The two trees may have
 * been given from different depths, so if several have both, the longest common end of path
 * decides.
 */
#include "job.h"
#include "stream/name.h"

/* The objects whose paths end in one name. */
struct namesakes {
	struct span name;
	struct gcc_object *first;
};

/* Under -fprofile-dir, GCC flattens a path into one name, with # for each slash. */
static bool
is_separator(char c)
{
	return c == '/' || c == '#';
}

/* Removes the last part from a path, and returns it. */
static struct span
cut_last_part(struct span *path)
{
	size_t start = path->len;

	while (start && !is_separator(path->ptr[start - 1]))
		start--;

	const struct span part = span_after(*path, start);

	while (start && is_separator(path->ptr[start - 1]))
		start--;
	path->len = start;
	return part;
}

static struct span
without_suffix(struct span path)
{
	path.len -= span_ends(path, SPAN(".gcda")) || span_ends(path, SPAN(".gcno")) ? 5 : 0;
	return path;
}

static struct span
last_part(struct span path)
{
	path = without_suffix(path);
	return cut_last_part(&path);
}

/* Counts the parts that two paths both end in, and says whether that is the whole of either. */
static size_t
common_ending(struct span a, struct span b, bool *is_whole)
{
	size_t count = 0;

	a = without_suffix(a);
	b = without_suffix(b);
	for (*is_whole = true; a.len && b.len && *is_whole; count += *is_whole)
		*is_whole = span_equal(cut_last_part(&a), cut_last_part(&b));
	return count;
}

/* Of equally good objects the one with the shortest path wins, as obj/a does over obj/sub/a. */
static struct gcc_object *
closest(struct gcc_object *namesakes, struct span path, const struct gcov_build *build)
{
	struct gcc_object *best = NULL;
	size_t best_count = 0;

	for (struct gcc_object *object = namesakes; object; object = object->namesake) {
		bool is_whole;

		if (build && (object->build.stamp != build->stamp ||
			      object->build.version != build->version))
			continue;

		const size_t count = common_ending(span_of(object->path), path, &is_whole);

		if ((build || is_whole) &&
		    (!best || count > best_count ||
		     (count == best_count && strlen(object->path) < strlen(best->path)))) {
			best = object;
			best_count = count;
		}
	}
	return best;
}

/*
 * An object that has its own counters under another path is not the one that a file was meant for.
 */
static bool
is_stale_for(const struct gcc_object *object, const struct counted_file *file)
{
	for (size_t i = 0; i < object->counted.len; i++)
		if (span_equal(object->counted.items[i]->path, file->path))
			return true;
	return object->counted.len == 0;
}

static void
reject_stale(struct job *job, struct gcc_object *object, const struct counted_file *file)
{
	char *reason = xformat("stamp mismatch: %.*s is of another build, %s; delete the old .gcda "
			       "files and run the program again",
			       SPAN_BRIEF(file->path), gcov_build_name(file->build).text);

	/* Without any counters of its own, it would wrongly seem never to have run. */
	if (!object->counted.len && !object->problem) {
		object->problem = reason;
		return;
	}
	job_reject(job, object->path, reason);
	free(reason);
}

static void
index_by_name(struct gcc_objects *objects, struct map *by_name, struct arena *arena)
{
	for (size_t i = objects->list.len; i-- > 0;) {
		struct gcc_object *object = &objects->list.items[i];
		const struct span name = last_part(span_of(object->path));
		struct namesakes *namesakes = map_get_text(by_name, name);

		if (!namesakes) {
			namesakes = arena_array(arena, 1, sizeof *namesakes);
			namesakes->name = name;
			map_put_text(by_name, namesakes);
		}
		object->namesake = namesakes->first;
		namesakes->first = object;
	}
}

/* Returns the object of a file's build, or if is_of_build is false, of its path in any build. */
static struct gcc_object *
find_object(const struct map *by_name, const struct counted_file *file, bool is_of_build,
	    struct arena *arena)
{
	const struct span path = name_raw_copy(arena, file->path);
	const struct namesakes *namesakes = map_get_text(by_name, last_part(path));

	return namesakes ? closest(namesakes->first, path, is_of_build ? &file->build : NULL)
			 : NULL;
}

bool
job_match_gcc_objects(struct job *job, bool has_llvm_counters)
{
	const struct gcov_counters *counters = &job->gcc.counters;
	counted_file_list unmatched = {0};
	struct map by_name = {0};
	struct arena arena = {0};
	size_t found = 0;

	index_by_name(&job->gcc, &by_name, &arena);
	for (size_t i = 0; i < counters->files.len; i++) {
		struct gcc_object *object =
		    find_object(&by_name, counters->files.items[i], true, &arena);
		counted_file_list *list = object ? &object->counted : &unmatched;

		*ARRAY_PUSH(*list) = counters->files.items[i];
		found += object != NULL;
	}
	for (size_t i = 0; i < unmatched.len; i++) {
		struct gcc_object *object =
		    find_object(&by_name, unmatched.items[i], false, &arena);

		if (object && is_stale_for(object, unmatched.items[i])) {
			reject_stale(job, object, unmatched.items[i]);
			found++;
		}
	}
	if (!found && !job->has_empty_profile && !(has_llvm_counters && job->index.nobjects))
		job_report_no_match(job, counters->files.len || has_llvm_counters);
	free(unmatched.items);
	map_free(&by_name);
	arena_free(&arena);
	return !failed(&job->filter.error);
}
