/*
 * Sums the .gcda files of many trees. The files that have one path below their operands are added
 * function by function, by their position, and only the sum becomes text. Threads take a path each.
 */
#include "base/map.h"
#include "batch/batch.h"
#include "formats/gcov/gcda.h"
#include "io/ordered.h"
#include "io/progress.h"
#include "profile/scale.h"
#include "stream/source-comment.h"

enum file_state { FILE_SUMMED, FILE_OTHER_BUILD, FILE_UNREAD };

struct file {
	const struct input *input;
	enum file_state state;
	struct gcov_build build;
	bool has_fitted; /* some sum that was tried */
};

/* The files that have one path below their operands. */
struct group {
	struct span below;
	ARRAY(struct file) files;
	const struct file *first; /* of those that are summed; or NULL */
	uint64_t records;
	bool saturated;
};

/* Two programs that link one object may keep different functions, so a position can be empty. */
struct position {
	bool has_function;
	uint32_t ident;
	struct total total;
};

/* The working memory of one thread. The padding keeps two threads out of one cache line. */
struct worker {
	struct source source;
	struct gcda next;
	struct gcda sum; /* its records are in the next two lists until it is printed */
	ARRAY(struct position) positions;
	ARRAY(struct total) summaries;
	ARRAY(struct gcda_place) places; /* of the files in sum */
	struct buf label;
	char padding[CACHE_LINE];
};

struct gcda_trees {
	struct batch *batch;
	ARRAY(struct input) inputs; /* they are read last, when all their trees are known */
	ARRAY(struct group *) groups;
	struct worker *workers;
};

/* The error of a bad file is discarded, since its reader will meet it again. */
static bool
decode(struct worker *worker, struct group *group, struct file *file)
{
	struct gcda *gcda = &worker->next;
	const struct ratio weight = {file->input->weight, 1};
	struct error error = {0};
	const bool ok = source_open(&worker->source, file->input->path, &error) &&
			source_slurp(&worker->source, &error) &&
			gcda_decode(gcda, worker->source.bytes, &error);

	source_close(&worker->source);
	file->build = gcda->build;
	for (size_t i = 0; ok && weight.numerator > 1 && i < gcda->functions.len; i++)
		group->saturated |= !record_scale(&gcda->functions.items[i].record, weight);
	for (size_t i = 0; ok && weight.numerator > 1 && i < gcda->summaries.len; i++)
		group->saturated |= !record_scale(&gcda->summaries.items[i], weight);
	return ok;
}

/* Starts an empty sum, for files like the next. */
static void
start_sum(struct worker *worker)
{
	worker->sum.build = worker->next.build;
	worker->sum.billionths = worker->next.billionths;
	worker->positions.len = worker->summaries.len = worker->places.len = 0;
	while (worker->positions.len < worker->next.positions)
		ARRAY_PUSH(worker->positions)->has_function = false;
	arena_reset(&worker->sum.arena);
}

/* A function with no counters but its arcs has two fields, order and build, and those are known. */
static bool
has_only_arcs(const struct record *record)
{
	return record->nfields == 2;
}

static bool
has_shape_of(const struct total *total, const struct record *record)
{
	if (has_only_arcs(record) && has_only_arcs(&total->record))
		return total->record.ncounts == record->ncounts;
	return total_has_shape_of(total, record);
}

/*
 * Whether the next file is of the same code as the sum. In another compilation, its functions may
 * have moved. Stamps can be equal by chance, and always are under -frandom-seed, so they prove
 * nothing.
 */
static bool
fits_sum(const struct worker *worker)
{
	const struct gcda *sum = &worker->sum, *next = &worker->next;
	const uint64_t checksums =
	    gcov_build_equal(sum->build, next->build) ? UINT64_MAX : UINT32_MAX;

	if (sum->build.version != next->build.version || worker->positions.len != next->positions)
		return false;
	for (size_t i = 0; i < next->functions.len; i++) {
		const struct gcda_function *function = &next->functions.items[i];
		const struct position *held = &worker->positions.items[function->position];

		if (held->has_function &&
		    (held->ident != function->ident ||
		     (held->total.record.hash ^ function->record.hash) & checksums ||
		     !has_shape_of(&held->total, &function->record)))
			return false;
	}
	return true;
}

