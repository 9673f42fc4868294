#include "outlet.h"

#include "stream/name.h"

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
name_source(struct output *out, const char *source)
{
	buf_puts(&out->buf, "#source ");
	name_encode(&out->buf, span_of(source));
	buf_putc(&out->buf, '\n');
}

void
outlet_finish(struct outlet *outlet)
{
	struct table *table = &outlet->table;
	const char *named = NULL;

	table_settle(table);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];

		if (entry->source != named)
			name_source(outlet->out, named = entry->source);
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
outlet_begin(struct outlet *outlet, const char *source)
{
	const size_t size = table_size(&outlet->table);

	if (size && !outlet->budget)
		outlet->budget = MAX(2 * size, LEAST_BUDGET);
	if (size > outlet->budget)
		outlet_finish(outlet);
	outlet->source = source;
	name_source(outlet->out, source);
}

void
outlet_put(void *context, struct record *record)
{
	struct outlet *outlet = context;
	const bool can_fold =
	    outlet->state == OUTLET_FOLDING &&
	    (record_has_counters(record) || (outlet->folds_samples && record_has_samples(record)));

	if (can_fold && !(record->nfields && record->fields->tag == TAG_PSEUDO)) {
		if (!table_add(&outlet->table, record, outlet->source))
			warn_recurring(&outlet->overflows, "%s: %.*s: counter overflow",
				       outlet->source, SPAN_BRIEF(record->name));
		return;
	}
	/* How pseudo counts add is for prof-merge to say, and it needs them in their turn. */
	if (can_fold) {
		outlet_finish(outlet);
		name_source(outlet->out, outlet->source);
	}
	outlet->records += record->type.kind != KIND_COMMENT;
	write_record(outlet->out, record);
}
