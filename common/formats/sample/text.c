/* LLVM's text format for sample profiles: the reader. */
#include <inttypes.h>
#include <stdio.h>

#include "formats/sample/flags.h"
#include "formats/sample/reader.h"
#include "formats/sample/writer.h"
#include "stream/path.h"

struct text_reader {
	struct sample_reader r;
	struct frame *frame; /* the innermost that is open; NULL until a header */
	size_t closed_depth; /* the indentation of the last line, if it was metadata */
};

/* Takes ":NUMBER" from the end. */
static bool
cut_count(struct span *text, uint64_t *count)
{
	const size_t colon = span_find_last(*text, ':');

	if (colon == SPAN_ABSENT || !parse_decimal(span_after(*text, colon + 1), count))
		return false;
	text->len = colon;
	return true;
}

/* Takes the next line, without its indentation; false if it is blank or a comment. */
static bool
cut_line(struct span *text, struct span *line, size_t *depth)
{
	*line = text_cut_line(text);
	for (*depth = 0; *depth < line->len && line->ptr[*depth] == ' ';)
		++*depth;
	*line = span_after(*line, *depth);
	return line->len && line->ptr[0] != '#';
}

static bool
cut_header(struct span *line, uint64_t *total, uint64_t *head)
{
	return cut_count(line, head) && cut_count(line, total);
}

static bool
is_setting(struct span line, const char *word, uint64_t *value)
{
	return span_skip(&line, span_of(word)) && parse_decimal(span_trim(line), value);
}

/* A name can be longer than what a sniffer sees, so a first line without an end may be one. */
static bool
text_sniff(struct span head)
{
	struct span line, rest = head;
	size_t depth;
	uint64_t count;

	while (rest.len)
		if (cut_line(&rest, &line, &depth))
			return depth == 0 && !memchr(line.ptr, '\0', line.len) &&
			       (cut_header(&line, &count, &count) ||
				(line.len >= SNIFF_BYTES / 2 &&
				 line.ptr + line.len == head.ptr + head.len));
	return false;
}

/*
 * Scans the whole file for its type and flags. Text has no header, yet the first record must
 * already carry them.
 */
static void
survey(struct span text, struct type *type, bool *is_split)
{
	if (!memchr(text.ptr, '!', text.len) && !memchr(text.ptr, '[', text.len))
		return;
	while (text.len) {
		struct span line;
		size_t depth;
		uint64_t value;

		if (!cut_line(&text, &line, &depth) || line.ptr[0] != (depth ? '!' : '['))
			continue;
		if (depth == 0 && cut_header(&line, &value, &value) && is_context_text(line))
			type->kind = KIND_CONTEXT;
		if (is_setting(line, "!CFGChecksum:", &value) && value)
			type->suffixes |= SUFFIX_PROBE;
		if (is_setting(line, "!Attributes:", &value) && value & ATTR_SHOULD_INLINE)
			type->suffixes |= SUFFIX_PREINLINED;
		*is_split |= span_is(line, "!Flat");
	}
}

static bool
expected(const struct text_reader *t, const char *what, struct span found)
{
	return fail(t->r.import->error, "expected %s, found '%.*s'", what, SPAN_BRIEF(found));
}

static bool
read_header(struct text_reader *t, struct span line)
{
	struct span name = line;
	uint64_t total, head;

	if (!cut_header(&name, &total, &head))
		return expected(t, "NAME:TOTAL:HEAD", line);
	emit_function(&t->r);
	if (!start_function_from_text(&t->r, name))
		return false;
	t->frame = t->r.root;
	t->frame->total = total;
	t->frame->head = head;
	t->closed_depth = 0;
	return true;
}

static bool
read_metadata(struct text_reader *t, struct span line)
{
	uint64_t value;

	if (is_setting(line, "!CFGChecksum:", &value))
		t->frame->checksum = value;
	else if (is_setting(line, "!Attributes:", &value) && value <= UINT32_MAX)
		t->frame->attributes |= (uint32_t)value;
	else if (!span_is(line, "!Flat"))
		return expected(t, "!CFGChecksum: N, !Attributes: N or !Flat", line);
	return true;
}