static bool
add_function(struct worker *worker, const struct gcda_function *function)
{
	struct position *held = &worker->positions.items[function->position];
	struct record added = function->record;

	if (held->has_function) {
		added.nfields = has_only_arcs(&added) ? 0 : added.nfields;
		return total_add(&held->total, &added, &worker->sum.arena);
	}
	held->has_function = true;
	held->ident = function->ident;
	total_start(&held->total, &added, &worker->sum.arena);
	return true;
}

static bool
add_summary(struct worker *worker, const struct record *summary)
{
	for (size_t i = 0; i < worker->summaries.len; i++)
		if (total_has_shape_of(&worker->summaries.items[i], summary))
			return total_add(&worker->summaries.items[i], summary, &worker->sum.arena);
	total_start(ARRAY_PUSH(worker->summaries), summary, &worker->sum.arena);
	return true;
}

static struct record
settled(struct total *total)
{
	total_settle(total);
	return total->record;
}

static void
print_record(void *out, struct record *record)
{
	record_print(out, record);
}

static void
print_sum(struct worker *worker, struct group *group, struct buf *out)
{
	struct gcda *sum = &worker->sum;

	sum->functions.len = sum->summaries.len = 0;
	for (uint32_t i = 0; i < worker->positions.len; i++) {
		struct position *held = &worker->positions.items[i];

		if (held->has_function)
			*ARRAY_PUSH(sum->functions) =
			    (struct gcda_function){held->ident, i, settled(&held->total)};
	}
	for (size_t i = 0; i < worker->summaries.len; i++)
		*ARRAY_PUSH(sum->summaries) = settled(&worker->summaries.items[i]);
	set_source_label(&worker->label, worker->places.items->path, worker->places.len > 1);
	put_source_comment(out, buf_view(&worker->label), false);
	buf_putc(out, '\n');
	gcda_emit(sum, worker->places.items, worker->places.len, (struct sink){print_record, out});
	group->records += sum->summaries.len + sum->functions.len;
}

/*
 * Adds the next file to the sum. If it is of another compilation, it starts a new sum instead:
 * prof-merge will add the two, but prof-cov must be able to tell them apart. So does a file that
 * has another fraction.
 */
static void
add_next(struct worker *worker, struct group *group, struct buf *out)
{
	if (!gcov_build_equal(worker->sum.build, worker->next.build) ||
	    worker->sum.billionths != worker->next.billionths) {
		print_sum(worker, group, out);
		start_sum(worker);
	}
	for (size_t i = 0; i < worker->next.functions.len; i++)
		group->saturated |= !add_function(worker, &worker->next.functions.items[i]);
	for (size_t i = 0; i < worker->next.summaries.len; i++)
		group->saturated |= !add_summary(worker, &worker->next.summaries.items[i]);
}

/* Prints the sum of the first sound file from start on, and of all that fit it. Counts them. */
static size_t
sum_files(const struct gcda_trees *trees, struct ordered_part *part, size_t start)
{
	struct worker *worker = &trees->workers[part->thread];
	struct group *group = trees->groups.items[part->number];
	size_t count = 0;

	group->first = NULL;
	group->saturated = false;
	group->records = 0;
	for (size_t i = 0; i < group->files.len; i++) {
		struct file *file = &group->files.items[(start + i) % group->files.len];

		if (!decode(worker, group, file))
			file->state = FILE_UNREAD;
		else
			file->state = !count || fits_sum(worker) ? FILE_SUMMED : FILE_OTHER_BUILD;
		if (file->state != FILE_SUMMED)
			continue;
		if (count++ == 0) {
			group->first = file;
			start_sum(worker);
		}
		add_next(worker, group, &part->buf);
		file->has_fitted = true;
		*ARRAY_PUSH(worker->places) = (struct gcda_place){
		    file->input->path, group->below.ptr, trees->batch->reading->gcno_directory};
	}
	if (count)
		print_sum(worker, group, &part->buf);
	return count;
}

/* The first of the summed paths in sorted order, so that no tie goes by the order of the inputs. */
static const char *
least_path(const struct group *group)
{
	const char *least = NULL;

	for (size_t i = 0; i < group->files.len; i++)
		if (group->files.items[i].state == FILE_SUMMED &&
		    (!least || strcmp(group->files.items[i].input->path, least) < 0))
			least = group->files.items[i].input->path;
	return least ? least : "";
}

