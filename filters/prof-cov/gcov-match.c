/*
 * A .gcda file belongs to a .gcno file that has its name and its stamp. The two trees may have been
 * given from different depths, so the longest common end of path comes first.
 *
 * A stamp need not be unique: under -frandom-seed all are equal, and clang makes its own from the
 * shapes of the functions. So wherever the paths leave a doubt, the checksums must agree too.
 */
#include "io/file-status.h"
#include "job.h"
#include "stream/name.h"

/* The last parts of a path. The objects whose paths have the same ones are in a list. */
struct ending {
	uint64_t hash;
	struct span root; /* what comes before them */
	bool is_whole;	  /* nothing but "." or "/" does */
	struct gcov_object *object;
	struct ending *next;
};

struct matcher {
	const struct gcov_objects *objects;
	struct map by_ending;
	ARRAY(struct ending)
	endings; /* of the latest path: its last part, its last two, and so on */

	const struct gcda_file *file;	      /* the one whose object is sought */
	const char *beside;		      /* the path of the .gcno file beside it, or NULL */
	ARRAY(const struct ending *) fitting; /* the objects that fit it equally well */

	struct gcov_reader ours;
	struct source other_file;
	struct arena arena;
};

/* Under -fprofile-dir, GCC flattens a path into one name, with # for each slash. */
static void
list_endings(struct matcher *matcher, struct span path)
{
	uint64_t hash = 0;

	path.len -= span_ends(path, SPAN(".gcda")) || span_ends(path, SPAN(".gcno")) ? 5 : 0;
	matcher->endings.len = 0;
	for (size_t end = path.len, start = end; end; start--) {
		if (start && path.ptr[start - 1] != '/' && path.ptr[start - 1] != '#')
			continue;

		const struct span part = span_between(path.ptr + start, path.ptr + end);

		if (part.len && !span_is(part, ".")) {
			hash = hash_span(hash, part);
			*ARRAY_PUSH(matcher->endings) =
			    (struct ending){hash, .root = {path.ptr, start}};
		}
		end = start ? start - 1 : 0;
	}
}

static void
index_object(struct matcher *matcher, struct gcov_object *object)
{
	list_endings(matcher, span_of(object->path));
	for (size_t i = 0; i < matcher->endings.len; i++) {
		struct ending *ending =
		    arena_copy(&matcher->arena, &matcher->endings.items[i], sizeof *ending);

		ending->is_whole = i + 1 == matcher->endings.len;
		ending->object = object;
		ending->next = map_get_id(&matcher->by_ending, ending->hash);
		map_set_id(&matcher->by_ending, ending->hash, ending);
	}
}

static bool
has_stamp_of(struct gcov_build build, const struct counted_file *file)
{
	return build.stamp == file->build.stamp && build.version == file->build.version;
}

static bool
lies_beside(const struct matcher *matcher, const struct gcov_object *object)
{
	struct stat ours, theirs;

	return matcher->beside &&
	       (strcmp(matcher->beside, object->path) == 0 ||
		(stat(matcher->beside, &theirs) == 0 && stat(object->path, &ours) == 0 &&
		 is_same_file(&ours, &theirs)));
}

/* Whether a .gcno file of the same stamp lies beside the .gcda file, and is not this object's. */
static bool
has_other_notes(struct matcher *matcher, const struct gcov_object *object)
{
	struct gcno *notes = &matcher->ours.unit.notes;
	struct error ignored = {0};
	struct stat status;

	return matcher->beside && !lies_beside(matcher, object) &&
	       stat(matcher->beside, &status) == 0 && S_ISREG(status.st_mode) &&
	       gcno_load(notes, &matcher->other_file, matcher->beside, &ignored) &&
	       has_stamp_of(notes->build, matcher->file->counted) &&
	       gcno_load(notes, &matcher->ours.file, object->path, &ignored) &&
	       !span_equal(notes->bytes, matcher->other_file.bytes);
}

/* A .gcno file that cannot be read passes, since counting its lines will report the damage. */
static bool
has_checksums(struct matcher *matcher, const struct gcov_object *object)
{
	struct gcno *notes = &matcher->ours.unit.notes;
	struct error ignored = {0};
	size_t agreeing = 0;

	if (!gcno_load(notes, &matcher->ours.file, object->path, &ignored))
		return true;
	for (size_t i = 0; i < notes->functions.len; i++) {
		const struct gcno_function *noted = &notes->functions.items[i];
		const struct counted_function *counted =
		    map_get_id(&matcher->file->counted->functions, noted->ident);

		if (counted && counted->checksums != noted->checksums)
			return false;
		agreeing += counted != NULL;
	}
	return agreeing != 0;
}

/* What lies beside the first file of a sum says nothing of the others, so it rules out no rival. */
static bool
is_of_build(struct matcher *matcher, const struct gcov_object *object, bool is_whole,
	    bool has_rivals)
{
	return !object->is_lost && has_stamp_of(object->build, matcher->file->counted) &&
	       ((matcher->file->is_sum && has_rivals) || !has_other_notes(matcher, object)) &&
	       ((is_whole && !has_rivals) || has_checksums(matcher, object));
}

/*
 * Lists the objects that have the longest ending in common with a file. They must be of its build,
 * or else one of the two paths must be all of that ending. Returns the one with the shortest path,
 * as obj/a wins over obj/sub/a, or NULL.
 */
