#include "record-output.h"

#include "stream/name.h"

/* Marks a #source comment as that of a sum. No encoded path starts so, as it has no blank. */
#define SOURCE_OF_SUM "(sum) "

/*
 * Summing stops when the table exceeds both this and twice its size after the first input. Such
 * inputs have too little in common to be worth it.
 */
enum { LEAST_BUDGET = 64 << 20 };

/*
 * Fewer sample profiles than this are left for the next stage, which adds them on another core.
 * With --write-early, so are profiles of any kind.
 */
enum { MANY_INPUTS = 5 };

void
record_output_start_summing(struct record_output *record_output, size_t inputs)
{
	record_output->sums_samples = inputs >= MANY_INPUTS;
	if (record_output->samples.writes_early && inputs < MANY_INPUTS)
		return;
	if (record_output->state == OUTPUT_DIRECT)
		record_output->state = OUTPUT_SUMMING;
}

static void
name_source(struct output *out, const char *label, bool is_sum)
{
	const bool needs_mark = is_sum && !span_starts(span_of(label), SPAN(SOURCE_OF_SUM));

	buf_printf(&out->buf, "#source %s%s\n", needs_mark ? SOURCE_OF_SUM : "", label);
}

static void
write_sum(void *context, struct record *record, const char *label, bool is_sum)
{
	struct record_output *record_output = context;

	if (label != record_output->named || is_sum != record_output->named_sum)
		name_source(record_output->out, label, is_sum);
	record_output->named = label;
	record_output->named_sum = is_sum;
	write_record(record_output->out, record);
	record_output->records++;
}

void
record_output_finish(struct record_output *record_output)
{
	struct table *table = &record_output->table;

	table_settle(table);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];

		if (i % 4096 == 0)
			table_release_before(table, entry);
		record_order_fields(&entry->total.record, !entry->total.is_sum);
		write_sum(record_output, &entry->total.record, entry->source, entry->total.is_sum);
	}
	sample_sums_finish(&record_output->samples, write_sum, record_output);
	table_free(&record_output->table);
	record_output->named = NULL;
	record_output->state = OUTPUT_DONE_SUMMING;
}

void
record_output_begin(struct record_output *record_output, const char *source, bool is_sum)
{
	const size_t size = table_size(&record_output->table) +
			    trees_size(&record_output->samples.builder.trees) +
			    name_pool_size(&record_output->samples.names);

	if (size && !record_output->budget)
		record_output->budget = MAX(2 * size, LEAST_BUDGET);
	if (record_output->state == OUTPUT_SUMMING &&
	    (size > record_output->budget ||
	     sample_sums_may_hide_conflicts(&record_output->samples)))
		record_output_finish(record_output);
	if (record_output->state != OUTPUT_SUMMING && size > LEAST_BUDGET) {
		/* Only the names are left. Those that are needed again will be defined again. */
		name_pool_free(&record_output->samples.names);
		record_output->samples.abbreviator.count = 0;
	}
	record_output->source = source;
	record_output->has_build_id = false;
	record_output->label.len = 0;
	buf_puts(&record_output->label, is_sum ? SOURCE_OF_SUM : "");
	name_encode(&record_output->label, span_of(source));
	name_source(record_output->out, buf_string(&record_output->label), false);
	if (record_output->state == OUTPUT_SUMMING && record_output->sums_samples)
		sample_sums_begin(&record_output->samples, record_output->label.data);
}

/* Only prof-merge adds pseudo counts, so a record that has one is NOT_ADDED. */
static enum addition
add_to_sums(struct record_output *record_output, struct record *record)
{
	if (record_is_sample(record))
		return sample_sums_add(&record_output->samples, record);
	if (record->nfields && record->fields->tag == TAG_PSEUDO)
		return NOT_ADDED;
	return table_add(&record_output->table, record, record_output->label.data)
		   ? ADDED
		   : ADDED_SATURATED;
}

static bool
is_worth_summing(struct record_output *record_output, const struct record *record)
{
	struct sample_sums *samples = &record_output->samples;

	if (record_output->state != OUTPUT_SUMMING)
		return false;
	record_output->has_build_id |= record->type.kind == KIND_BINARY_ID;
	/* Every program has a main, and many of those have one hash. */
	if (record->type.kind == KIND_FE && record_output->has_build_id &&
	    (record_output->keeps_programs_apart || span_is(record->name, "main")))
		return false;
	if (record_is_sample(record))
		return samples->labels.len &&
		       sample_sums_wants(samples, name_pool_add(&samples->names, record->name));
	return record_has_counters(record);
}

void
record_output_emit(void *context, struct record *record)
{
	struct record_output *record_output = context;

	if (is_worth_summing(record_output, record)) {
		const enum addition outcome = add_to_sums(record_output, record);

		if (outcome == ADDED_SATURATED)
			warn_recurring(&record_output->overflows, "%s: %.*s: %s",
				       record_output->source, SPAN_BRIEF(record->name),
				       overflow_words(record));
		if (outcome != NOT_ADDED)
			return;
		/* prof-merge goes by the order of records that conflict, so the sums come first. */
		record_output_finish(record_output);
		name_source(record_output->out, record_output->label.data, false);
	}
	record_output->records += record->type.kind != KIND_COMMENT;
	write_record(record_output->out, record);
}

static void
write_counted(void *context, struct record *record)
{
	struct record_output *record_output = context;

	record_output->records++;
	write_record(record_output->out, record);
}

static void
write_tree(struct record_output *record_output, struct type type, struct frame *root)
{
	struct tree_writer *writer = &record_output->tree_writer;

	writer->type = type;
	writer->sink = (struct sink){write_counted, record_output};
	writer->abbreviator = &record_output->samples.abbreviator;
	tree_emit(writer, root);
}

static bool
sums_trees(const struct record_output *record_output)
{
	return record_output->state == OUTPUT_SUMMING && record_output->samples.labels.len;
}

static bool
take_tree(void *context, struct type type, struct frame *root)
{
	struct record_output *record_output = context;
	bool saturated = false;

	if (!sums_trees(record_output) || !sample_sums_wants(&record_output->samples, root->name)) {
		write_tree(record_output, type, root);
		return true;
	}

	const bool is_whole = sample_sums_add_tree(&record_output->samples, type, root, &saturated);

	if (saturated)
		warn_recurring(&record_output->overflows, "%s: %.*s: %s", record_output->source,
			       SPAN_BRIEF(root->name),
			       overflow_words(&(struct record){.type = type}));
	return is_whole;
}

struct tree_taker
record_output_tree_taker(struct record_output *record_output)
{
	if (!sums_trees(record_output) && !record_output->samples.abbreviator.out)
		return (struct tree_taker){0};
	return (struct tree_taker){&record_output->samples.names, take_tree, record_output};
}

void
record_output_free(struct record_output *record_output)
{
	buf_free(&record_output->label);
	tree_writer_free(&record_output->tree_writer);
	sample_sums_free(&record_output->samples);
}
