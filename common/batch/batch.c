#include "batch/batch.h"

/* GCC's files are known by their names, and the others only once they are opened. */
static const struct summer *const summers[SUMMER_COUNT] = {&gcov_summer, &instr_summer,
							   &sample_summer};

void
batch_start(struct batch *batch, struct frame_output *frames)
{
	batch->output = (struct batch_output){
	    .out = frames->out, .frames = frames, .overflows = OVERFLOW_WARNINGS};
	for (size_t i = 0; i < SUMMER_COUNT; i++)
		batch->sums[i] = summers[i]->start(batch);
}

static void
offer(struct batch *batch, size_t first, const struct input *input)
{
	for (size_t i = first; i < SUMMER_COUNT; i++)
		if (summers[i]->take(batch->sums[i], input))
			return;
}

void
batch_pass_on(struct batch *batch, const struct summer *from, const struct input *input)
{
	for (size_t i = 0; i < SUMMER_COUNT; i++)
		if (summers[i] == from)
			offer(batch, i + 1, input);
}

/*
 * Holding records keeps the next stage waiting, where it could be working on another core. That
 * pays only if their sum may be far smaller than they are.
 */
static bool
is_worth_holding(const struct input *inputs, size_t count)
{
	enum { LEAST_GAIN = 4 };
	uint64_t bytes = 0, largest = 0;

	for (size_t i = 0; i < count; i++) {
		bytes += inputs[i].size;
		largest = MAX(largest, inputs[i].size);
	}
	return bytes > LEAST_GAIN * largest;
}

void
batch_add(struct batch *batch, const struct input *inputs, size_t count, bool expects_more)
{
	if (batch->families && !batch->is_by_input && !batch->holds_back)
		batch->may_hold |= expects_more || is_worth_holding(inputs, count);
	batch->inputs += count;
	batch->expects_more = expects_more;
	for (size_t i = 0; i < count; i++)
		offer(batch, 0, &inputs[i]);
	for (size_t i = 0; i < SUMMER_COUNT; i++)
		if (summers[i]->catch_up)
			summers[i]->catch_up(batch->sums[i]);
	if (expects_more)
		output_flush(batch->output.out);
}

void
batch_finish(struct batch *batch)
{
	batch->expects_more = false;
	for (size_t i = 0; i < SUMMER_COUNT; i++)
		summers[i]->finish(batch->sums[i]);
	batch_output_finish(&batch->output);
}
