/*
 * Counted ranges: text in which another tool has already counted the branch stacks. A group is two
 * or three lists, each a line with its length and then a line for each item:
 *
 *	START-END:COUNT
 *	ADDRESS:COUNT		only autofdo's form has this list
 *	FROM->TO:COUNT
 *
 * llvm-profgen puts a "[context]" line before each group, if it has contexts. simpleperf writes
 * autofdo's form, and follows each group with comments that give the build id and the path.
 */
#include <inttypes.h>

#include "formats/perf/counts.h"
#include "formats/shared/format.h"

struct item {
	enum kind kind;
	struct offset_pair offsets;
	uint64_t count;
};

struct ranges {
	struct import *import;
	uint64_t line_number;
	struct span line; /* empty at the end of the input */

	ARRAY(struct item) items; /* of the last group */
	const char *stand_in;	  /* names its module, unless a comment does */
	struct buf path, build_id;

	struct recording recording;
	struct address_counts counts;
};

static bool
parse_offset(struct span text, uint64_t *offset)
{
	text = span_trim(text);
	span_skip(&text, SPAN("0x"));
	return parse_hex(text, offset);
}

static bool
parse_item(struct span line, struct item *item)
{
	struct span to = span_cut(&line, ':');
	const size_t len = to.len;
	const struct span from = span_cut(&to, '-');

	item->kind = from.len == len		 ? KIND_IP
		     : span_skip(&to, SPAN(">")) ? KIND_BRANCH
						 : KIND_RANGE;
	return parse_offset(from, &item->offsets.from) &&
	       parse_offset(item->kind == KIND_IP ? from : to, &item->offsets.to) &&
	       parse_decimal(span_trim(line), &item->count);
}

static bool
is_comment(struct span line)
{
	return span_starts(line, SPAN("//")) || span_starts(line, SPAN("#"));
}

static bool
is_context(struct span line)
{
	return span_starts(line, SPAN("[")) && span_ends(line, SPAN("]"));
}

/* The first item must come right after the first length that is not 0. */
static bool
ranges_sniff(struct span head)
{
	uint64_t length = 0;
	unsigned empty_lists = 0;

	while (head.len) {
		const struct span line = span_trim(text_cut_line(&head));
		struct item item;

		if (!line.len || is_comment(line))
			continue;
		if (length)
			return parse_item(line, &item);
		if (!is_context(line) && !parse_decimal(line, &length))
			return false;
		empty_lists += !is_context(line) && !length;
	}
	return !length && (empty_lists == 2 || empty_lists == 3);
}

static void
note_comment(struct ranges *r, struct span text)
{
	uint64_t byte;

	if (span_skip(&text, SPAN("build_id:"))) {
		text = span_trim(text);
		span_skip(&text, SPAN("0x"));
		text = build_id_unpadded(text);
		for (r->build_id.len = 0; text.len >= 2; text = span_after(text, 2))
			if (parse_hex((struct span){text.ptr, 2}, &byte))
				buf_printf(&r->build_id, "%02x", (unsigned)byte);
	} else if (span_starts(text, SPAN("/")) || span_starts(text, SPAN("["))) {
		r->path.len = 0;
		buf_put(&r->path, text);
	}
}

/* Moves to the next line that is neither empty nor a comment. */
static void
advance(struct ranges *r)
{
	for (struct span line; source_line(r->import->source, &line, r->import->error);) {
		r->line_number++;
		r->line = line = span_trim(line);
		if (line.len && !is_comment(line))
			return;
		if (span_skip(&line, SPAN("//")))
			note_comment(r, span_trim(line));
	}
	r->line = SPAN("");
}

static bool
expected(const struct ranges *r, const char *what)
{
	if (!r->line.len)
		return fail(r->import->error,
			    "line %" PRIu64 ": expected %s, found the end of the file",
			    r->line_number + 1, what);
	return fail(r->import->error, "line %" PRIu64 ": expected %s, found '%.*s'", r->line_number,
		    what, (int)MIN(r->line.len, 60), r->line.ptr);
}

/* Reads a list whose items have one of two kinds, and leaves the kind that they had in *kind. */
static bool
read_list_of(struct ranges *r, enum kind *kind, enum kind other, const char *what)
{
	uint64_t length;

	if (!parse_decimal(r->line, &length))
		return expected(r, "the length of a list");
	advance(r);
	for (uint64_t i = 0; i < length; i++, advance(r)) {
		struct item item;

		if (!parse_item(r->line, &item) ||
		    (item.kind != *kind && (i || item.kind != other)))
			return expected(r, what);
		*kind = item.kind;
		*ARRAY_PUSH(r->items) = item;
	}
	return true;
}

static bool
read_group(struct ranges *r)
{
	enum kind kind = KIND_RANGE;

	if (is_context(r->line))
		advance(r);
	r->path.len = r->build_id.len = 0;
	if (!read_list_of(r, &kind, kind, "START-END:COUNT"))
		return false;

	const size_t ranges = r->items.len;

	kind = KIND_BRANCH;
	if (!read_list_of(r, &kind, KIND_IP, "FROM->TO:COUNT or ADDRESS:COUNT"))
		return false;

	/* If the second list is empty, only a third shows that this is autofdo's form. */
	const bool has_third =
	    kind == KIND_IP || (r->items.len == ranges && r->line.len && !is_context(r->line));

	r->stand_in = has_third ? MODULE_FILE_OFFSETS : MODULE_TEXT_OFFSETS;
	kind = KIND_BRANCH;
	return !has_third || read_list_of(r, &kind, kind, "FROM->TO:COUNT");
}

static void
count_group(struct ranges *r)
{
	const struct span path = r->path.len ? buf_view(&r->path) : span_of(r->stand_in);
	const uint32_t module =
	    recording_module(&r->recording, path, buf_view(&r->build_id))->number;

	for (size_t i = 0; i < r->items.len; i++) {
		struct item item = r->items.items[i];

		/* LLVM gives a source in another module as 1 less the base, which is negative. */
		if (item.kind == KIND_BRANCH && item.offsets.from > INT64_MAX &&
		    item.offsets.to <= INT64_MAX)
			item.offsets.from = 0;
		if (item.kind == KIND_RANGE && item.offsets.from > item.offsets.to)
			r->counts.lost_ranges = saturating_add(r->counts.lost_ranges, item.count);
		else
			address_counts_add(
			    &r->counts,
			    (struct counted){item.offsets, module, 0, (uint16_t)item.kind},
			    item.count);
	}
	r->items.len = 0;
}

static bool
ranges_read(struct import *import)
{
	struct ranges r = {.import = import};

	recording_add_event(&r.recording, import->error);
	for (advance(&r); r.line.len && read_group(&r);)
		count_group(&r);

	/* A first group that is cut does not show its form, so its offsets mean nothing. */
	if (!failed(import->error) || import->options->salvage) {
		if (r.stand_in && r.items.len)
			count_group(&r);
		import_format(import, (struct type){.kind = KIND_IP}, 0, NULL);
		address_counts_emit(&r.counts, &r.recording, import->sink);
	}
	if (!failed(import->error) && !r.counts.len)
		warn("%s: the lists of ranges are empty", import->source->name);
	free(r.items.items);
	buf_free(&r.path);
	buf_free(&r.build_id);
	address_counts_free(&r.counts);
	recording_free(&r.recording);
	return !failed(import->error);
}

const struct format format_ranges = {
    .name = "ranges",
    .families = FAMILY_BIT(FAMILY_ADDRESS),
    .sniff = ranges_sniff,
    .read = ranges_read,
};
