/*
 * prof-fmt -t gcda: groups the records by file, adds up the parts of each function, and writes the
 * tree on several threads.
 */
#include <inttypes.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/map.h"
#include "base/sort.h"
#include "formats/gcov/gcda.h"
#include "gcov/fraction.h"
#include "io/file-path.h"
#include "io/output-directory.h"
#include "profile/scale.h"
#include "stream/name.h"

struct file {
	struct span path; /* as the stream spells it */
	struct gcda_records records;
	bool saturated;
	const struct error *failure; /* or NULL */
};

struct tree {
	struct map by_path;
	ARRAY(struct file *) files;
	struct gcov_multiples multiples;
	struct gcov_histogram all_arcs;
	struct recurring moved;
	struct arena *arena;
	struct output_directory *directory;
	atomic_size_t next;   /* the next file for a thread to take */
	struct error *errors; /* one for each thread */
};

/* Records of one file mostly come together, so the last file is tried first. */
static struct file *
find_file(struct tree *tree, struct file *last, struct span path)
{
	struct file *file =
	    last && span_equal(last->path, path) ? last : map_get_text(&tree->by_path, path);

	if (!file) {
		file = *ARRAY_PUSH(tree->files) = xcalloc(1, sizeof *file);
		file->path = path;
		file->records.all_arcs = &tree->all_arcs;
		map_put_text(&tree->by_path, file);
	}
	return file;
}

static struct span
label_of(const struct record *record)
{
	return record->type.kind == KIND_GCOV ? record->name : record->key;
}

static bool
group_records(struct tree *tree, struct profile *profile, struct error *error)
{
	struct file *file = NULL;

	for (size_t i = 0; i < profile->records.len; i++) {
		const struct record *record = profile->records.items[i];
		const bool is_function = record->type.kind == KIND_GCOV;
		const struct span label = label_of(record);
		struct gcov_build build;
		struct span path;
		uint32_t ident;

		if (schema_of(record->type)->family != FAMILY_GCOV)
			continue;
		if (is_function && !gcov_split_name(label, &path, &ident))
			return fail(error, "%.*s: expected a name of the form PATH:NUMBER",
				    SPAN_BRIEF(label));
		if (!is_function && !name_canonical(&profile->arena, label, &path, error))
			return false;
		if (!gcov_record_build(record, &build))
			return fail(error, "%.*s: expected a field build:VERSION,STAMP,CHECKSUM",
				    SPAN_BRIEF(label));
		file = find_file(tree, file, path);

		gcda_record_list *list =
		    is_function ? &file->records.functions : &file->records.summaries;

		*ARRAY_PUSH(*list) = record;
	}
	return true;
}

static struct gcov_build
build_of(const struct record *record)
{
	struct gcov_build build = {0};

	gcov_record_build(record, &build);
	return build;
}

/* A stamp is the time of a compilation, but it wraps, so it only breaks ties. */
static const struct record *
newest_of(const struct record *const *parts, size_t count)
{
	const struct record *newest = parts[0];

	for (size_t i = 1; i < count; i++) {
		const int order = COMPARE(gcov_billionths(parts[i]), gcov_billionths(newest));

		if (order > 0 || (order == 0 && build_of(parts[i]).stamp > build_of(newest).stamp))
			newest = parts[i];
	}
	return newest;
}

/* Whether decay shows that a part is from before another. */
static bool
is_older(const struct tree *tree, const struct record *part, const struct record *newest)
{
	return tree->multiples.is_decayed && gcov_billionths(part) < gcov_billionths(newest);
}

/* Returns a part's whole multiple, which has no fraction. */
static struct record *
multiplied(struct tree *tree, struct file *file, const struct record *part)
{
	const uint64_t multiple = gcov_multiple(tree->multiples, gcov_billionths(part));
	struct record *whole = gcov_with_fraction(tree->arena, part, BILLION);

	file->saturated |= !record_scale(whole, (struct ratio){multiple, 1});
	return whole;
}

static bool
refuse_versions(struct error *error, const struct record *record, const char *what)
{
	return fail(error,
		    "%.*s: the runs are of different %s, and a file holds one; "
		    "prof-grep --fits TREE keeps those that fit a run of the current build",
		    SPAN_BRIEF(label_of(record)), what);
}

/*
 * Adds up the parts of a function, or of a summary. Those of other code than the newest are of no
 * use to the compiler, but may be left out only if they are known to be the older ones.
 */
static const struct record *
add_parts(struct tree *tree, struct file *file, const struct record *const *parts, size_t count,
	  struct error *error)
{
	const struct record *newest = newest_of(parts, count);
	struct total sum;

