/*
 * A .gcda file belongs to a .gcno file that has its name and its stamp. The two trees may have been
 * given from different depths, so the longest common end of path comes first.
 *
 * A stamp need not be unique: under -frandom-seed all are equal, and clang makes its own from the
 * shapes of the functions. So wherever the paths leave a doubt, the checksums must agree too.
 */
#include "formats/gcov/gcno.h"
#include "io/source.h"
#include "job.h"
#include "stream/name.h"

/* The objects whose paths end in the same parts. */
struct ending {
	struct gcov_object *object;
	struct ending *next;
	bool is_whole;	  /* they are all of this object's path */
	struct span root; /* what comes before them in this object's path */
};

struct matcher {
	struct map endings;	/* by a hash of the parts */
	ARRAY(uint64_t) hashes; /* of the latest path's last part, its last two, and so on */
	ARRAY(size_t) starts;	/* where each of those starts in the path */
	ARRAY(const struct ending *) fitting; /* the objects that may have made the latest file */
	struct gcov_unit unit;
	struct source ours, theirs;
	struct gcno notes;
	struct arena arena;
};

/* Under -fprofile-dir, GCC flattens a path into one name, with # for each slash. */
static void
hash_endings(struct matcher *matcher, struct span path)
{
	uint64_t hash = 0;

	path.len -= span_ends(path, SPAN(".gcda")) || span_ends(path, SPAN(".gcno")) ? 5 : 0;
	matcher->hashes.len = matcher->starts.len = 0;
	for (size_t end = path.len, start = end; end; start--) {
		if (start && path.ptr[start - 1] != '/' && path.ptr[start - 1] != '#')
			continue;

		const struct span part = span_between(path.ptr + start, path.ptr + end);

		if (part.len && !span_is(part, ".")) {
			*ARRAY_PUSH(matcher->hashes) = hash = hash_span(hash, part);
			*ARRAY_PUSH(matcher->starts) = start;
		}
		end = start ? start - 1 : 0;
	}
}

static void
index_object(struct matcher *matcher, struct gcov_object *object)
{
	hash_endings(matcher, span_of(object->path));
	for (size_t i = 0; i < matcher->hashes.len; i++) {
		const uint64_t hash = matcher->hashes.items[i];
		const struct ending ending = {object,
					      map_get_id(&matcher->endings, hash),
					      i + 1 == matcher->hashes.len,
					      {object->path, matcher->starts.items[i]}};

		map_set_id(&matcher->endings, hash,
			   arena_copy(&matcher->arena, &ending, sizeof ending));
	}
}

static bool
read_whole(struct source *source, const char *path)
{
	struct error ignored = {0};

	source_close(source);
	return source_open(source, path, &ignored) && source_slurp(source, &ignored);
}

static bool
has_stamp_of(struct gcov_build build, const struct counted_file *file)
{
	return build.stamp == file->build.stamp && build.version == file->build.version;
}

/* Whether a .gcno file of the same stamp lies beside the .gcda file, and is not this object's. */
static bool
has_other_notes(struct matcher *matcher, const struct gcov_object *object,
		const struct counted_file *file, struct span origin)
{
	char *path = gcno_path_beside(name_raw_copy(&matcher->arena, origin));
	struct error ignored = {0};
	struct stat ours, theirs;
	const bool has_other =
	    path && strcmp(path, object->path) != 0 && stat(path, &theirs) == 0 &&
	    S_ISREG(theirs.st_mode) && stat(object->path, &ours) == 0 &&
	    (ours.st_dev != theirs.st_dev || ours.st_ino != theirs.st_ino) &&
	    read_whole(&matcher->theirs, path) && read_whole(&matcher->ours, object->path) &&
	    !span_equal(matcher->ours.bytes, matcher->theirs.bytes) &&
	    gcno_read(&matcher->notes, matcher->theirs.bytes, &ignored) &&
	    has_stamp_of(matcher->notes.build, file);

	free(path);
	return has_other;
}

/* A .gcno file that cannot be read passes, since counting its lines will report the damage. */
static bool
has_checksums_of(struct matcher *matcher, const struct gcov_object *object,
		 const struct counted_file *file)
{
	struct error ignored = {0};
	size_t agreeing = 0;

	if (!read_whole(&matcher->ours, object->path) ||
	    !gcno_read(&matcher->notes, matcher->ours.bytes, &ignored))
		return true;
	for (size_t i = 0; i < matcher->notes.functions.len; i++) {
		const struct gcno_function *noted = &matcher->notes.functions.items[i];
		const struct counted_function *counted = map_get_id(&file->functions, noted->ident);

		if (counted && counted->checksums != noted->checksums)
			return false;
		agreeing += counted != NULL;
	}
	return agreeing != 0;
}