static const struct ending *
find_fitting(struct matcher *matcher, const struct gcda_file *file, bool needs_build)
{
	const struct ending *best = NULL;

	matcher->file = file;
	matcher->beside =
	    gcno_path_beside(&matcher->arena, name_raw_copy(&matcher->arena, file->origin));
	matcher->fitting.len = 0;
	list_endings(matcher, name_raw_copy(&matcher->arena, file->counted->path));
	for (size_t n = matcher->endings.len; n && !best; n--) {
		const struct ending *first =
		    map_get_id(&matcher->by_ending, matcher->endings.items[n - 1].hash);

		for (const struct ending *at = first; at; at = at->next) {
			const bool is_whole = at->is_whole || n == matcher->endings.len;

			if (needs_build
				? !is_of_build(matcher, at->object, is_whole, first->next != NULL)
				: !is_whole)
				continue;
			*ARRAY_PUSH(matcher->fitting) = at;
			if (!best || at->root.len <= best->root.len)
				best = at;
		}
	}
	return best;
}

/* Returns a hash of the lines that would have run if the counters were the object's. */
static uint64_t
hash_lines_run(struct matcher *matcher, const struct gcov_object *object)
{
	const struct counted_file *counted = matcher->file->counted;
	const struct gcov_unit *unit = &matcher->ours.unit;
	struct error ignored = {0};
	uint64_t hash = 0;

	if (!gcov_object_count(&matcher->ours, matcher->objects, object,
			       (counted_file_list){&counted, 1, 1}, &ignored))
		return 0;
	for (size_t i = 0; i < unit->sources.len; i++) {
		const struct unit_source *source = unit->sources.items[i];
		const struct cov_line *lines = source->lines.lines.items;

		for (size_t n = 0; n < source->lines.lines.len; n++)
			if (lines[n].count)
				hash = hash_span(hash ^ hash_pair(lines[n].number, lines[n].count),
						 source->path);
	}
	return hash;
}

static void
reject_tie(struct gcov_object *object, const struct gcov_object *other, struct span file)
{
	if (!object->problem)
		object->problem =
		    xformat("%.*s fits both it and %s, which have other lines; run prof-cov on "
			    "each build with its own counters, and prof-merge the results",
			    SPAN_BRIEF(file), other->path);
}

/*
 * Returns the object that the file was compiled with, or NULL. A tie with an object outside the
 * best one's tree is an error, if it changes what ran.
 */
static struct gcov_object *
find_by_build(struct matcher *matcher, const struct gcda_file *file)
{
	const struct ending *best = find_fitting(matcher, file, true);

	for (size_t i = 0; i < matcher->fitting.len && !file->is_sum; i++)
		if (lies_beside(matcher, matcher->fitting.items[i]->object))
			return matcher->fitting.items[i]->object;
	for (size_t i = 0; i < matcher->fitting.len; i++) {
		const struct ending *rival = matcher->fitting.items[i];

		if (!span_starts(rival->root, best->root) &&
		    hash_lines_run(matcher, rival->object) !=
			hash_lines_run(matcher, best->object)) {
			reject_tie(best->object, rival->object, file->counted->path);
			reject_tie(rival->object, best->object, file->counted->path);
		}
	}
	return best ? best->object : NULL;
}

/* A file was not meant for an object that has its own counters under another path. */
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
	map_free(&matcher->by_ending);
	free(matcher->endings.items);
	free(matcher->fitting.items);
	gcov_unit_free(&matcher->ours.unit);
	source_free(&matcher->ours.file);
	source_free(&matcher->other_file);
	arena_free(&matcher->arena);
}

bool
job_match_gcov_objects(struct job *job, bool has_llvm_counters)
{
	struct recurring strays = {.what = ".gcda files that fit no object (-v names them all)"};
	ARRAY(const struct gcda_file *) unmatched = {0};
	struct matcher matcher = {&job->gcov,
				  .ours.unit.compilation_dir = job->index.tables.compilation_dir};
	size_t found = 0;

	for (size_t i = 0; i < job->gcov.list.len; i++)
		index_object(&matcher, &job->gcov.list.items[i]);
	for (size_t i = 0; i < job->gcov.files.len; i++) {
		const struct gcda_file *file = job->gcov.files.items[i];
		struct gcov_object *object = find_by_build(&matcher, file);

		if (object)
			*ARRAY_PUSH(object->counted) = file->counted;
		else
			*ARRAY_PUSH(unmatched) = file;
		found += object != NULL;
	}
	for (size_t i = 0; i < unmatched.len; i++) {
		const struct counted_file *file = unmatched.items[i]->counted;
		const struct span origin = unmatched.items[i]->origin;
		const struct span path = span_ends(origin, file->path) ? origin : file->path;
		const struct ending *best = find_fitting(&matcher, unmatched.items[i], false);

		if (best && is_stale_for(best->object, file) &&
		    (best->object->is_lost || !has_other_notes(&matcher, best->object))) {
			reject_stale(job, best->object, file, path);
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
		job_report_no_match(job, job->gcov.files.len || has_llvm_counters);
	free(unmatched.items);
	free_matcher(&matcher);
	return !failed(&job->filter.error);
}
