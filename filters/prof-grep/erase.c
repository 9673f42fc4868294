/*
 * prof-grep -v --deep: removes the matching functions from records, inline trees, targets and
 * traces.
 */
#include "erase.h"

#include "report/weights.h"

static void
emit_without_targets(struct output *out, struct matcher *matcher, struct record *record)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (!matches_field(matcher, &record->fields[i]))
			record->fields[kept++] = record->fields[i];
	record->nfields = kept;
	write_record(out, record);
}

static void
emit_trace(struct output *out, struct matcher *matcher, struct record *trace)
{
	struct buf names = {0};

	for (struct span rest = trace->key; rest.len;) {
		struct span name = span_cut(&rest, ',');

		if (matches_name(matcher, name))
			continue;
		buf_puts(&names, names.len ? "," : "");
		buf_put(&names, name);
	}
	trace->key = names.len ? buf_view(&names) : SPAN("-");
	write_record(out, trace);
	buf_free(&names);
}

/* Emits what remains of a record. Sampled frames go through emit_tree instead. */
static void
emit_unless_matching(struct output *out, struct matcher *matcher, struct record *record)
{
	const enum text_form key = schema_of(record->type)->key;

	if (key == TEXT_NAMES)
		emit_trace(out, matcher, record);
	else if (key == TEXT_NAME ? !matches_name(matcher, record->key)
				  : !matches_path(matcher, record))
		emit_without_targets(out, matcher, record);
}

/*
 * Subtracts the removed frames from the totals of the frames that they are inlined into. A frame's
 * total includes its inlinees', so the subtraction stops at an ancestor that is itself removed.
 */
static void
subtract_removed(struct record *const *frames, const bool *is_removed, size_t count)
{
	const weighed_list tree = weigh_some(frames, count, FAMILY_SAMPLE);

	for (size_t i = 0; i < count; i++)
		for (const struct weighed *above = tree.items[i].inliner;
		     is_removed[i] && above && !is_removed[above - tree.items];
		     above = above->inliner)
			above->record->heat = saturating_sub(above->record->heat, frames[i]->heat);
	free(tree.items);
}

/* Emits what remains of one function's frames. */
static void
emit_tree(struct output *out, struct matcher *matcher, struct record *const *frames, size_t count)
{
	bool *is_removed = xmalloc_array(count, sizeof *is_removed), any_removed = false;

	for (size_t i = 0; i < count; i++) {
		is_removed[i] = matches_path(matcher, frames[i]);
		any_removed = any_removed || is_removed[i];
	}
	if (any_removed)
		subtract_removed(frames, is_removed, count);
	for (size_t i = 0; i < count; i++)
		if (!is_removed[i])
			emit_without_targets(out, matcher, frames[i]);
	free(is_removed);
}

void
erase_everywhere(struct filter *filter, struct matcher *matcher)
{
	/*
	 * Sampled frames are held until the end, because a frame may come before an inlinee that
	 * must be subtracted from its total.
	 */
	struct profile samples;

	profile_init(&samples, SHAPES_ALL);
	for (struct record *record; (record = filter_next(filter));) {
		if (!record_has_samples(record) || record_is_coverage(record))
			emit_unless_matching(&filter->out, matcher, record);
		else if (!profile_add(&samples, record, &filter->error))
			reader_blame(&filter->in);
	}
	if (!failed(&filter->error))
		profile_finish(&samples);
	for (size_t start = 0, end = 0; start < samples.records.len; start = end) {
		struct record **frames = samples.records.items;

		while (end < samples.records.len &&
		       span_equal(frames[end]->name, frames[start]->name))
			end++;
		emit_tree(&filter->out, matcher, frames + start, end - start);
	}
	profile_free(&samples);
}
