/* Looks in a file's name and first bytes for evidence that it was meant to be a profile. */
#include "evidence.h"

#include "registry/registry.h"
#include "stream/marks.h"
#include "stream/path.h"

/* Whether a path ends like a profile's. ".prof" does not count: Go, Python and R use it too. */
static bool
has_profile_suffix(struct span path)
{
	static const char *const suffixes[] = {".profraw",    ".profdata",   ".proftext",
					       ".proflite",   ".memprofraw", ".profclangr",
					       ".profclangd", ".afdo"};

	if (span_ends(path, SPAN(".gz")))
		path.len -= strlen(".gz");
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (span_ends(path, span_of(suffixes[i])))
			return true;
	return false;
}

/* Whether text starts with a line that our filters or llvm-profdata would write first. */
static bool
starts_as_tools_write(struct span head)
{
	static const char *const openings[] = {(MARK_OPEN),
					       (MARK_OPEN_ABBREVIATED),
					       "# IR level Instrumentation Flag",
					       "# CSIR level Instrumentation Flag",
					       ":ir",
					       ":fe",
					       ":csir"};
	const struct span first = text_cut_line(&head), second = text_cut_line(&head);

	for (size_t i = 0; i < COUNT_OF(openings); i++)
		if (span_is(first, openings[i]))
			return true;
	return span_is(second, "# Func Hash:") ||
	       (span_is(first, "---") && span_is(second, "HeapProfileRecords:"));
}

/*
 * Whether the second line is a sample line, " OFFSET: COUNT". The first line, "NAME:TOTAL:HEAD", is
 * not evidence enough, because a time of day has the same form.
 */
static bool
has_sample_body(struct span head)
{
	text_cut_line(&head);

	struct span line = text_cut_line(&head);
	uint64_t place, count;

	return span_skip(&line, SPAN(" ")) && parse_place(span_cut(&line, ':'), &place) &&
	       span_skip(&line, SPAN(" ")) && parse_decimal(span_cut_word(&line), &count);
}

bool
is_evidently_profile(const char *path, struct source *source)
{
	if (has_profile_suffix(span_of(path)))
		return true;

	struct error ignored = {0};
	const struct format *format = source->bytes.len ? format_recognize(source, &ignored) : NULL;

	/* A binary format was recognised by its magic number, which is evidence enough. */
	return format && (format->is_binary || format == &format_raw ||
			  starts_as_tools_write(source->bytes) ||
			  (format == &format_sample_text && has_sample_body(source->bytes)));
}