/* A name may hold blanks, so it runs to the first word that ends in a count. */
static bool
read_targets(struct text_reader *t, enum tag tag, uint64_t place, struct span rest)
{
	while ((rest = span_trim(rest)).len) {
		const struct span all = rest;
		struct span word, name;
		uint64_t count;

		do
			word = span_cut_word(&rest);
		while (word.len && !cut_count(&word, &count));
		if (!word.len)
			return expected(t, "NAME:COUNT", all);
		if (!name_from_text(&t->r, span_between(all.ptr, word.ptr + word.len), &name))
			return false;
		push_target(&t->r, t->frame, tag, place, name, count);
	}
	return true;
}

static bool
read_inlinee(struct text_reader *t, uint64_t place, struct span text)
{
	struct span raw = text, name;
	struct frame *inlinee;
	uint64_t total;

	if (!cut_count(&raw, &total))
		return expected(t, "a count, or NAME:TOTAL", text);
	if (!name_from_text(&t->r, raw, &name) ||
	    !(inlinee = push_inlinee(&t->r, t->frame, place, name)))
		return false;
	trees_add_count(&t->r.scratch, &inlinee->total, total);
	t->frame = inlinee;
	t->closed_depth = 0;
	return true;
}

static bool
read_placed(struct text_reader *t, struct span line)
{
	struct span rest = line, targets;
	uint64_t place, count;

	if (!parse_place(span_cut(&rest, ':'), &place) || !rest.len)
		return expected(t, "'LINE[.DISCRIMINATOR]: '", line);
	if (place_major(place) > LINE_OFFSET_MAX && !place_minor(place))
		return expected(t, "a line offset below 65536", line);
	targets = rest = span_trim(rest);
	if (span_skip(&rest, SPAN("vtables ")))
		return read_targets(t, TAG_TYPE, place, rest);
	if (!parse_decimal(span_cut_word(&targets), &count))
		return read_inlinee(t, place, rest);
	push_sample(&t->r, t->frame, place, count);
	return read_targets(t, TAG_CALL, place, targets);
}

static bool
read_indented(struct text_reader *t, struct span line, size_t depth)
{
	while (t->frame->depth - t->r.root->depth >= depth)
		t->frame = t->frame->parent;
	if (line.ptr[0] == '!') {
		t->closed_depth = depth;
		return read_metadata(t, line);
	}
	return depth == t->closed_depth ? expected(t, "no more counts after metadata", line)
					: read_placed(t, line);
}

static bool
text_read(struct import *import)
{
	struct span text = import_slurp(import, "text").len ? import->source->bytes : SPAN("");
	struct type type = sample_type_by_options(import);
	struct text_reader t = {0};
	bool is_split = false;

	survey(text, &type, &is_split);
	sample_reader_init(&t.r, import, type,
			   (const char *const[]){is_split ? FLAG_SPLIT : NULL, NULL});
	for (uint64_t number = 1; text.len && !failed(import->error); number++) {
		struct span line;
		size_t depth;

		if (!cut_line(&text, &line, &depth) || (depth && !t.frame) ||
		    (depth ? read_indented(&t, line, depth) : read_header(&t, line)))
			continue;
		import->error->problem =
		    depth ? PROBLEM_SAMPLE_BODY_LINE : PROBLEM_SAMPLE_HEADER_LINE;
		snprintf(import->error->details, DETAILS_BYTES, "%" PRIu64 " %*s%.*s", number,
			 (int)MIN(depth, DETAILS_BYTES), "", SPAN_BRIEF(line));
		error_prefix(import->error, "line %" PRIu64, number);
		import_salvage(import);
		if (depth)
			drop_function(&t.r);
		t.frame = NULL;
	}
	emit_function(&t.r);
	return sample_reader_finish(&t.r);
}

const struct format format_sample_text = {
    .name = "sample-text",
    .aliases = "text",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .sniff = text_sniff,
    .read = text_read,
    .write_trees = sample_text_write,
    .options = "split",
};
