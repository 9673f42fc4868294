/* Builds a pipeline's stages and their command lines. run.c runs it, and explain.c prints it. */
#include "dropin/pipeline.h"

#include "base/cpu.h"
#include "base/diag.h"

static struct stage *
new_stage(struct pipeline *pipeline, const char *filter)
{
	if (pipeline->count == MAX_STAGES)
		bug("too many stages");

	struct stage *stage = &pipeline->stages[pipeline->count++];

	*stage = (struct stage){.pipeline = pipeline, .pipe = {-1, -1}};
	stage_word(stage, filter);
	return stage;
}

struct stage *
pipeline_add(struct pipeline *pipeline, const char *filter)
{
	struct stage *stage = new_stage(pipeline, filter);

	if (pipeline->last) {
		pipeline->last->consumer = stage;
		stage_word(stage, "--strict");
	}
	pipeline->last = stage;
	return stage;
}

struct stage *
stage_add_producer(struct stage *stage, const char *filter)
{
	struct stage *producer = new_stage(stage->pipeline, filter);

	producer->consumer = stage;
	producer->operand = stage->words.len;
	stage_word(stage, "");
	return producer;
}

void
stage_word(struct stage *stage, const char *word)
{
	*ARRAY_PUSH(stage->words) = arena_string(&stage->pipeline->arena, span_of(word));
}

void
stage_flag(struct stage *stage, const char *option, bool is_set)
{
	if (is_set)
		stage_word(stage, option);
}

void
stage_string(struct stage *stage, const char *option, const char *value)
{
	if (value) {
		stage_word(stage, option);
		stage_word(stage, value);
	}
}

void
stage_number(struct stage *stage, const char *option, uint64_t value)
{
	char digits[DECIMAL_MAX + 1];

	*print_decimal(digits, value) = '\0';
	stage_string(stage, option, value == OPTION_UNSET ? NULL : digits);
}

void
stage_file(struct stage *stage, const char *path)
{
	char *word = xformat("%s%s", path[0] == '-' && path[1] ? "./" : "", path);

	stage_word(stage, word);
	free(word);
}

void
limit_all_threads(uint64_t threads)
{
	char digits[DECIMAL_MAX + 1];

	if (threads == 0)
		return;
	threads = MIN(threads, MOST_THREADS);
	*print_decimal(digits, threads) = '\0';
	setenv(THREADS_VARIABLE, digits, true);
	thread_limit_set((unsigned)threads);
}

void
pipeline_free(struct pipeline *pipeline)
{
	for (size_t i = 0; i < pipeline->count; i++)
		free(pipeline->stages[i].words.items);
	arena_free(&pipeline->arena);
}
