/*
 * Threads fold as many files as the memory for their binaries allows. Then one thread goes
 * through the same inputs in order: it writes each group where its first file stood, and reads
 * whatever was not folded. So functions first appear in the order of the inputs, whatever the
 * threads do.
 */
#include <stdatomic.h>

#include "base/cpu.h"
#include "formats/raw/put.h"
#include "intake.h"
#include "io/progress.h"
#include "job.h"

enum { MOST_TRACE_BYTES = 64 << 20 };

enum state { WAITING, FOLDED, UNFOLDED };

struct slot {
	enum state state;
	struct buf traces; /* as lines */
};

struct worker {
	struct folder folder;
	struct source source;
};

struct batch {
	struct job *job;
	struct slot *slots;
	struct worker *workers;
	struct groups groups;
	pthread_mutex_t newcomers;
	size_t first; /* the first input that is not yet written */
	atomic_size_t next, trace_bytes;
	atomic_bool is_full;
};

static void
hold_trace(void *slot, struct record *record)
{
	record_print(&((struct slot *)slot)->traces, record);
}

/* A bad file is left unfolded, and its error is found again when its turn comes. */
static enum state
fold_input(struct batch *batch, struct worker *worker, size_t index)
{
	const struct input *input = &batch->job->inputs.files.items[index];
	struct read_options options = batch->job->reading;
	struct error error = {0};
	const struct import import = {.source = &worker->source,
				      .options = &options,
				      .sink = {hold_trace, &batch->slots[index]},
				      .error = &error};

	options.salvage = false;

	struct intake intake = {&worker->folder,   &import, &batch->job->inputs,
				&batch->newcomers, index,   .may_refuse = index > batch->first};
	const enum fold_step step = intake_check(&intake);

	if (step == FOLD_END) {
		fold_commit(&worker->folder, &import, input->weight, index);
		fold_end_run(&worker->folder, &import, input->weight);
		progress_count_file();
	}
	fold_abandon(&worker->folder);
	(intake.was_newcomer ? source_free : source_close)(&worker->source);
	return step == FOLD_END ? FOLDED : step == FOLD_FULL ? WAITING : UNFOLDED;
}

static void
work(void *context, unsigned thread)
{
	struct batch *batch = context;
	const struct inputs *inputs = &batch->job->inputs;

	while (!batch->is_full) {
		const size_t index = batch->next++;

		if (index >= inputs->files.len)
			break;

		struct slot *slot = &batch->slots[index];

		if (slot->state != WAITING)
			continue;
		slot->state = inputs->files.items[index].is_file
				  ? fold_input(batch, &batch->workers[thread], index)
				  : UNFOLDED;
		batch->trace_bytes += slot->traces.len;
		if (slot->state == WAITING || atomic_load(&batch->trace_bytes) > MOST_TRACE_BYTES)
			batch->is_full = true;
	}
}

static void
put_group(struct job *job, struct group *group, enum put_order order, const char *path)
{
	const struct import import = {.source = &(struct source){.name = path},
				      .options = &job->reading,
				      .sink = {outlet_put, &job->outlet}};

	outlet_begin(&job->outlet, path);
	raw_sums_put(&group->lanes->sums, &group->layout, order, &import);
}

static void
put_traces(struct job *job, struct slot *slot)
{
	for (struct span rest = buf_view(&slot->traces); rest.len; job->outlet.records++)
		write_line(&job->filter.out, span_cut(&rest, '\n'));
	buf_free(&slot->traces);
}

/* Whether more than one group or unfolded file is still to come. */
static bool
has_several_sources(const struct batch *batch)
{
	size_t sources = batch->groups.list.len;

	for (size_t i = batch->first; i < batch->job->inputs.files.len && sources < 2; i++)
		sources += batch->slots[i].state != FOLDED;
	return sources > 1;
}

static void
write_batch(struct batch *batch)
{
	struct job *job = batch->job;
	struct groups *groups = &batch->groups;
	size_t put = 0;

	groups_gather(groups);

	const bool has_several = has_several_sources(batch);
	const enum put_order order = job->inputs.files.len > 1 && batch->first == 0 && !has_several
					 ? PUT_SORTED
					 : PUT_AS_STORED;

	if (!job_holds_back(job) && has_several)
		outlet_start_folding(&job->outlet, job->inputs.files.len);
	for (; batch->first < job->inputs.files.len; batch->first++) {
		const struct input *input = &job->inputs.files.items[batch->first];
		struct slot *slot = &batch->slots[batch->first];

		if (slot->state == WAITING)
			break;
		if (slot->state == UNFOLDED && !output_failed(&job->filter.out))
			job_read_ahead(job, input,
				       batch->first + 1 < job->inputs.files.len &&
					       slot[1].state == UNFOLDED
					   ? input + 1
					   : NULL);
		while (put < groups->list.len &&
		       groups->list.items[put]->lanes->first_input == batch->first)
			put_group(job, groups->list.items[put++], order, input->path);
		put_traces(job, slot);
	}
	output_flush(&job->filter.out);
	groups_drop(groups, put);
}

static void
free_sources(struct batch *batch, unsigned threads)
{
	for (unsigned i = 0; i < threads; i++)
		source_free(&batch->workers[i].source);
}

static void
fold_all(struct job *job)
{
	const size_t count = job->inputs.files.len;
	const unsigned threads = (unsigned)MIN(job->threads, count);
	struct batch batch = {.job = job,
			      .slots = xcalloc(count, sizeof *batch.slots),
			      .workers = xcalloc(threads, sizeof *batch.workers)};

	pthread_mutex_init(&batch.newcomers, NULL);
	groups_init(&batch.groups, threads);
	batch.groups.may_use_threads = job->threads > 1;
	for (unsigned i = 0; i < threads; i++)
		batch.workers[i].folder = (struct folder){.groups = &batch.groups, .lane = i};
	while (batch.first < count && run_in_parallel(threads, work, &batch, &job->filter.error)) {
		/* The next stages are about to need the memory. */
		if (!batch.is_full)
			free_sources(&batch, threads);
		write_batch(&batch);
		batch.next = batch.first;
		batch.trace_bytes = 0;
		batch.is_full = false;
	}
	free_sources(&batch, threads);
	for (unsigned i = 0; i < threads; i++)
		folder_free(&batch.workers[i].folder);
	for (size_t i = batch.first; i < count; i++)
		buf_free(&batch.slots[i].traces);
	groups_free(&batch.groups);
	pthread_mutex_destroy(&batch.newcomers);
	free(batch.workers);
	free(batch.slots);
	source_free(&job->source);
	source_free(&job->ahead);
	outlet_finish(&job->outlet);
}

void
job_read_all(struct job *job)
{
	const bool may_add = !job->reading.each && !job->info;

	progress_expect_files(job->inputs.files.len);
	if (may_add && kind_families(job->kind) & FAMILY_BIT(FAMILY_INSTR)) {
		fold_all(job);
		return;
	}
	if (may_add && !job_holds_back(job) && job->inputs.files.len > 1)
		outlet_start_folding(&job->outlet, job->inputs.files.len);
	for (size_t i = 0; i < job->inputs.files.len && !output_failed(&job->filter.out); i++)
		job_read(job, &job->inputs.files.items[i]);
	source_free(&job->source);
	outlet_finish(&job->outlet);
}
