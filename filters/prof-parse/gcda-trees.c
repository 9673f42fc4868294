#include "gcda-trees.h"

#include "base/map.h"
#include "formats/gcov/gcda.h"
#include "io/ordered.h"
#include "io/progress.h"
#include "profile/scale.h"
#include "stream/name.h"

enum file_state { FILE_SUMMED, FILE_OTHER_BUILD, FILE_UNREAD };

struct file {
	const struct input *input;
	enum file_state state;
	struct gcov_build build;
};

/* The files that have one path below their operands. */
struct group {
	struct span below;
	ARRAY(struct file) files;
	const struct file *first; /* of those in the sum; or NULL */
	uint64_t records;
	bool saturated;
};

/* The working memory of one thread. The padding keeps two threads out of one cache line. */
struct worker {
	struct source source;
	struct gcda sum, next;
	ARRAY(struct total) functions, summaries; /* those of sum, while they are added to */
	ARRAY(struct gcda_place) places;
	/*
	 * The index in sum of the function at each position, or SIZE_MAX. Two programs that link
	 * one object may keep different functions of it, so a position can be empty in some files.
	 */
	ARRAY(size_t) by_position;
	char padding[CACHE_LINE];
};

struct gcda_trees {
	struct job *job;
	ARRAY(struct group *) groups;
	struct worker *workers;
};

void
gcda_trees_set_aside(struct job *job, size_t first, input_list *list)
{
	struct input *inputs = job->inputs.files.items;
	size_t kept = first;

	for (size_t i = first; i < job->inputs.files.len; i++) {
		if (inputs[i].is_file && span_ends(span_of(inputs[i].path), SPAN(".gcda")))
			*ARRAY_PUSH(*list) = inputs[i];
		else if (!input_is_passed_over(&inputs[i]))
			inputs[kept++] = inputs[i];
	}
	job->inputs.files.len = kept;
}

