/*
 * Threads fold as many files as the memory for their binaries allows. Then one thread goes
 * through the same inputs in order: it writes each group where its first file stood, and reads
 * whatever was not folded. So functions first appear in the order of the inputs, whatever the
 * threads do.
 */
#include <stdatomic.h>

#include "base/cpu.h"
#include "intake.h"
#include "io/progress.h"
#include "job.h"
#include "presum/put.h"

enum { MOST_TRACE_BYTES = 64 << 20 };

enum state { WAITING, FOLDED, UNFOLDED };

struct slot {
	enum state state;
	struct fingerprint wanted; /* what it waits for room for; the outline is 0 if unknown */
	struct buf traces;	   /* as lines */
};

struct worker {
	struct folder folder;
	struct source source;
};

struct batch {
	struct job *job;
	ARRAY(struct slot) slots;
	struct worker *workers;
	unsigned nworkers;
	bool expects_more; /* a list of inputs is still arriving */
	struct groups groups;
	pthread_mutex_t newcomers;
	size_t first; /* the first input that is not yet written */
	atomic_size_t next, trace_bytes;
	atomic_bool is_full, has_unfolded;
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
				      .sink = {hold_trace, &batch->slots.items[index]},
				      .error = &error};

	options.salvage = options.salvages_counters = false;
	worker->folder.refused = (struct fingerprint){0};

	struct intake intake = {&worker->folder,   &import, &batch->job->inputs,
				&batch->newcomers, index,   .may_refuse = index > batch->first};
	const enum fold_step step = intake_check(&intake);

	if (step == FOLD_END) {
		fold_commit(&worker->folder, &import, input->weight, index);
		fold_end_run(&worker->folder, &import, input->weight);
		progress_count_file();
	}
	batch->slots.items[index].wanted = worker->folder.refused;
	fold_abandon(&worker->folder);
	(intake.was_newcomer ? source_free : source_close)(&worker->source);
	return step == FOLD_END ? FOLDED : step == FOLD_FULL ? WAITING : UNFOLDED;
}

/*
 * Where the files of many binaries are interleaved, a batch that is full goes on, and takes the
 * later files of the binaries that it has. Each binary's names are then read once.
 */
static bool
may_pass_over(const struct batch *batch, const struct slot *slot)
{
	return batch->groups.are_interleaved && slot->wanted.outline;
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

		struct slot *slot = &batch->slots.items[index];

		if (slot->state != WAITING)
			continue;
		if (index > batch->first && may_pass_over(batch, slot) &&
		    groups_would_refuse(&batch->groups, slot->wanted))
			continue;
		slot->state = inputs->files.items[index].is_file
				  ? fold_input(batch, &batch->workers[thread], index)
				  : UNFOLDED;
		batch->trace_bytes += slot->traces.len;
		if (slot->state == UNFOLDED)
			batch->has_unfolded = true;
		if ((slot->state == WAITING && !may_pass_over(batch, slot)) ||
		    atomic_load(&batch->trace_bytes) > MOST_TRACE_BYTES)
			batch->is_full = true;
	}
}

static void
put_group(struct job *job, struct group *group, enum put_order order, const char *path)
{
	const struct import import = {.source = &(struct source){.name = path},
				      .options = &job->reading,
				      .sink = {record_output_emit, &job->record_output}};

	record_output_begin(&job->record_output, path,
			    group->lanes->last_input != group->lanes->first_input);
	raw_sums_put(&group->lanes->sums, &group->layout, order, &import);
}

static void
put_traces(struct job *job, struct slot *slot, const char *path)
{
	if (slot->traces.len)
		record_output_begin(&job->record_output, path, false);
	for (struct span rest = buf_view(&slot->traces); rest.len; job->record_output.records++)
		write_line(&job->filter.out, span_cut(&rest, '\n'));
	buf_free(&slot->traces);
}

/* Whether more than one group or unfolded file is still to come. */
static bool
has_several_sources(const struct batch *batch)
{
	size_t sources = batch->groups.list.len + batch->expects_more;

	for (size_t i = batch->first; i < batch->job->inputs.files.len && sources < 2; i++)
		sources += batch->slots.items[i].state != FOLDED;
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
		record_output_start_folding(&job->record_output, job->inputs.files.len);
	for (; batch->first < job->inputs.files.len; batch->first++) {
		const struct input *input = &job->inputs.files.items[batch->first];
		struct slot *slot = &batch->slots.items[batch->first];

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
		put_traces(job, slot, input->path);
	}
	output_flush(&job->filter.out);
	groups_drop(groups, put);
}

