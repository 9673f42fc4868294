#include "batch/output.h"

#include "stream/source-comment.h"

enum { LEAST_BUDGET = 64 << 20, ENTRIES_BETWEEN_FREES = 4096 };

bool
outgrows_budget(size_t *budget, size_t size)
{
	if (size && !*budget)
		*budget = MAX(2 * size, LEAST_BUDGET);
	return size > *budget;
}

void
batch_output_start_summing(struct batch_output *output)
{
	if (output->state == OUTPUT_DIRECT)
		output->state = OUTPUT_SUMMING;
}

static void
write_source(struct output *out, struct span label, bool is_sum)
{
	put_source_comment(&out->buf, label, is_sum);
	buf_putc(&out->buf, '\n');
}

void
batch_output_name_source(struct batch_output *output)
{
	write_source(output->out, buf_view(&output->label), false);
}

/* Writes the sums in their order of arrival. Later records are written without being summed. */
static void
stop_summing(struct batch_output *output)
{
	struct table *table = &output->table;
	const char *named = NULL;
	bool named_sum = false;

	table_settle(table);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];

		if (i % ENTRIES_BETWEEN_FREES == 0)
			table_release_before(table, entry);
		if (!named || entry->source != named || entry->total.is_sum != named_sum)
			write_source(output->out, span_of(entry->source), entry->total.is_sum);
		named = entry->source;
		named_sum = entry->total.is_sum;
		record_order_fields(&entry->total.record, !entry->total.is_sum);
		write_record(output->out, &entry->total.record);
	}
	output->records += table->entries.len;
	table_free(table);
	output->state = OUTPUT_DONE_SUMMING;
}

void
batch_output_begin(struct batch_output *output, const char *source, bool is_sum)
{
	if (outgrows_budget(&output->budget, table_size(&output->table)))
		stop_summing(output);
	output->source = source;
	output->has_build_id = false;
	set_source_label(&output->label, source, is_sum);
	buf_string(&output->label);
	batch_output_name_source(output);
}

void
batch_output_warn_of_overflow(struct batch_output *output, const struct record *record)
{
	warn_recurring(&output->overflows, "%s: %.*s: %s", output->source, SPAN_BRIEF(record->name),
		       overflow_words(record));
}

static bool
is_worth_summing(const struct batch_output *output, const struct record *record)
{
	if (output->state != OUTPUT_SUMMING || !record_has_counters(record))
		return false;
	/* Every program has a main, and many of those have one hash. */
	return record->type.kind != KIND_FE || !output->has_build_id ||
	       !(output->keeps_programs_apart || span_is(record->name, "main"));
}

void
batch_output_emit(void *context, struct record *record)
{
	struct batch_output *output = context;

	output->has_build_id |= record->type.kind == KIND_BINARY_ID;
	if (is_worth_summing(output, record)) {
		if (!record->nfields || record->fields->tag != TAG_PSEUDO) {
			if (!table_add(&output->table, record, output->label.data))
				batch_output_warn_of_overflow(output, record);
			return;
		}
		/* Only prof-merge adds pseudo counts, and it goes by the order of the records. */
		stop_summing(output);
		batch_output_name_source(output);
	}
	output->records += record->type.kind != KIND_COMMENT;
	write_record(output->out, record);
}

void
batch_output_finish(struct batch_output *output)
{
	stop_summing(output);
	buf_free(&output->label);
}