/* Of equally good objects the one with the shortest path wins, as obj/a does over obj/sub/a. */
static bool
is_better(const struct gcov_object *object, const struct gcov_object *best)
{
	return !best || strlen(object->path) <= strlen(best->path);
}

/* Returns a hash of the lines that would have run if the counters were the object's. */
static uint64_t
hash_lines_run(struct matcher *matcher, const struct gcov_object *object,
	       const struct counted_file *file)
{
	struct gcov_unit *unit = &matcher->unit;
	struct error ignored = {0};
	uint64_t hash = 0;

	if (!read_whole(&matcher->ours, object->path) ||
	    !gcov_unit_count(unit, object->path, matcher->ours.bytes,
			     (counted_file_list){&file, 1, 1}, &ignored))
		return 0;
	for (size_t i = 0; i < unit->sources.len; i++) {
		const struct unit_source *source = unit->sources.items[i];
		const struct cov_line *lines = source->lines.lines.items;

		for (size_t n = 0; n < source->lines.lines.len; n++)
			if (lines[n].count)
				hash = hash_span(
				    hash_pair(hash, hash_pair(lines[n].number, lines[n].count)),
				    source->path);
	}
	return hash;
}

/* Whether the .gcda file is the only one of its path, and lies beside this very .gcno file. */
static bool
lies_beside(struct matcher *matcher, const struct gcda_origin *origin,
	    const struct gcov_object *object)
{
	char *path = gcno_path_beside(name_raw_copy(&matcher->arena, origin->path));
	struct stat ours, theirs;
	const bool is_same = path && !origin->has_others && stat(path, &theirs) == 0 &&
			     stat(object->path, &ours) == 0 && ours.st_dev == theirs.st_dev &&
			     ours.st_ino == theirs.st_ino;

	free(path);
	return is_same;
}

static void
reject_tie(struct gcov_object *object, const struct gcov_object *other,
	   const struct counted_file *file)
{
	if (!object->problem)
		object->problem =
		    xformat("%.*s fits both it and %s, which have other lines; run prof-cov on "
			    "each build with its own counters, and prof-merge the results",
			    SPAN_BRIEF(file->path), other->path);
}

/*
 * Chooses among the objects that fit a file equally well. A tree's own object wins over one in a
 * subdirectory, as obj/a does over obj/sub/a. Any other tie is an error if it changes what ran.
 */
static struct gcov_object *
break_tie(struct matcher *matcher, const struct counted_file *file,
	  const struct gcda_origin *origin)
{
	const struct ending *const *fitting = matcher->fitting.items, *best = fitting[0];

	if (matcher->fitting.len == 1)
		return best->object;
	for (size_t i = 0; i < matcher->fitting.len; i++) {
		if (lies_beside(matcher, origin, fitting[i]->object))
			return fitting[i]->object;
		if (fitting[i]->root.len <= best->root.len)
			best = fitting[i];
	}

	const uint64_t lines = hash_lines_run(matcher, best->object, file);

	for (size_t i = 0; i < matcher->fitting.len; i++) {
		if (!span_starts(fitting[i]->root, best->root) &&
		    hash_lines_run(matcher, fitting[i]->object, file) != lines) {
			reject_tie(best->object, fitting[i]->object, file);
			reject_tie(fitting[i]->object, best->object, file);
		}
	}
	return best->object;
}

/* Returns the object that the file was compiled with, or NULL. */
static struct gcov_object *
find_by_build(struct matcher *matcher, const struct counted_file *file,
	      const struct gcda_origin *origin)
{
	matcher->fitting.len = 0;
	for (size_t n = matcher->hashes.len; n && !matcher->fitting.len; n--) {
		const struct ending *first =
		    map_get_id(&matcher->endings, matcher->hashes.items[n - 1]);

		for (const struct ending *at = first; at; at = at->next) {
			const bool is_whole = at->is_whole || n == matcher->hashes.len;

			if (!at->object->is_lost && has_stamp_of(at->object->build, file) &&
			    ((origin->has_others && first->next) ||
			     !has_other_notes(matcher, at->object, file, origin->path)) &&
			    ((is_whole && !first->next) ||
			     has_checksums_of(matcher, at->object, file)))
				*ARRAY_PUSH(matcher->fitting) = at;
		}
	}
	return matcher->fitting.len ? break_tie(matcher, file, origin) : NULL;
}

