/*
 * prof-fmt -t gcda: groups the records by file and build, and writes the tree on several threads.
 */
#include <inttypes.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/map.h"
#include "formats/gcov/gcda.h"
#include "io/output-directory.h"
#include "stream/name.h"

struct file {
	struct span path; /* as the stream spells it */
	ARRAY(struct gcda_records) builds;
	const struct gcda_records *chosen;
	bool saturated;
	const struct error *failure; /* or NULL */
};

struct tree {
	struct map by_path;
	ARRAY(struct file *) files;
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
		map_put_text(&tree->by_path, file);
	}
	return file;
}

static struct gcda_records *
find_build(struct file *file, struct gcov_build build)
{
	for (size_t i = 0; i < file->builds.len; i++)
		if (gcov_build_equal(file->builds.items[i].build, build))
			return &file->builds.items[i];

	struct gcda_records *records = ARRAY_PUSH(file->builds);

	*records = (struct gcda_records){.build = build};
	return records;
}

static bool
group_records(struct tree *tree, struct profile *profile, struct error *error)
{
	struct file *file = NULL;

	for (size_t i = 0; i < profile->records.len; i++) {
		const struct record *record = profile->records.items[i];
		const bool is_function = record->type.kind == KIND_GCOV;
		const struct span label = is_function ? record->name : record->key;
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

		struct gcda_records *records = find_build(file, build);

		if (is_function)
			*ARRAY_PUSH(records->functions) = record;
		else
			*ARRAY_PUSH(records->summaries) = record;
	}
	return true;
}

static uint64_t
count_runs(const struct gcda_records *records)
{
	uint64_t runs = 0;

	for (size_t i = 0; i < records->summaries.len; i++)
		runs = saturating_add(runs, record_value(records->summaries.items[i], TAG_RUNS));
	return runs;
}

/* A file holds one build. The one that ran most is kept, and profile_read has warned of that. */
static bool
choose_build(struct file *file, struct error *error)
{
	for (size_t i = 0; i < file->builds.len; i++) {
		const struct gcda_records *records = &file->builds.items[i];

		if (!records->summaries.len)
			return fail(error,
				    "%.*s: its functions need a gcov-file record of build %s",
				    SPAN_BRIEF(file->path), gcov_build_name(records->build).text);
		if (!file->chosen || count_runs(records) > count_runs(file->chosen))
			file->chosen = records;
	}
	return true;
}

static void
write_files(void *context, unsigned thread)
{
	struct tree *tree = context;
	struct error *error = &tree->errors[thread];
	struct buf bytes = {0}, path = {0};

	for (size_t i; !failed(error) && (i = tree->next++) < tree->files.len; bytes.len = 0) {
		struct file *file = tree->files.items[i];

		if (gcda_encode(&bytes, file->chosen, &file->saturated, error))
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
	run_in_parallel(threads, write_files, tree, error);
	/* The first file that failed is the one reported, whichever thread had it. */
	for (size_t i = 0; i < tree->files.len; i++)
		if (tree->files.items[i]->failure)
			error_set(error, "%s", tree->files.items[i]->failure->text);
	for (size_t i = 0; i < tree->files.len; i++)
		if (tree->files.items[i]->saturated)
			warn_recurring(&overflows, "%.*s: counter overflow",
				       SPAN_BRIEF(tree->files.items[i]->path));
	recurring_finish(&overflows);
	free(tree->errors);
}

static void
free_file(struct file *file)
{
	for (size_t i = 0; i < file->builds.len; i++) {
		free(file->builds.items[i].summaries.items);
		free(file->builds.items[i].functions.items);
	}
	free(file->builds.items);
	free(file);
}

bool
gcda_write(struct profile *profile, const struct write_options *options, struct output *out,
	   struct error *error)
{
	struct tree tree = {.directory = options->directory};
	bool ok = tree.directory ? group_records(&tree, profile, error)
				 : fail(error, "a tree of .gcda files needs a directory");

	(void)out;
	for (size_t i = 0; ok && i < tree.files.len; i++)
		ok = choose_build(tree.files.items[i], error);
	if (ok)
		write_tree(&tree, error);
	for (size_t i = 0; i < tree.files.len; i++)
		free_file(tree.files.items[i]);
	free(tree.files.items);
	map_free(&tree.by_path);
	return !failed(error);
}