static void
free_sources(struct batch *batch)
{
	for (unsigned i = 0; i < batch->nworkers; i++)
		source_free(&batch->workers[i].source);
}

static bool
has_waiting(const struct batch *batch, size_t from)
{
	for (size_t i = from; i < batch->slots.len; i++)
		if (batch->slots.items[i].state == WAITING)
			return true;
	return false;
}

/* Each thread has a lane in every group, so there are no more threads than can be of use. */
static void
start_workers(struct batch *batch)
{
	const struct job *job = batch->job;

	batch->nworkers =
	    (unsigned)MIN(job->threads, batch->expects_more ? SIZE_MAX : job->inputs.files.len);
	batch->workers = xcalloc(batch->nworkers, sizeof *batch->workers);
	pthread_mutex_init(&batch->newcomers, NULL);
	groups_init(&batch->groups, batch->nworkers);
	batch->groups.may_use_threads = job->threads > 1;
	for (unsigned i = 0; i < batch->nworkers; i++)
		batch->workers[i].folder = (struct folder){.groups = &batch->groups, .lane = i};
}

/* Reads every input that is known so far. While more may come, their sums stay in memory. */
static void
fold_known(struct batch *batch)
{
	struct job *job = batch->job;
	const size_t count = job->inputs.files.len;
	size_t from = batch->slots.len;

	if (!batch->workers)
		start_workers(batch);
	while (batch->slots.len < count)
		*ARRAY_PUSH(batch->slots) = (struct slot){.state = WAITING};
	while (batch->first < count) {
		batch->next = from;
		if (!run_in_parallel((unsigned)MAX(MIN(batch->nworkers, count - from), 1), work,
				     batch, &job->filter.error))
			return;

		const bool is_short = batch->is_full || has_waiting(batch, from);

		if (batch->expects_more && !is_short && !batch->has_unfolded)
			return;
		/* The next stages are about to need the memory. */
		if (!is_short && !batch->expects_more)
			free_sources(batch);
		write_batch(batch);
		from = batch->first;
		batch->trace_bytes = 0;
		batch->is_full = batch->has_unfolded = false;
	}
}

static void
batch_free(struct batch *batch)
{
	if (!batch->workers)
		return;
	free_sources(batch);
	for (unsigned i = 0; i < batch->nworkers; i++)
		folder_free(&batch->workers[i].folder);
	for (size_t i = batch->first; i < batch->slots.len; i++)
		buf_free(&batch->slots.items[i].traces);
	groups_free(&batch->groups);
	pthread_mutex_destroy(&batch->newcomers);
	free(batch->workers);
	free(batch->slots.items);
}

static void
read_known(void *context)
{
	struct batch *batch = context;
	struct job *job = batch->job;
	const size_t count = job->inputs.files.len;
	const bool may_add = !job->reading.each && !job->info;

	job->reading.is_one_of_many = count > 1 || batch->expects_more;
	progress_expect_files(count);
	if (may_add && families_of_word(job->kind) & FAMILY_BIT(FAMILY_INSTR)) {
		fold_known(batch);
		return;
	}
	if (may_add && !job_holds_back(job) && job->reading.is_one_of_many)
		record_output_start_folding(&job->record_output, count);
	for (; batch->first < count && !output_failed(&job->filter.out); batch->first++)
		job_read(job, &job->inputs.files.items[batch->first]);
	if (batch->expects_more)
		output_flush(&job->filter.out);
}

bool
job_read_all(struct job *job, struct operands operands)
{
	struct batch batch = {.job = job, .expects_more = true};

	job->inputs.on_pause = (struct list_pause){read_known, &batch};

	const bool are_found = inputs_gather(&job->inputs, operands, &job->filter.error);

	job->inputs.on_pause = (struct list_pause){0};
	batch.expects_more = false;
	if (are_found)
		read_known(&batch);
	batch_free(&batch);
	source_free(&job->source);
	source_free(&job->ahead);
	record_output_finish(&job->record_output);
	return are_found;
}
