#include "program/evidence.h"

#include "registry/registry.h"
#include "stream/marks.h"
#include "stream/path.h"

/* ".prof", the name of a stream, is not here: Go, Python and R use it too. */
static const struct promise promises[] = {
    {".profdata", "auto", true}, {".profclangd", "indexed", true}, {".afdo", "extbinary", true},
    {".proftext", "text", true}, {".profraw", NULL, true},	   {".proflite", NULL, true},
    {".memprofraw", NULL, true}, {".profclangr", NULL, true},	   {".gcda", NULL, true},
    {".gcov", "gcc", false}, /* gcov's listings have this name too */
    {".info", "lcov", false},	 {".lcov", "lcov", false},	   {".html", "html", false},
    {".htm", "html", false},	 {".xml", "cobertura", false},	   {".md", "markdown", false},
    {".svg", "svg", false},	 {".folded", "folded", false},	   {".pprof", "pprof", false},
    {".pb", "pprof", false},	 {".csv", "csv", false},	   {".json", "json", false},
    {".yaml", "yaml", false},
};

const struct promise *
promise_of_name(const char *path)
{
	struct span name = span_of(path);

	if (span_ends(name, SPAN(".gz")))
		name.len -= strlen(".gz");

	const size_t dot = span_find_last(name, '.');

	for (size_t i = 0; dot != SPAN_ABSENT && i < COUNT_OF(promises); i++)
		if (span_is_ignoring_case(span_after(name, dot), promises[i].suffix))
			return &promises[i];
	return NULL;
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

const struct format *
evident_format(struct source *source)
{
	struct error ignored = {0};
	const struct format *format = source->bytes.len ? format_recognize(source, &ignored) : NULL;

	/* A binary format was recognised by its magic number, which is evidence enough. */
	if (format && (format->is_binary || format == &format_raw || format == &format_lcov ||
		       starts_as_tools_write(source->bytes) ||
		       (format == &format_sample_text && has_sample_body(source->bytes))))
		return format;
	return NULL;
}

bool
is_evidently_profile(const char *path, struct source *source)
{
	const struct promise *promise = promise_of_name(path);
	const struct format *format = evident_format(source);

	return (promise && promise->is_profile) || (format && format != &format_lcov);
}