/* The error of a bad file is discarded, since job_read will meet it again. */
static bool
decode(struct worker *worker, struct group *group, struct file *file, struct gcda *gcda)
{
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

/* A decoded record already lies in its file's arena, so it can be a total as it is. */
static struct total
as_total(const struct record *record)
{
	return (struct total){.record = *record, .field_room = record->nfields};
}

static void
start_sum(struct worker *worker)
{
	const struct gcda *sum = &worker->sum;

	ARRAY_RESERVE(worker->functions, sum->functions.len + 1);
	worker->by_position.len = 0;
	while (worker->by_position.len < sum->positions)
		*ARRAY_PUSH(worker->by_position) = SIZE_MAX;
	for (size_t i = 0; i < sum->functions.len; i++) {
		worker->functions.items[i] = as_total(&sum->functions.items[i].record);
		worker->by_position.items[sum->functions.items[i].position] = i;
	}
	worker->summaries.len = 0;
	for (size_t i = 0; i < sum->summaries.len; i++)
		*ARRAY_PUSH(worker->summaries) = as_total(&sum->summaries.items[i]);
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

/* Stamps can be equal by chance, and always are under -frandom-seed, so all must be checked. */
static bool
fits_sum(const struct worker *worker)
{
	const struct gcda *sum = &worker->sum, *next = &worker->next;

	if (!gcov_build_equal(sum->build, next->build) || sum->positions != next->positions)
		return false;
	for (size_t i = 0; i < next->functions.len; i++) {
		const struct gcda_function *function = &next->functions.items[i];
		const size_t at = worker->by_position.items[function->position];

		if (at == SIZE_MAX)
			continue;
		if (sum->functions.items[at].ident != function->ident ||
		    sum->functions.items[at].record.hash != function->record.hash ||
		    !has_shape_of(&worker->functions.items[at], &function->record))
			return false;
	}
	return true;
}

static bool
add_functions(struct worker *worker)
{
	struct gcda *sum = &worker->sum;
	bool fits = true;

	for (size_t i = 0; i < worker->next.functions.len; i++) {
		const struct gcda_function *function = &worker->next.functions.items[i];
		const size_t at = worker->by_position.items[function->position];

		if (at != SIZE_MAX) {
			struct record added = function->record;

			added.nfields = has_only_arcs(&added) ? 0 : added.nfields;
			fits &= total_add(&worker->functions.items[at], &added, &sum->arena);
			continue;
		}
		ARRAY_RESERVE(worker->functions, sum->functions.len + 1);
		total_start(&worker->functions.items[sum->functions.len], &function->record,
			    &sum->arena);
		worker->by_position.items[function->position] = sum->functions.len;
		*ARRAY_PUSH(sum->functions) = *function;
	}
	return fits;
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

/* Sums the files of one build: the wanted one, or if that is NULL, that of the first file. */
static void
sum_files(struct worker *worker, struct group *group, const struct gcov_build *wanted)
{
	group->first = NULL;
	group->saturated = false;
	for (struct file *file = group->files.items; file < group->files.items + group->files.len;
	     file++) {
		file->state = FILE_SUMMED;
		if (!decode(worker, group, file, group->first ? &worker->next : &worker->sum)) {
			file->state = FILE_UNREAD;
		} else if (group->first ? !fits_sum(worker)
					: wanted && !gcov_build_equal(*wanted, file->build)) {
			file->state = FILE_OTHER_BUILD;
		} else if (!group->first) {
			group->first = file;
			start_sum(worker);
		} else {
			group->saturated |= !add_functions(worker);
			for (size_t i = 0; i < worker->next.summaries.len; i++)
				group->saturated |=
				    !add_summary(worker, &worker->next.summaries.items[i]);
		}
	}
}

/* If more than half of the sound files share a build, returns one of them; else the first file. */
static const struct file *
majority(const struct group *group)
{
	const struct file *end = group->files.items + group->files.len, *leader = group->first;
	size_t lead = 0, votes = 0, voters = 0;

	for (const struct file *file = group->first; file < end; file++) {
		if (file->state == FILE_UNREAD)
			continue;
		leader = lead ? leader : file;
		lead = gcov_build_equal(leader->build, file->build) ? lead + 1 : lead - 1;
	}
	for (const struct file *file = group->first; file < end; file++) {
		voters += file->state != FILE_UNREAD;
		votes += file->state != FILE_UNREAD && gcov_build_equal(leader->build, file->build);
	}
	return votes > voters / 2 ? leader : group->first;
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
print_sum(struct worker *worker, struct group *group, const char *gcno_directory, struct buf *out)
{
	struct gcda *sum = &worker->sum;

	for (size_t i = 0; i < sum->functions.len; i++)
		sum->functions.items[i].record = settled(&worker->functions.items[i]);
	sum->summaries.len = 0;
	for (size_t i = 0; i < worker->summaries.len; i++)
		*ARRAY_PUSH(sum->summaries) = settled(&worker->summaries.items[i]);
	worker->places.len = 0;
	for (size_t i = 0; i < group->files.len; i++)
		if (group->files.items[i].state == FILE_SUMMED)
			*ARRAY_PUSH(worker->places) = (struct gcda_place){
			    group->files.items[i].input->path, group->below.ptr, gcno_directory};
	buf_puts(out, worker->places.len > 1 ? "#source (sum) " : "#source ");
	name_encode(out, span_of(group->first->input->path));
	buf_putc(out, '\n');
	gcda_emit(sum, worker->places.items, worker->places.len, (struct sink){print_record, out});
	group->records = sum->summaries.len + sum->functions.len;
}

static void
sum_group(void *context, struct ordered_part *part)
{
	const struct gcda_trees *trees = context;
	struct worker *worker = &trees->workers[part->thread];
	struct group *group = trees->groups.items[part->number];

	sum_files(worker, group, NULL);
	if (group->first) {
		const struct gcov_build wanted = majority(group)->build;

		if (!gcov_build_equal(wanted, group->first->build))
			sum_files(worker, group, &wanted);
	}
	if (group->first)
		print_sum(worker, group, trees->job->reading.gcno_directory, &part->buf);
	for (size_t i = 0; i < group->files.len; i++)
		if (group->files.items[i].state != FILE_UNREAD)
			progress_count_file();
}

static void
skip_other_build(struct job *job, const struct file *file, const struct file *first)
{
	struct error error = {0};

	if (!first)
		error_set(&error, "the file changed while it was being read");
	else if (gcov_build_equal(file->build, first->build))
		error_set(&error, "it is of another build than %s: the functions' checksums differ",
			  first->input->path);
	else
		error_set(
		    &error,
		    "it is of another build than %s: version, stamp and checksum are %s, not %s%s",
		    first->input->path, gcov_build_name(file->build).text,
		    gcov_build_name(first->build).text,
		    file->input->below ? ""
				       : "; if they are different objects, name their directory");
	job_skip(job, file->input->path, &error);
}

static void
finish_group(struct job *job, struct group *group)
{
	job->record_output.records += group->records;
	if (group->saturated)
		warn_recurring(&job->record_output.overflows, "%s: counter overflow",
			       group->below.ptr);
	for (size_t i = 0; i < group->files.len; i++) {
		const struct file *file = &group->files.items[i];

		if (file->state == FILE_OTHER_BUILD)
			skip_other_build(job, file, group->first);
		else if (file->state == FILE_UNREAD)
			job_read(job, file->input);
	}
	free(group->files.items);
	free(group);
}

static void
free_worker(struct worker *worker)
{
	source_free(&worker->source);
	gcda_free(&worker->sum);
	gcda_free(&worker->next);
	free(worker->functions.items);
	free(worker->summaries.items);
	free(worker->places.items);
	free(worker->by_position.items);
}

static void
sum_trees(struct job *job, const input_list *list)
{
	const unsigned threads = (unsigned)job->threads;
	struct gcda_trees trees = {job, .workers = xcalloc(threads, sizeof *trees.workers)};
	struct map by_path = {0};

	for (const struct input *input = list->items; input < list->items + list->len; input++) {
		const struct span below = span_of(input_path_below(input));
		struct group *group = map_get_text(&by_path, below);

		if (!group) {
			group = *ARRAY_PUSH(trees.groups) = xcalloc(1, sizeof *group);
			group->below = below;
			map_put_text(&by_path, group);
		}
		*ARRAY_PUSH(group->files) = (struct file){.input = input};
	}
	write_in_order(&job->filter.out, trees.groups.len, threads, sum_group, &trees);
	for (size_t i = 0; i < trees.groups.len; i++)
		finish_group(job, trees.groups.items[i]);
	for (unsigned i = 0; i < threads; i++)
		free_worker(&trees.workers[i]);
	free(trees.workers);
	free(trees.groups.items);
	map_free(&by_path);
}

void
gcda_trees_read(struct job *job, const input_list *list)
{
	const bool may_sum = !job->reading.each && !job->info &&
			     families_of_word(job->kind) & FAMILY_BIT(FAMILY_GCOV);

	for (size_t i = 0; i < list->len; i++)
		*ARRAY_PUSH(job->inputs.files) = list->items[i];
	progress_expect_files(job->inputs.files.len);
	if (may_sum && list->len)
		sum_trees(job, list);
	for (size_t i = 0; !may_sum && i < list->len; i++)
		job_read(job, &list->items[i]);
}
