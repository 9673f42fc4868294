/* Raw and indexed files are summed by presum, which hands back those of other formats. */
#include "batch/batch.h"
#include "presum/presum.h"

/* Adding one program's counters to another's saves no time until their sums take this much. */
enum { WORTH_SUMMING_PROGRAMS = 8 << 20 };

struct instr_sums {
	struct batch *batch;
	struct presum *presum; /* NULL until it is needed */
	ARRAY(struct input) files;
	size_t queued; /* how many of them presum has */
};

static void *
instr_start(struct batch *batch)
{
	struct instr_sums *sums = xcalloc(1, sizeof *sums);

	sums->batch = batch;
	return sums;
}

static bool
instr_take(void *context, const struct input *input)
{
	struct instr_sums *sums = context;

	if (!(sums->batch->families & FAMILY_BIT(FAMILY_INSTR)))
		return false;
	*ARRAY_PUSH(sums->files) = *input;
	return true;
}

static void
begin_sum(void *context, size_t file, bool has_other_files)
{
	struct instr_sums *sums = context;

	batch_output_begin(&sums->batch->output, sums->files.items[file].path, has_other_files);
}

static void
take_traces(void *context, size_t file, struct span lines)
{
	struct batch_output *output = &((struct instr_sums *)context)->batch->output;

	begin_sum(context, file, false);
	for (; lines.len; output->records++)
		write_line(output->out, span_cut(&lines, '\n'));
}

static void
pass_on(void *context, size_t file)
{
	struct instr_sums *sums = context;

	batch_pass_on(sums->batch, &instr_summer, &sums->files.items[file]);
}

static void
emit_sums(struct instr_sums *sums, bool wants_sorted)
{
	const struct presum_receiver receiver = {.sink = {batch_output_emit, &sums->batch->output},
						 .wants_sorted = wants_sorted,
						 .context = sums,
						 .begin_sum = begin_sum,
						 .take_traces = take_traces,
						 .read_alone = pass_on};

	presum_emit(sums->presum, &receiver);
}

static void
queue_next_file(struct instr_sums *sums)
{
	const struct input *input = &sums->files.items[sums->queued++];

	presum_queue_file(sums->presum,
			  (struct presum_file){input->path, input->weight, input->is_file});
}

/* Writes what presum has ready. If one sum is all the output, it is written sorted. */
static void
write_sums(struct instr_sums *sums)
{
	struct batch *batch = sums->batch;
	const size_t count = sums->files.len;
	const bool has_several = batch->expects_more || presum_has_several_sources(sums->presum);

	batch->output.keeps_programs_apart =
	    batch->is_by_program || presum_size(sums->presum) < WORTH_SUMMING_PROGRAMS;
	if (has_several && batch->may_hold)
		batch_output_start_summing(&batch->output);
	emit_sums(sums, count > 1 && presum_files_left(sums->presum) == count && !has_several);
	output_flush(batch->output.out);
	presum_drop_emitted(sums->presum);
}

/* While more files may come, the sums stay in memory if they fit. */
static void
sum_together(struct instr_sums *sums)
{
	while (sums->queued < sums->files.len)
		queue_next_file(sums);
	while (presum_files_left(sums->presum)) {
		presum_add_files(sums->presum);
		if (sums->batch->expects_more && presum_holds_all(sums->presum))
			return;
		write_sums(sums);
	}
}

/* One file at a time, presum still saves decoding a binary's names for each of its files. */
static void
sum_apart(struct instr_sums *sums)
{
	while (sums->queued < sums->files.len && !output_failed(sums->batch->output.out)) {
		queue_next_file(sums);
		presum_add_files(sums->presum);
		emit_sums(sums, false);
		presum_empty_emitted(sums->presum);
	}
}

static void
instr_catch_up(void *context)
{
	struct instr_sums *sums = context;
	const struct batch *batch = sums->batch;
	const size_t most_threads = batch->is_by_input	  ? 1
				    : batch->expects_more ? batch->threads
							  : sums->files.len;

	if (sums->files.len == 0)
		return;
	if (!sums->presum)
		sums->presum = presum_new(
		    (struct presum_options){.reading = batch->reading,
					    .threads = (unsigned)MIN(batch->threads, most_threads),
					    .keeps_layouts = batch->is_by_input});
	(batch->is_by_input ? sum_apart : sum_together)(sums);
}

static void
instr_finish(void *context)
{
	struct instr_sums *sums = context;

	instr_catch_up(sums);
	presum_free(sums->presum);
	free(sums->files.items);
	free(sums);
}

const struct summer instr_summer = {instr_start, instr_take, instr_catch_up, instr_finish};