	if (count == 1 && gcov_multiple(tree->multiples, gcov_billionths(newest)) == 1)
		return newest;
	total_start(&sum, multiplied(tree, file, newest), tree->arena);
	for (size_t i = 0; i < count; i++) {
		if (parts[i] == newest)
			continue;

		const struct record *part = multiplied(tree, file, parts[i]);
		const bool fits =
		    gcov_flow_checksum(part->hash) == gcov_flow_checksum(newest->hash) &&
		    total_has_shape_of(&sum, part);

		if (fits)
			file->saturated |= !total_add(&sum, part, tree->arena);
		if (is_older(tree, parts[i], newest))
			continue;
		if (!fits)
			refuse_versions(error, part, "versions of this function");
		else if (part->hash != newest->hash)
			warn_recurring(&tree->moved,
				       "%.*s: it is on different lines in different runs",
				       SPAN_BRIEF(part->name));
	}
	total_settle(&sum);
	record_order_fields(&sum.record, false);
	return arena_copy(tree->arena, &sum.record, sizeof sum.record);
}

/* GCC 8 has a summary for each program that links the object. */
static bool
are_parts_of_one(const struct record *a, const struct record *b)
{
	return a->type.kind == KIND_GCOV
		   ? span_equal(a->name, b->name)
		   : record_value(a, TAG_PROGRAM) == record_value(b, TAG_PROGRAM);
}

/* Leaves one record in the list for each function or summary. The parts of each are neighbours. */
static void
add_all_parts(struct tree *tree, struct file *file, gcda_record_list *list,
	      const struct record *newest_summary, struct error *error)
{
	const struct span version = {record_field(newest_summary, TAG_BUILD)->text.ptr, 4};
	size_t count = 0;

	for (size_t i = 0; i < list->len; i++)
		if (span_starts(record_field(list->items[i], TAG_BUILD)->text, version))
			list->items[count++] = list->items[i];
		else if (!is_older(tree, list->items[i], newest_summary))
			refuse_versions(error, newest_summary, "releases of the compiler");
	list->len = 0;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (++end < count && are_parts_of_one(list->items[first], list->items[end]))
			continue;
		list->items[list->len++] =
		    add_parts(tree, file, list->items + first, end - first, error);
	}
}

static int
compare_programs(const void *left, const void *right)
{
	return COMPARE(record_value(*(const struct record *const *)left, TAG_PROGRAM),
		       record_value(*(const struct record *const *)right, TAG_PROGRAM));
}

static bool
settle_file(struct tree *tree, struct file *file, struct error *error)
{
	gcda_record_list *summaries = &file->records.summaries,
			 *functions = &file->records.functions;

	if (!summaries->len)
		return fail(error, "%.*s: its functions need a gcov-file record",
			    SPAN_BRIEF(file->path));

	const struct record *newest = newest_of(summaries->items, summaries->len);

	sort_stable(summaries->items, summaries->len, sizeof *summaries->items, compare_programs);
	add_all_parts(tree, file, summaries, newest, error);
	add_all_parts(tree, file, functions, newest, error);
	file->records.build = build_of(newest);
	file->records.billionths = gcov_common_fraction(tree->multiples);
	if (file->records.billionths < LEAST_BILLIONTHS)
		error_set(error, "the weights are too far apart for one tree; keep a running total "
				 "as a stream, as prof-total does, and not as a tree");
	for (size_t i = 0; gcov_release(file->records.build.version) == 8 && i < functions->len;
	     i++)
		for (uint32_t j = 0; j < functions->items[i]->ncounts; j++) {
			const uint64_t count = functions->items[i]->counts[j];

			gcov_histogram_insert(&tree->all_arcs,
					      (struct gcov_bucket){1, count, count});
		}
	return !failed(error);
}

/* A digest of a file's name without its directory, and of the code of its functions. */
static uint64_t
object_digest(const struct file *file)
{
	uint64_t digest = hash_span(0, path_last_part(file->path));

	for (size_t i = 0; i < file->records.functions.len; i++)
		digest = hash_pair(digest, file->records.functions.items[i]->hash);
	return digest;
}

/*
 * Refuses a directory that holds a tree for each run, which would be copied and not summed. One
 * build may compile a source twice, as for a static and a shared library, but not with one stamp,
 * and not every source.
 */