/* Returns the object whose path is an end of the file's, or the other way round; or NULL. */
static struct gcov_object *
find_by_path(const struct matcher *matcher)
{
	struct gcov_object *best = NULL;

	for (size_t n = matcher->hashes.len; n && !best; n--)
		for (const struct ending *at =
			 map_get_id(&matcher->endings, matcher->hashes.items[n - 1]);
		     at; at = at->next)
			if ((at->is_whole || n == matcher->hashes.len) &&
			    is_better(at->object, best))
				best = at->object;
	return best;
}

/*
 * An object that has its own counters under another path is not the one that a file was meant for.
 */
static bool
is_stale_for(const struct gcov_object *object, const struct counted_file *file)
{
	for (size_t i = 0; i < object->counted.len; i++)
		if (span_equal(object->counted.items[i]->path, file->path))
			return true;
	return object->counted.len == 0;
}

static void
reject_stale(struct job *job, struct gcov_object *object, const struct counted_file *file,
	     struct span path)
{
	char *reason =
	    object->is_lost
		? xformat("the file is missing or empty, but %.*s has counters for it; compile its "
			  "source again, or delete that .gcda file",
			  SPAN_BRIEF(path))
		: xformat("%s mismatch: %.*s is of another build, %s; delete the old .gcda files "
			  "and run the program again",
			  has_stamp_of(object->build, file) ? "checksum" : "stamp",
			  SPAN_BRIEF(path), gcov_build_name(file->build).text);

	/* Without any counters of its own, it would wrongly seem never to have run. */
	if (!object->counted.len && !object->problem) {
		object->problem = reason;
		return;
	}
	job_reject(job, object->path, reason);
	free(reason);
}

static void
free_matcher(struct matcher *matcher)
{
	map_free(&matcher->endings);
	free(matcher->hashes.items);
	free(matcher->starts.items);
	free(matcher->fitting.items);
	gcov_unit_free(&matcher->unit);
	source_free(&matcher->ours);
	source_free(&matcher->theirs);
	gcno_free(&matcher->notes);
	arena_free(&matcher->arena);
}

bool
job_match_gcov_objects(struct job *job, bool has_llvm_counters)
{
	const struct gcov_counters *counters = &job->gcov.counters;
	struct recurring strays = {.what = ".gcda files that fit no object (-v names them all)"};
	ARRAY(size_t) unmatched = {0};
	struct matcher matcher = {.unit.compilation_dir = job->index.tables.compilation_dir};
	size_t found = 0;

	for (size_t i = 0; i < job->gcov.list.len; i++)
		index_object(&matcher, &job->gcov.list.items[i]);
	for (size_t i = 0; i < counters->files.len; i++) {
		const struct counted_file *file = counters->files.items[i];

		hash_endings(&matcher, name_raw_copy(&matcher.arena, file->path));

		struct gcov_object *object =
		    find_by_build(&matcher, file, job->gcov.origins.items[i]);

		if (object)
			*ARRAY_PUSH(object->counted) = file;
		else
			*ARRAY_PUSH(unmatched) = i;
		found += object != NULL;
	}
	for (size_t i = 0; i < unmatched.len; i++) {
		const struct counted_file *file = counters->files.items[unmatched.items[i]];
		const struct span origin = job->gcov.origins.items[unmatched.items[i]]->path;
		const struct span path = span_ends(origin, file->path) ? origin : file->path;

		hash_endings(&matcher, name_raw_copy(&matcher.arena, file->path));

		struct gcov_object *object = find_by_path(&matcher);

		if (object && is_stale_for(object, file) &&
		    (object->is_lost || !has_other_notes(&matcher, object, file, origin))) {
			reject_stale(job, object, file, path);
			found++;
		} else {
			job_warn(job, &strays,
				 "%.*s: none of the objects is the .gcno file of its build",
				 SPAN_BRIEF(path));
		}
	}
	recurring_finish(&strays);
	if (!found && job->gcov.nsound && !job->has_empty_profile &&
	    !(has_llvm_counters && job->index.nobjects))
		job_report_no_match(job, counters->files.len || has_llvm_counters);
	free(unmatched.items);
	free_matcher(&matcher);
	return !failed(&job->filter.error);
}
