#include "record-output.h"

#include "stream/name.h"

/* A path in a comment has no blank, so this cannot be the start of one. */
#define SOURCE_OF_SUM "(sum) "

/* Inputs that outgrow both this and twice the first of them have too little in common. */
enum { LEAST_BUDGET = 64 << 20 };

/* For fewer sample profiles, it is quicker to let prof-merge add them on another core. */
enum { LEAST_SAMPLE_INPUTS = 5 };

void
outlet_start_folding(struct outlet *outlet, size_t inputs)
{
	outlet->folds_samples = inputs >= LEAST_SAMPLE_INPUTS;
	if (outlet->state == OUTLET_DIRECT)
		outlet->state = OUTLET_FOLDING;
}

static void
name_source(struct output *out, const char *label, bool is_sum)
{
	const bool needs_mark = is_sum && !span_starts(span_of(label), SPAN(SOURCE_OF_SUM));

	buf_printf(&out->buf, "#source %s%s\n", needs_mark ? SOURCE_OF_SUM : "", label);
}

void
outlet_finish(struct outlet *outlet)
{
	struct table *table = &outlet->table;
	const char *named = "";
	bool was_sum = false;

	table_settle(table);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];

		if (entry->source != named || entry->is_sum != was_sum)
			name_source(outlet->out, named = entry->source, was_sum = entry->is_sum);
		if (i % 4096 == 0)
			table_release_before(table, entry);
		record_order_fields(&entry->total.record, !entry->is_sum);
		write_record(outlet->out, &entry->total.record);
		outlet->records++;
	}
	table_free(&outlet->table);
	outlet->state = OUTLET_DONE_FOLDING;
}

void
outlet_begin(struct outlet *outlet, const char *source, bool is_sum)
{
	const size_t size = table_size(&outlet->table);

	if (size && !outlet->budget)
		outlet->budget = MAX(2 * size, LEAST_BUDGET);
	if (size > outlet->budget)
		outlet_finish(outlet);
	outlet->source = source;
	outlet->label.len = 0;
	buf_puts(&outlet->label, is_sum ? SOURCE_OF_SUM : "");
	name_encode(&outlet->label, span_of(source));
	name_source(outlet->out, buf_string(&outlet->label), false);
}

void
outlet_emit(void *context, struct record *record)
{
	struct outlet *outlet = context;
	const bool can_fold =
	    outlet->state == OUTLET_FOLDING &&
	    (record_has_counters(record) || (outlet->folds_samples && record_has_samples(record)));

	if (can_fold && !(record->nfields && record->fields->tag == TAG_PSEUDO)) {
		if (!table_add(&outlet->table, record, outlet->label.data))
			warn_recurring(&outlet->overflows, "%s: %.*s: %s", outlet->source,
				       SPAN_BRIEF(record->name), overflow_words(record));
		return;
	}
	/* How pseudo counts add is for prof-merge to say, and it needs them in their turn. */
	if (can_fold) {
		outlet_finish(outlet);
		name_source(outlet->out, outlet->label.data, false);
	}
	outlet->records += record->type.kind != KIND_COMMENT;
	write_record(outlet->out, record);
}

void
outlet_free(struct outlet *outlet)
{
	buf_free(&outlet->label);
}
