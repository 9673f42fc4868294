/*
 * The last summer has each file read by the reader of its format. It sums the trees of sample
 * profiles, and passes all records on to the output.
 */
#include "batch/batch.h"
#include "samples/sum.h"

struct sample_sums {
	struct batch *batch;
	struct name_pool names;
	size_t earlier_names; /* how many the pool had when the current file began */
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

/*
 * Whether to add a tree to the sum, or else write it at once. A name that no earlier file has is
 * unlikely to repeat, and the next stage can be working on it meanwhile. Frames with checksums are
 * always added, since two shapes of one frame must keep their order.
 */
static bool
is_likely_to_repeat(const struct sample_sums *sums, struct type type, const struct frame *root)
{
	const bool is_first_file = sums->earlier_names == 0;

	return sums->batch->may_hold &&
	       (is_first_file || name_index(root->name) < sums->earlier_names ||
		type.suffixes & SUFFIX_PROBE);
}

static void
take_tree(void *context, struct type type, struct frame *root)
{
	struct sample_sums *sums = context;
	struct batch_output *output = &sums->batch->output;

	if (!is_likely_to_repeat(sums, type, root)) {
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
	sums->earlier_names = sums->names.list.len;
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