/* If the files are not all of the same code, it tries each kind, and keeps the commonest. */
static void
sum_group(void *context, struct ordered_part *part)
{
	const struct gcda_trees *trees = context;
	const struct group *group = trees->groups.items[part->number];
	const size_t printed = part->buf.len;
	size_t most = sum_files(trees, part, 0), best = 0, tried = 0;
	const char *best_path = least_path(group);

	for (size_t i = 1; i < group->files.len && most <= group->files.len / 2; i++) {
		if (group->files.items[i].has_fitted || group->files.items[i].state == FILE_UNREAD)
			continue;
		part->buf.len = printed;

		const size_t count = sum_files(trees, part, tried = i);

		if (count > most || (count == most && strcmp(least_path(group), best_path) < 0)) {
			most = count;
			best = i;
			best_path = least_path(group);
		}
	}
	if (best != tried) {
		part->buf.len = printed;
		sum_files(trees, part, best);
	}
	for (size_t i = 0; i < group->files.len; i++)
		if (group->files.items[i].state != FILE_UNREAD)
			progress_count_file();
}

static void
skip_other_build(struct batch *batch, const struct file *file, const struct file *first)
{
	struct error error = {0};

	error_set(&error, "it is of another build than %s: the %s differ%s", first->input->path,
		  file->build.version != first->build.version ? "compilers' releases"
							      : "functions' checksums",
		  file->input->below ? ""
				     : "; if they are different objects, name their directory");
	batch->skip(batch->context, file->input->path, &error);
}

static void
finish_group(struct batch *batch, struct group *group)
{
	batch->output.records += group->records;
	if (group->saturated)
		warn_recurring(&batch->output.overflows, "%s: counter overflow", group->below.ptr);
	for (size_t i = 0; i < group->files.len; i++) {
		const struct file *file = &group->files.items[i];

		if (file->state == FILE_OTHER_BUILD)
			skip_other_build(batch, file, group->first);
		else if (file->state == FILE_UNREAD)
			batch_pass_on(batch, &gcov_summer, file->input);
	}
	free(group->files.items);
	free(group);
}

static void
free_worker(struct worker *worker)
{
	buf_free(&worker->label);
	source_free(&worker->source);
	gcda_free(&worker->sum);
	gcda_free(&worker->next);
	free(worker->positions.items);
	free(worker->summaries.items);
	free(worker->places.items);
}

static void
group_by_path(struct gcda_trees *trees)
{
	struct map by_path = {0};

	for (size_t i = 0; i < trees->inputs.len; i++) {
		const struct input *input = &trees->inputs.items[i];
		const struct span below = span_of(input_path_below(input));
		struct group *group = map_get_text(&by_path, below);

		if (!group) {
			group = *ARRAY_PUSH(trees->groups) = xcalloc(1, sizeof *group);
			group->below = below;
			map_put_text(&by_path, group);
		}
		*ARRAY_PUSH(group->files) = (struct file){.input = input};
	}
	map_free(&by_path);
}

static void
sum_trees(struct gcda_trees *trees)
{
	struct batch *batch = trees->batch;

	group_by_path(trees);
	trees->workers = xcalloc(batch->threads, sizeof *trees->workers);
	write_in_order(batch->output.out, trees->groups.len, batch->threads, sum_group, trees);
	for (size_t i = 0; i < trees->groups.len; i++)
		finish_group(batch, trees->groups.items[i]);
	for (unsigned i = 0; i < batch->threads; i++)
		free_worker(&trees->workers[i]);
	free(trees->workers);
	free(trees->groups.items);
}

static void *
gcov_start(struct batch *batch)
{
	struct gcda_trees *trees = xcalloc(1, sizeof *trees);

	trees->batch = batch;
	return trees;
}

static bool
gcov_take(void *context, const struct input *input)
{
	struct gcda_trees *trees = context;

	if (trees->batch->is_by_input || !input->is_file ||
	    !span_ends(span_of(input->path), SPAN(".gcda")))
		return false;
	*ARRAY_PUSH(trees->inputs) = *input;
	return true;
}

static void
gcov_finish(void *context)
{
	struct gcda_trees *trees = context;

	if (trees->inputs.len && trees->batch->families & FAMILY_BIT(FAMILY_GCOV))
		sum_trees(trees);
	else
		for (size_t i = 0; i < trees->inputs.len; i++)
			batch_pass_on(trees->batch, &gcov_summer, &trees->inputs.items[i]);
	free(trees->inputs.items);
	free(trees);
}

const struct summer gcov_summer = {gcov_start, gcov_take, NULL, gcov_finish};
