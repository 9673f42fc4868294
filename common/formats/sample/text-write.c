/* LLVM's text format for sample profiles: the writer. */
#include "formats/sample/flags.h"
#include "formats/sample/reader.h"
#include "formats/sample/writer.h"
#include "formats/shared/text-names.h"
#include "samples/summary.h"
#include "stream/marks.h"
#include "stream/name.h"
#include "stream/path.h"

static inline void
put_indented(struct buf *out, size_t indent, uint64_t place)
{
	enum { BLANKS = 16 }; /* so many are written at once, and the surplus is overwritten */
	char *to = buf_reserve(out, indent + BLANKS + PLACE_MAX + 2);

	for (size_t done = 0; done < indent; done += BLANKS)
		memset(to + done, ' ', BLANKS);
	to = print_place(to + indent, place);
	*to++ = ':';
	*to++ = ' ';
	buf_commit(out, to);
}

static bool
ends_in_number(struct span text)
{
	const size_t colon = span_find_last(text, ':');
	uint64_t number;

	return colon != SPAN_ABSENT && parse_decimal(span_after(text, colon + 1), &number);
}

static bool
can_be_function(struct span raw)
{
	return can_start_file(raw) && !is_context_text(raw);
}

static bool
can_be_caller(struct span raw)
{
	return span_find(raw, SPAN(" @ ")) == SPAN_ABSENT && !span_starts(raw, SPAN("@ "));
}

static bool
can_end_context(struct span raw)
{
	const size_t colon = span_find_last(raw, ':');
	struct span place = span_after(raw, colon == SPAN_ABSENT ? raw.len : colon + 1);
	uint64_t ignored;

	span_skip(&place, SPAN("-"));
	return can_be_caller(raw) && !parse_place(place, &ignored);
}

static bool
can_be_inlinee(struct span raw)
{
	const struct span word = span_cut_word(&(struct span){raw.ptr, raw.len});
	uint64_t number;

	return word.len == raw.len || !(span_is(word, "vtables") || parse_decimal(word, &number));
}

static bool
can_be_target(struct span raw)
{
	if (is_blank(raw.ptr[raw.len - 1]))
		return false;
	for (struct span word; word = span_cut_word(&raw), raw.len;)
		if (ends_in_number(word))
			return false;
	return true;
}

/* The places where a name can stand in the text. Each has its own syntax to avoid. */
enum name_position { AS_FUNCTION, AS_CALLER, AS_CONTEXT_END, AS_INLINEE, AS_TARGET };

static void
check_name(struct sample_writer *w, struct span name, enum name_position position)
{
	static bool (*const suits[])(struct span raw) = {[AS_FUNCTION] = can_be_function,
							 [AS_CALLER] = can_be_caller,
							 [AS_CONTEXT_END] = can_end_context,
							 [AS_INLINEE] = can_be_inlinee,
							 [AS_TARGET] = can_be_target};
	atomic_uchar *passed = &w->name_checks[name_index(name)];

	if (*passed >> position & 1)
		return;

	const struct span raw = name_raw(&w->scratch, name);

	if (fits_in_line(raw) && !is_blank(raw.ptr[0]) && suits[position](raw))
		atomic_fetch_or(passed, (unsigned char)(1U << position));
	else
		error_set(w->error, "the text format cannot hold the name %.*s; extbinary can",
			  SPAN_BRIEF(name));
}

/* LLVM limits the line offset only where there is no discriminator. */
static void
check_place(const struct sample_writer *w, const struct frame *frame, uint64_t place)
{
	if (!place_minor(place))
		check_line(w, frame, place);
}

static void
put_types(struct buf *out, size_t indent, struct targets types)
{
	if (types.at == types.end)
		return;
	put_indented(out, indent, types.at->place);
	buf_puts(out, "vtables");
	put_targets(out, types);
	buf_puts(out, " \n");
}

static int
compare_to_line(const void *place, const void *sample)
{
	return COMPARE(*(const uint64_t *)place, ((const struct sample *)sample)->place);
}

/* Types follow the line at their place, if there is one. Puts the others, from low to high. */
static void
put_lineless_types(struct buf *out, size_t indent, const struct frame *frame, uint64_t low,
		   uint64_t high)
{
	struct targets rest = targets_from(frame, TAG_TYPE, low);

	while (rest.at < rest.end && rest.at->place <= high) {
		const uint64_t place = rest.at->place;
		const struct targets types = take_targets(&rest, place);

		if (!bsearch(&place, frame->samples, frame->nsamples, sizeof *frame->samples,
			     compare_to_line))
			put_types(out, indent, types);
	}
}

/* Any function may come first, and then no format that is tried earlier must claim the file. */
static void
check_first_line(struct sample_writer *w, const struct frame *root, struct span line)
{
	if (format_mistaken_for(&format_sample_text, line, w->options))
		error_set(w->error, "%.*s: as text, its first line would pass for %s",
			  SPAN_BRIEF(root->name),
			  looks_like_stream(line) ? "a stream's" : "another format's");
}

