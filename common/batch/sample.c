/*
 * The last summer has each file read by the reader of its format. While the batch holds records,
 * it sums the trees of sample profiles. All else goes on to the output.
 */
#include "batch/batch.h"
#include "samples/sum.h"

struct sample_sums {
	struct batch *batch;
	struct name_pool names;
	struct tree_sum sum;
	bool knows_source; /* the sum has been told of the current file */
	size_t budget;
	struct tree_writer writer;
};

static void *
sample_start(struct batch *batch)
{
	struct sample_sums *sums = xcalloc(1, sizeof *sums);

	sums->batch = batch;
	sums->sum.names = &sums->names;
	sums->writer.output = batch->output.frames;
	sums->writer.sink = output_sink(batch->output.out);
	return sums;
}

static void
write_sum(struct sample_sums *sums)
{
	sums->writer.orders_fields = true;
	tree_sum_replay(&sums->sum, NULL, NULL, &sums->writer);
	tree_sum_free(&sums->sum);
	sums->writer.orders_fields = sums->knows_source = false;
}

/*
 * Writes the sum before a frame that cannot join it, so that prof-merge --first sees them in order.
 */
static void
interrupt_sum(struct sample_sums *sums)
{
	if (sums->sum.trees.roots.len == 0)
		return;
	write_sum(sums);
	batch_output_name_source(&sums->batch->output);
}

static void
take_tree(void *context, struct type type, struct frame *root)
{
	struct sample_sums *sums = context;
	struct batch_output *output = &sums->batch->output;

	if (!sums->batch->may_hold) {
		sums->writer.type = type;
		tree_emit(&sums->writer, root);
		return;
	}
	if (!type_equal(type, sums->sum.trees.type))
		interrupt_sum(sums);
	if (!sums->knows_source)
		tree_sum_begin_source(&sums->sum, buf_view(&output->label));
	sums->knows_source = true;
	sums->sum.trees.type = type;
	if (!tree_sum_add_tree(&sums->sum, root))
		batch_output_warn_of_overflow(output,
					      &(struct record){.name = root->name, .type = type});
}

static void
take_record(void *context, struct record *record)
{
	struct sample_sums *sums = context;

	if (record_is_sample(record))
		interrupt_sum(sums);
	batch_output_emit(&sums->batch->output, record);
}

static bool
sample_take(void *context, const struct input *input)
{
	struct sample_sums *sums = context;
	struct batch *batch = sums->batch;

	if (output_failed(batch->output.out))
		return true;
	if (outgrows_budget(&sums->budget, tree_sum_size(&sums->sum))) {
		write_sum(sums);
		name_pool_free(&sums->names);
	}
	if (batch->may_hold)
		batch_output_start_summing(&batch->output);
	sums->knows_source = false;
	batch->read(batch->context, input, (struct sink){take_record, sums},
		    (struct tree_sink){&sums->names, take_tree, sums});
	return true;
}

static void
sample_finish(void *context)
{
	struct sample_sums *sums = context;

	write_sum(sums);
	sums->batch->output.records += sums->writer.frames;
	tree_writer_free(&sums->writer);
	name_pool_free(&sums->names);
	free(sums);
}

const struct summer sample_summer = {sample_start, sample_take, NULL, sample_finish};
