/* Sample profiles as llvm-profdata show lists them. */
#include "codec/md5.h"
#include "formats/sample/report.h"
#include "stream/name.h"
#include "stream/path.h"

static void
put_indented(struct buf *out, size_t indent, const char *text)
{
	buf_fill(out, ' ', indent);
	buf_puts(out, text);
}

static void
put_placed(struct buf *out, size_t indent, uint64_t place, const char *text)
{
	buf_fill(out, ' ', indent);
	buf_place(out, place);
	buf_puts(out, text);
}

static void
put_types(struct buf *out, size_t indent, struct targets types)
{
	if (types.at == types.end)
		return;
	put_placed(out, indent, types.at->place, ": vtables:");
	put_targets(out, types);
	buf_puts(out, " \n");
}

static void
put_heading(struct buf *out, const struct frame *frame, size_t indent)
{
	if (frame->parent)
		put_placed(out, indent - 2, frame->place, ": inlined callee: ");
	else
		buf_puts(out, "Function: ");
	put_context(out, frame);
	buf_puts(out, ": ");
	if (frame->checksum) {
		buf_puts(out, "CFG checksum ");
		buf_decimal(out, frame->checksum);
		buf_putc(out, '\n');
	}
	buf_decimal(out, frame->total);
	buf_puts(out, ", ");
	buf_decimal(out, frame->head);
	buf_puts(out, ", ");
	buf_decimal(out, frame->nsamples);
	buf_puts(out, " sampled lines\n");
}

static void
put_lines(struct sample_writer *w, const struct frame *frame, size_t indent)
{
	struct buf *out = &w->out->buf;
	struct targets all_calls = targets_of(frame, TAG_CALL), types = targets_of(frame, TAG_TYPE);

	if (frame->nsamples == 0) {
		put_indented(out, indent, "No samples collected in the function's body\n");
		return;
	}
	put_indented(out, indent, "Samples collected in the function's body {\n");
	for (const struct sample *s = frame->samples; s < frame->samples + frame->nsamples; s++) {
		const struct targets calls = take_calls(w, &all_calls, s->place);

		put_placed(out, indent + 2, s->place, ": ");
		buf_decimal(out, s->count);
		buf_puts(out, calls.at < calls.end ? ", calls:" : "");
		put_targets(out, calls);
		buf_putc(out, '\n');
		put_types(out, indent + 2, take_targets(&types, s->place));
	}
	put_indented(out, indent, "}\n");
}

static void
put_ending(const struct sample_writer *w, const struct frame *frame, size_t indent)
{
	if (frame->ninlinees)
		put_indented(&w->out->buf, indent, "}\n");
	if (frame->parent && w->features & HOLDS_TYPES &&
	    (!frame->sibling || frame->sibling->place != frame->place)) {
		struct targets types = targets_from(frame->parent, TAG_TYPE, frame->place);

		put_types(&w->out->buf, indent - 2, take_targets(&types, frame->place));
	}
}

static void
put_tree(struct sample_writer *w, struct frame *root)
{
	for (struct walk at = walk_from(root); at.frame; walk_step(&at)) {
		const size_t indent = (size_t)4 * (at.frame->depth - root->depth);

		if (at.leaving) {
			put_ending(w, at.frame, indent);
			continue;
		}
		put_heading(&w->out->buf, at.frame, indent);
		put_lines(w, at.frame, indent);
		put_indented(&w->out->buf, indent,
			     at.frame->ninlinees ? "Samples collected in inlined callsites {\n"
						 : "No inlined callsites in this function\n");
		output_drain(w->out);
	}
}

/*
 * Whether --function selects this root. With --first it matches as LLVM does: the whole name, and
 * never a context.
 */
static bool
is_wanted(struct sample_writer *w, const struct frame *root, struct span text, uint64_t id)
{
	if (like_llvm.matches_fewer_names && w->trees->type.kind == KIND_CONTEXT)
		return false;
	if (name_is_hashed(root->name) && name_id(root->name) == id)
		return true;

	const struct span name = name_raw(&w->scratch, root->name);

	return like_llvm.matches_fewer_names ? span_equal(name, text)
					     : span_find(name, text) != SPAN_ABSENT;
}

static void
list_functions(struct sample_writer *w)
{
	const struct show_options *o = &w->options->show;
	const bool selects = o->function && !o->all_functions;
	const struct span text = span_of(selects ? o->function : "");
	const uint64_t id = md5_id(text);
	bool found = false;

	for (size_t i = 0; i < w->trees->roots.len && !output_failed(w->out); i++) {
		if (selects && !is_wanted(w, w->trees->roots.items[i], text, id))
			continue;
		put_tree(w, w->trees->roots.items[i]);
		found = true;
	}
	if (selects && !found && like_llvm.reports)
		put_tree(w, &(struct frame){.name = SPAN("%"), .fields = &(struct field){0}});
}

static bool
show_write(struct profile *profile, struct trees *trees, const struct write_options *options,
	   struct output *out, struct error *error)
{
	struct sample_writer w = {
	    .profile = profile, .trees = trees, .options = options, .out = out, .error = error};

	return sample_report(&w, list_functions);
}

const struct format format_sample_show = {
    .name = "show",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .write_trees = show_write,
    .options = "all-functions function top detailed-summary hot-functions hot-count "
	       "hot-cutoff symbol-list symbols sections context-summary",
};