static void
put_heading(struct buf *out, struct sample_writer *w, const struct frame *frame, size_t indent)
{
	const bool is_context = !frame->parent && w->trees->type.kind == KIND_CONTEXT;
	const size_t start = out->len;

	check_name(w, frame->name,
		   frame->parent ? AS_INLINEE
		   : is_context	 ? AS_CONTEXT_END
				 : AS_FUNCTION);
	for (size_t i = frame->callers.len; i--;)
		check_name(w, frame->callers.items[i].name->text, AS_CALLER);
	if (frame->parent) {
		check_place(w, frame->parent, frame->place);
		put_indented(out, indent, frame->place);
	}
	buf_puts(out, is_context ? "[" : "");
	put_context(out, frame);
	buf_puts(out, is_context ? "]:" : ":");
	buf_decimal(out, frame->total);
	if (!frame->parent) {
		buf_putc(out, ':');
		buf_decimal(out, frame->head);
		check_first_line(w, frame, span_after(buf_view(out), start));
	}
	buf_putc(out, '\n');
}

static void
put_lines(struct buf *out, struct sample_writer *w, const struct frame *frame, size_t indent)
{
	struct targets calls = targets_of(frame, TAG_CALL), types = targets_of(frame, TAG_TYPE);

	for (const struct field *target = calls.at; target < types.end; target++) {
		check_name(w, target->text, AS_TARGET);
		check_place(w, frame, target->place);
	}
	for (const struct sample *s = frame->samples; s < frame->samples + frame->nsamples; s++) {
		check_place(w, frame, s->place);
		put_indented(out, indent, s->place);
		buf_decimal(out, s->count);
		if (calls.at < calls.end)
			put_targets(out, take_calls(w, &calls, s->place));
		buf_putc(out, '\n');
		put_types(out, indent, take_targets(&types, s->place));
	}
}

static void
put_setting(struct buf *out, size_t indent, const char *word, uint64_t value)
{
	buf_fill(out, ' ', indent);
	buf_puts(out, word);
	buf_decimal(out, value);
	buf_putc(out, '\n');
}

static void
put_ending(struct buf *out, const struct sample_writer *w, const struct frame *frame, size_t indent)
{
	const struct frame *next = frame->sibling;

	if (!frame->ninlinees && frame->nfields)
		put_lineless_types(out, indent + 1, frame, 0, UINT64_MAX);
	if (w->trees->type.suffixes & SUFFIX_PROBE)
		put_setting(out, indent + 1, "!CFGChecksum: ", frame->checksum);
	if (frame->attributes)
		put_setting(out, indent + 1, "!Attributes: ", frame->attributes);
	if (frame->parent && w->features & HOLDS_TYPES && (!next || next->place > frame->place))
		put_lineless_types(out, indent, frame->parent, frame->place,
				   next ? next->place - 1 : UINT64_MAX);
}

static void
put_tree(struct buf *out, struct sample_writer *w, size_t index, void *marks_flat)
{
	struct frame *root = w->trees->roots.items[index];

	for (struct walk at = walk_from(root); at.frame; walk_step(&at)) {
		const struct frame *frame = at.frame;
		const size_t indent = frame->depth - root->depth;

		if (at.leaving) {
			put_ending(out, w, frame, indent);
			continue;
		}
		put_heading(out, w, frame, indent);
		put_lines(out, w, frame, indent + 1);
		if (frame->nfields && frame->ninlinees && frame->inlinees[0]->place)
			put_lineless_types(out, indent + 1, frame, 0,
					   frame->inlinees[0]->place - 1);
	}
	if (*(const bool *)marks_flat && !root->ninlinees)
		buf_puts(out, " !Flat\n");
}

/* Text has no header. Readers infer these flags from the frames, if any frame shows them. */
static void
warn_of_unshown_flags(const struct trees *trees)
{
	unsigned unshown = trees->type.suffixes & (SUFFIX_PROBE | SUFFIX_PREINLINED);

	for (size_t i = 0; unshown && i < trees->roots.len; i++) {
		for (struct walk at = walk_from(trees->roots.items[i]); at.frame; walk_step(&at)) {
			if (at.frame->checksum)
				unshown &= ~(unsigned)SUFFIX_PROBE;
			if (at.frame->attributes & ATTR_SHOULD_INLINE)
				unshown &= ~(unsigned)SUFFIX_PREINLINED;
		}
	}
	if (unshown & SUFFIX_PROBE)
		warn("the text format will not hold the probe flag, as no frame has a checksum; "
		     "extbinary can");
	if (unshown & SUFFIX_PREINLINED)
		warn("the text format will not hold the preinlined flag, as no frame is marked to "
		     "be inlined; extbinary can");
}

bool
sample_text_write(struct profile *profile, struct trees *trees, const struct write_options *options,
		  struct output *out, struct error *error)
{
	struct sample_writer w = {
	    .profile = profile, .trees = trees, .options = options, .out = out, .error = error};

	/* An MD5 is written in decimal, which our reader understands. */
	sample_writer_start(&w, "text",
			    HOLDS_CONTEXTS | HOLDS_METADATA | HOLDS_TYPES | HOLDS_MD5 |
				HOLDS_PREINLINED);
	warn_of_unshown_flags(w.trees);
	trees_sort_hottest(w.trees);
	w.name_checks = xcalloc(profile->names.list.len + 1, sizeof *w.name_checks);
	encode_roots(&w, out, put_tree, &(bool){wants_flag(&w, options->sample.split, FLAG_SPLIT)});
	free(w.name_checks);
	return sample_writer_finish(&w);
}
