#include "erase.h"

#include "report/weights.h"

static void
put_without_targets(struct output *out, struct matcher *matcher, struct record *record)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (!matches_field(matcher, &record->fields[i]))
			record->fields[kept++] = record->fields[i];
	record->nfields = kept;
	write_record(out, record);
}

static void
put_trace(struct output *out, struct matcher *matcher, struct record *trace)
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

/* For any record but a sampled frame. */
static void
put_if_it_stays(struct output *out, struct matcher *matcher, struct record *record)
{
	const enum text_form key = schema_of(record->type)->key;

	if (key == TEXT_NAMES)
		put_trace(out, matcher, record);
	else if (key == TEXT_NAME ? !matches_name(matcher, record->key)
				  : !matches_path(matcher, record))
		put_without_targets(out, matcher, record);
}

/* A frame's total is in all its ancestors', so only the topmost that goes is subtracted. */
static void
subtract_gone(struct record *const *frames, const bool *goes, size_t count)
{
	const weighed_list tree = weigh_some(frames, count, FAMILY_SAMPLE);

	for (size_t i = 0; i < count; i++)
		for (const struct weighed *above = tree.items[i].inliner;
		     goes[i] && above && !goes[above - tree.items]; above = above->inliner)
			above->record->heat = saturating_sub(above->record->heat, frames[i]->heat);
	free(tree.items);
}

/* Takes the frames of one function. */
static void
put_tree(struct output *out, struct matcher *matcher, struct record *const *frames, size_t count)
{
	bool *goes = xmalloc_array(count, sizeof *goes), any_goes = false;

	for (size_t i = 0; i < count; i++) {
		goes[i] = matches_path(matcher, frames[i]);
		any_goes = any_goes || goes[i];
	}
	if (any_goes)
		subtract_gone(frames, goes, count);
	for (size_t i = 0; i < count; i++)
		if (!goes[i])
			put_without_targets(out, matcher, frames[i]);
	free(goes);
}

void
erase_everywhere(struct filter *filter, struct matcher *matcher)
{
	struct profile samples; /* held, since a total may come before what must leave it */

	profile_init(&samples, SHAPES_ALL);
	for (struct record *record; (record = filter_next(filter));) {
		if (!record_has_samples(record) || record_is_coverage(record))
			put_if_it_stays(&filter->out, matcher, record);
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
		put_tree(&filter->out, matcher, frames + start, end - start);
	}
	profile_free(&samples);
}
