#include "batch.h"

#include "gcda-trees.h"
#include "io/progress.h"
#include "presum/presum.h"

/* Adding one program's counters to another's saves no time until their sums take this much. */
enum { WORTH_SUMMING_PROGRAMS = 8 << 20 };

struct batch {
	struct job *job;
	struct presum *presum; /* NULL until it is needed */
	size_t taken;	       /* the inputs before this one are read, or queued in presum */
	bool expects_more;     /* a list of inputs is still arriving */
	input_list gcda_files; /* these are read last, when all their trees are known */
};

static void
begin_sum(void *context, size_t file, bool has_other_files)
{
	struct job *job = context;

	record_output_begin(&job->record_output, job->inputs.files.items[file].path,
			    has_other_files);
}

static void
take_traces(void *context, size_t file, struct span lines)
{
	struct job *job = context;

	record_output_begin(&job->record_output, job->inputs.files.items[file].path, false);
	for (; lines.len; job->record_output.records++)
		write_line(&job->filter.out, span_cut(&lines, '\n'));
}

static void
read_alone(void *context, size_t file)
{
	struct job *job = context;

	if (!output_failed(&job->filter.out))
		job_read(job, &job->inputs.files.items[file]);
}

/* Writes what presum has ready. If one sum is all the output, it is written sorted. */
static void
write_sums(struct batch *batch)
{
	struct job *job = batch->job;
	const size_t count = job->inputs.files.len;
	const bool has_several = batch->expects_more || presum_has_several_sources(batch->presum);
	const struct presum_receiver receiver = {
	    .sink = {record_output_emit, &job->record_output},
	    .wants_sorted = count > 1 && presum_files_left(batch->presum) == count && !has_several,
	    .context = job,
	    .begin_sum = begin_sum,
	    .take_traces = take_traces,
	    .read_alone = read_alone,
	};

	job->record_output.keeps_programs_apart =
	    job->is_by_program || presum_size(batch->presum) < WORTH_SUMMING_PROGRAMS;
	if (has_several && !job_holds_back(job))
		record_output_start_summing(&job->record_output, count);
	presum_emit(batch->presum, &receiver);
	output_flush(&job->filter.out);
	presum_drop_emitted(batch->presum);
}

/* Gives the new inputs to presum. While more may come, their sums stay in memory if they fit. */
static void
presum_new_inputs(struct batch *batch)
{
	struct job *job = batch->job;
	const size_t count = job->inputs.files.len;
	const uint64_t threads =
	    batch->expects_more ? job->threads : MIN(job->threads, MAX(count, 1));

	if (!batch->presum)
		batch->presum = presum_new((struct presum_options){.reading = &job->reading,
								   .threads = (unsigned)threads});
	for (; batch->taken < count; batch->taken++) {
		const struct input *input = &job->inputs.files.items[batch->taken];

		presum_queue_file(batch->presum,
				  (struct presum_file){input->path, input->weight, input->is_file});
	}
	while (presum_files_left(batch->presum)) {
		presum_add_files(batch->presum);
		if (batch->expects_more && presum_holds_all(batch->presum))
			return;
		write_sums(batch);
	}
}

/* One file at a time, presum still saves decoding a binary's names for each of its files. */
static void
read_new_inputs_apart(struct batch *batch)
{
	struct job *job = batch->job;
	const struct presum_receiver receiver = {.sink = {record_output_emit, &job->record_output},
						 .context = job,
						 .begin_sum = begin_sum,
						 .take_traces = take_traces,
						 .read_alone = read_alone};

	if (!batch->presum)
		batch->presum = presum_new((struct presum_options){
		    .reading = &job->reading, .threads = 1, .keeps_layouts = true});
	for (; batch->taken < job->inputs.files.len && !output_failed(&job->filter.out);
	     batch->taken++) {
		const struct input *input = &job->inputs.files.items[batch->taken];

		presum_queue_file(batch->presum,
				  (struct presum_file){input->path, input->weight, input->is_file});
		presum_add_files(batch->presum);
		presum_emit(batch->presum, &receiver);
		presum_empty_emitted(batch->presum);
	}
}

static void
read_new_inputs(void *context)
{
	struct batch *batch = context;
	struct job *job = batch->job;

	gcda_trees_set_aside(job, batch->taken, &batch->gcda_files);

	const size_t count = job->inputs.files.len;
	const bool may_add = !job->reading.each && !job->info;

	job->reading.is_one_of_many = count > 1 || batch->expects_more;
	progress_expect_files(count);
	if (may_add && families_of_word(job->kind) & FAMILY_BIT(FAMILY_INSTR)) {
		(job->is_by_input ? read_new_inputs_apart : presum_new_inputs)(batch);
		return;
	}
	if (may_add && !job->is_by_input && !job_holds_back(job) && job->reading.is_one_of_many)
		record_output_start_summing(&job->record_output, count);
	for (; batch->taken < count; batch->taken++)
		read_alone(job, batch->taken);
	if (batch->expects_more)
		output_flush(&job->filter.out);
}

bool
batch_read_all(struct job *job, struct operands operands)
{
	struct batch batch = {.job = job, .expects_more = true};

	job->inputs.on_pause = (struct list_pause){read_new_inputs, &batch};

	const bool are_found = inputs_gather(&job->inputs, operands, &job->filter.error);

	job->inputs.on_pause = (struct list_pause){0};
	batch.expects_more = false;
	if (are_found)
		read_new_inputs(&batch);
	presum_free(batch.presum);
	if (are_found)
		gcda_trees_read(job, &batch.gcda_files);
	free(batch.gcda_files.items);
	source_free(&job->source);
	record_output_finish(&job->record_output);
	return are_found;
}
