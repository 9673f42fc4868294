#include "record-output.h"

#include "stream/name.h"

/* Marks a #source comment as that of a sum. No encoded path starts so, as it has no blank. */
#define SOURCE_OF_SUM "(sum) "

/*
 * Summing stops when the table exceeds both this and twice its size after the first input. Such
 * inputs have too little in common to be worth it.
 */
enum { LEAST_BUDGET = 64 << 20 };

/* Fewer sample profiles than this are left for prof-merge, which adds them on another core. */
enum { LEAST_SAMPLE_INPUTS = 5 };

void
record_output_start_summing(struct record_output *record_output, size_t inputs)
{
	record_output->sums_samples = inputs >= LEAST_SAMPLE_INPUTS;
	if (record_output->state == OUTPUT_DIRECT)
		record_output->state = OUTPUT_SUMMING;
}

static void
name_source(struct output *out, const char *label, bool is_sum)
{
	const bool needs_mark = is_sum && !span_starts(span_of(label), SPAN(SOURCE_OF_SUM));

	buf_printf(&out->buf, "#source %s%s\n", needs_mark ? SOURCE_OF_SUM : "", label);
}

void
record_output_finish(struct record_output *record_output)
{
	struct table *table = &record_output->table;
	const char *named = "";
	bool was_sum = false;

	table_settle(table);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];

		if (entry->source != named || entry->is_sum != was_sum)
			name_source(record_output->out, named = entry->source,
				    was_sum = entry->is_sum);
		if (i % 4096 == 0)
			table_release_before(table, entry);
		record_order_fields(&entry->total.record, !entry->is_sum);
		write_record(record_output->out, &entry->total.record);
		record_output->records++;
	}
	table_free(&record_output->table);
	record_output->state = OUTPUT_DONE_SUMMING;
}

void
record_output_begin(struct record_output *record_output, const char *source, bool is_sum)
{
	const size_t size = table_size(&record_output->table);

	if (size && !record_output->budget)
		record_output->budget = MAX(2 * size, LEAST_BUDGET);
	if (size > record_output->budget)
		record_output_finish(record_output);
	record_output->source = source;
	record_output->label.len = 0;
	buf_puts(&record_output->label, is_sum ? SOURCE_OF_SUM : "");
	name_encode(&record_output->label, span_of(source));
	name_source(record_output->out, buf_string(&record_output->label), false);
}

void
record_output_emit(void *context, struct record *record)
{
	struct record_output *record_output = context;
	const bool can_sum = record_output->state == OUTPUT_SUMMING &&
			     (record_has_counters(record) ||
			      (record_output->sums_samples && record_has_samples(record)));

	if (can_sum && !(record->nfields && record->fields->tag == TAG_PSEUDO)) {
		if (!table_add(&record_output->table, record, record_output->label.data))
			warn_recurring(&record_output->overflows, "%s: %.*s: %s",
				       record_output->source, SPAN_BRIEF(record->name),
				       overflow_words(record));
		return;
	}
	/* Only prof-merge adds pseudo counts. It needs them in order, so write the table first. */
	if (can_sum) {
		record_output_finish(record_output);
		name_source(record_output->out, record_output->label.data, false);
	}
	record_output->records += record->type.kind != KIND_COMMENT;
	write_record(record_output->out, record);
}

void
record_output_free(struct record_output *record_output)
{
	buf_free(&record_output->label);
}