static bool
check_is_one_tree(const struct tree *tree, struct error *error)
{
	struct map by_digest = {0}, repeated = {0};
	const struct file *twins[2] = {0};
	bool shares_stamp = false;

	for (size_t i = 0; i < tree->files.len && !shares_stamp; i++) {
		struct file *file = tree->files.items[i];
		const uint64_t digest = object_digest(file);
		const struct file *twin = map_get_id(&by_digest, digest);
		const uint32_t stamp = file->records.build.stamp;

		map_set_id(&by_digest, digest, file);
		if (!twin)
			continue;
		map_set_id(&repeated, digest, file);
		twins[0] = twin;
		twins[1] = file;
		/* A sum of compilations has the stamp 0, and -frandom-seed gives all ones. */
		shares_stamp = stamp == twin->records.build.stamp && stamp && stamp != UINT32_MAX &&
			       !record_has_flag(file->records.summaries.items[0], GCOV_FLAG_CLANG);
	}
	if (twins[0] && (shares_stamp || repeated.len == by_digest.len))
		error_set(error,
			  "%.*s and %.*s are runs of one object; to sum them, name the top of each "
			  "tree, as in prof-parse runs/*/",
			  SPAN_BRIEF(twins[0]->path), SPAN_BRIEF(twins[1]->path));
	map_free(&by_digest);
	map_free(&repeated);
	return !failed(error);
}

/* By default, GCC takes for hot what reaches sum_max divided by 10000. */
static void
warn_of_large_sum_max(const struct tree *tree)
{
	uint64_t largest = 0;

	for (size_t i = 0; i < tree->files.len; i++) {
		const struct gcda_records *records = &tree->files.items[i]->records;

		if (gcov_release(records->build.version) > 8)
			largest =
			    MAX(largest, record_value(records->summaries.items[0], TAG_SUM_MAX));
	}
	if (largest > UINT32_MAX)
		warn("a .gcda file has only 32 bits for sum-max, so GCC will find more code hot; "
		     "--param hot-bb-count-fraction=%" PRIu64 " makes up for that",
		     MAX(scale_nearest(10000, (struct ratio){UINT32_MAX, largest}), 1));
}

static void
write_files(void *context, unsigned thread)
{
	struct tree *tree = context;
	struct error *error = &tree->errors[thread];
	struct buf bytes = {0}, path = {0};

	for (size_t i; !failed(error) && (i = tree->next++) < tree->files.len; bytes.len = 0) {
		struct file *file = tree->files.items[i];

		if (gcda_encode(&bytes, &file->records, &file->saturated, error))
			output_directory_write(tree->directory, name_raw(&path, file->path),
					       buf_view(&bytes), error);
		file->failure = failed(error) ? error : NULL;
	}
	buf_free(&bytes);
	buf_free(&path);
}

static void
write_tree(struct tree *tree, struct error *error)
{
	const unsigned threads = thread_limit();
	struct recurring overflows = OVERFLOW_WARNINGS;

	tree->errors = xcalloc(threads, sizeof *tree->errors);
	run_on_threads(threads, write_files, tree);
	/* The first file that failed is the one reported, whichever thread had it. */
	for (size_t i = 0; i < tree->files.len; i++)
		if (tree->files.items[i]->failure)
			error_set(error, "%s", tree->files.items[i]->failure->text);
	for (size_t i = 0; i < tree->files.len; i++)
		if (tree->files.items[i]->saturated)
			warn_recurring(&overflows, "%.*s: counter overflow",
				       SPAN_BRIEF(tree->files.items[i]->path));
	recurring_finish(&overflows);
	warn_of_large_sum_max(tree);
	free(tree->errors);
}

static void
free_file(struct file *file)
{
	free(file->records.summaries.items);
	free(file->records.functions.items);
	free(file);
}

bool
gcda_write(struct profile *profile, const struct write_options *options, struct output *out,
	   struct error *error)
{
	const struct record *format = profile_format(profile, FAMILY_GCOV);
	struct tree tree = {
	    .multiples = gcov_choose_multiples(profile->records.items, profile->records.len,
					       record_has_flag(format, FLAG_DECAYED)),
	    .moved = {.what = "functions that moved",
		      .advice =
			  "their counts add up; if GCC says that source locations have changed, "
			  "pass the stream through prof-grep --fits"},
	    .arena = &profile->arena,
	    .directory = options->directory};
	bool ok = tree.directory ? group_records(&tree, profile, error)
				 : fail(error, "a tree of .gcda files needs a directory");

	(void)out;
	for (size_t i = 0; ok && i < tree.files.len; i++)
		ok = settle_file(&tree, tree.files.items[i], error);
	recurring_finish(&tree.moved);
	if (ok && check_is_one_tree(&tree, error))
		write_tree(&tree, error);
	for (size_t i = 0; i < tree.files.len; i++)
		free_file(tree.files.items[i]);
	free(tree.files.items);
	map_free(&tree.by_path);
	return !failed(error);
}
