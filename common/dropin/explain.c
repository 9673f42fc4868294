/* --explain: prints a pipeline as a bash command line instead of running it. */
#include "dropin/pipeline.h"
#include "io/output.h"
#include "io/process.h"

static void
put_quoted(struct buf *out, const char *word)
{
	static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				   "0123456789_-+=.,/:@%";

	if (*word && !word[strspn(word, safe)])
		buf_puts(out, word);
	else
		put_shell_word(out, word);
}

/* Returns the stage whose output is that operand of stage (0 means standard input), or NULL. */
static const struct stage *
producer_of(const struct stage *stage, size_t operand)
{
	const struct pipeline *pipeline = stage->pipeline;

	for (size_t i = 0; i < pipeline->count; i++)
		if (pipeline->stages[i].consumer == stage && pipeline->stages[i].operand == operand)
			return &pipeline->stages[i];
	return NULL;
}

static void
put_command(struct buf *out, const struct stage *stage) /* NOLINT(misc-no-recursion): MAX_STAGES */
{
	for (size_t i = 0; i < stage->words.len; i++) {
		const struct stage *producer = producer_of(stage, i);

		buf_puts(out, i == 0 ? "" : producer ? " <(" : " ");
		if (producer) {
			put_command(out, producer);
			buf_puts(out, i == 0 ? " | " : ")");
		}
		if (!producer || i == 0)
			put_quoted(out, stage->words.items[i]);
	}
}

bool
pipeline_explain(const struct pipeline *pipeline, struct error *error)
{
	struct output out = {0};

	if (!output_open(&out, NULL, error))
		return false;
	put_command(&out.buf, pipeline->last);
	buf_putc(&out.buf, '\n');
	return output_commit(&out, error);
}
