/*
 * prof-grep -v --deep: removes the matching functions from records, inline trees, targets and
 * traces.
 */
#include "erase.h"

#include "coverage/selection.h"
#include "report/weights.h"

static void
emit_without_targets(struct output *out, struct matcher *matcher, struct record *record)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (!matcher || !matches_field(matcher, &record->fields[i]))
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
emit_tree(struct output *out, struct eraser eraser, struct record *const *frames, size_t count)
{
	bool *is_removed = xmalloc_array(count, sizeof *is_removed), any_removed = false;

	for (size_t i = 0; i < count; i++) {
		is_removed[i] = eraser.removes(eraser.context, frames[i]);
		any_removed = any_removed || is_removed[i];
	}
	if (any_removed)
		subtract_removed(frames, is_removed, count);
	for (size_t i = 0; i < count; i++)
		if (!is_removed[i])
			emit_without_targets(out, eraser.targets, frames[i]);
	free(is_removed);
}

void
erase_frames(struct output *out, struct profile *samples, struct eraser eraser)
{
	profile_finish(samples);
	for (size_t start = 0, end = 0; start < samples->records.len; start = end) {
		struct record **frames = samples->records.items;

		while (end < samples->records.len &&
		       span_equal(frames[end]->name, frames[start]->name))
			end++;
		emit_tree(out, eraser, frames + start, end - start);
	}
}

static bool
is_matching_frame(void *matcher, const struct record *frame)
{
	return matches_path(matcher, frame);
}

void
write_names_fact(struct output *out)
{
	const struct record fact = fact_record(KIND_SELECTION, SPAN(SELECTION_NAMES));

	write_record(out, &fact);
}

void
erase_everywhere(struct filter *filter, struct matcher *matcher)
{
	/*
	 * Sampled frames are held until the end, because a frame may come before an inlinee that
	 * must be subtracted from its total.
	 */
	struct profile samples;
	bool has_coverage = false;

	profile_init(&samples, SHAPES_ALL);
	for (struct record *record; (record = filter_next(filter));) {
		has_coverage |= record_is_coverage(record);
		if (!record_has_samples(record) || record_is_coverage(record))
			emit_unless_matching(&filter->out, matcher, record);
		else if (!profile_add(&samples, record, &filter->error))
			reader_blame(&filter->in);
	}
	if (!failed(&filter->error))
		erase_frames(&filter->out, &samples,
			     (struct eraser){is_matching_frame, matcher, matcher});
	if (has_coverage)
		write_names_fact(&filter->out);
	profile_free(&samples);
}
