/* LLVM's binary format for sample profiles: the writer. */
#include "formats/sample/binary-write.h"

#include "formats/sample/binary.h"
#include "samples/summary.h"

void
put_version(struct buf *out, unsigned magic, uint64_t version)
{
	buf_uleb(out, SAMPLE_MAGIC | magic);
	buf_uleb(out, version);
}

void
put_summary(struct buf *out, const struct sample_writer *w)
{
	struct summary summary = {0};
	struct summary_entry entries[STANDARD_CUTOFFS];

	summarise(w, &summary);
	summary_entries(&summary, standard_cutoffs, STANDARD_CUTOFFS, entries);
	buf_uleb(out, summary.total);
	buf_uleb(out, summary.max_count);
	buf_uleb(out, summary.max_function_count);
	buf_uleb(out, summary.counts);
	buf_uleb(out, summary.functions);
	buf_uleb(out, STANDARD_CUTOFFS);
	for (const struct summary_entry *e = entries; e < entries + STANDARD_CUTOFFS; e++) {
		buf_uleb(out, e->cutoff);
		buf_uleb(out, e->min_count);
		buf_uleb(out, e->counts);
	}
	summary_free(&summary);
}

void
put_names(struct buf *out, const struct name_table *table, struct error *error)
{
	buf_uleb(out, table->names.len);
	for (size_t i = 0; i < table->names.len; i++)
		put_terminated(out, table->names.items[i]->text, error);
}

static void
put_numbered(struct buf *out, const struct sample_writer *w, struct targets targets)
{
	buf_uleb(out, (uint64_t)(targets.end - targets.at));
	for (const struct field *target = targets.at; target < targets.end; target++) {
		buf_uleb(out, name_number(w, target->text));
		buf_uleb(out, target->value);
	}
}

static void
put_body(struct buf *out, struct sample_writer *w, const struct frame *frame)
{
	struct targets calls = targets_of(frame, TAG_CALL);

	buf_uleb(out, frame->total);
	buf_uleb(out, frame->nsamples);
	for (const struct sample *s = frame->samples; s < frame->samples + frame->nsamples; s++) {
		put_place(out, s->place);
		buf_uleb(out, s->count);
		if (calls.at < calls.end && calls.at->place <= s->place)
			put_numbered(out, w, take_calls(w, &calls, s->place));
		else
			buf_uleb(out, 0);
	}
	if (frame->nsamples)
		check_line(w, frame, frame->samples[frame->nsamples - 1].place);
	buf_uleb(out, frame->ninlinees);
}

static void
put_types(struct buf *out, const struct sample_writer *w, const struct frame *frame)
{
	struct targets types = targets_of(frame, TAG_TYPE);
	size_t places = 0;

	for (struct targets rest = types; rest.at < rest.end; places++)
		take_targets(&rest, rest.at->place);
	buf_uleb(out, places);
	while (types.at < types.end) {
		put_place(out, types.at->place);
		put_numbered(out, w, take_targets(&types, types.at->place));
	}
}

void
put_tree(struct buf *out, struct sample_writer *w, struct frame *root, size_t number)
{
	buf_uleb(out, root->head);
	buf_uleb(out, number);
	for (struct walk at = walk_from(root); at.frame; walk_step(&at)) {
		if (at.leaving) {
			if (w->features & HOLDS_TYPES)
				put_types(out, w, at.frame);
			continue;
		}
		if (at.frame != root) {
			put_place(out, at.frame->place);
			buf_uleb(out, name_number(w, at.frame->name));
		}
		put_body(out, w, at.frame);
	}
}

bool
sample_binary_write(struct profile *profile, struct trees *trees,
		    const struct write_options *options, struct output *out, struct error *error)
{
	struct sample_writer w = {
	    .profile = profile, .trees = trees, .options = options, .out = out, .error = error};
	struct name_table table = {0};

	sample_writer_start(&w, "binary", 0);
	name_table_build(&table, &w);
	put_version(&out->buf, MAGIC_BINARY, SAMPLE_VERSION);
	put_summary(&out->buf, &w);
	put_names(&out->buf, &table, error);
	trees_sort_hottest(w.trees);
	for (size_t i = 0; i < w.trees->roots.len && !failed(error); i++) {
		struct frame *root = w.trees->roots.items[i];

		output_drain(out);
		put_tree(&out->buf, &w, root, name_number(&w, root->name));
	}
	name_table_free(&table);
	return sample_writer_finish(&w);
}
