/* Finds the format of an input from its first bytes, and the writer for an output from its name. */
#include "registry/registry.h"

#include "base/bounds.h"
#include "base/diag.h"
#include "base/utf8.h"
#include "registry/foreign.h"

#define FORMAT_ROW(name) &format_##name,

const struct format *const formats[] = {FORMAT_TABLE(FORMAT_ROW) NULL};

/*
 * Returns enough of the start of a file to tell its format. A text file may start with a very long
 * name, and only what follows the name identifies the format, so this reads past the first line.
 */
static struct span
read_head(struct source *source, struct error *error)
{
	size_t size = SNIFF_BYTES;

	while (source->bytes.len >= size && size <= (size_t)2 * LIMIT_NAME_BYTES &&
	       !memchr(source->bytes.ptr, '\n', size / 2) &&
	       !memchr(source->bytes.ptr, '\0', size / 2) && source_fill(source, 2 * size, error))
		size *= 2;
	return (struct span){source->bytes.ptr, MIN(source->bytes.len, size)};
}

const struct format *
format_recognize(struct source *source, struct error *error)
{
	const struct span head = read_head(source, error);

	for (const struct format *const *format = formats; *format && !failed(error); format++)
		if ((*format)->sniff && (*format)->sniff(head))
			return *format;
	return NULL;
}

/* Returns the first line of a text that is neither empty nor a comment. */
static struct span
first_line(struct span text)
{
	struct span line = SPAN("");

	while (text.len && (!line.len || line.ptr[0] == '#'))
		line = span_trim(text_cut_line(&text));
	return line;
}

/* A sentence, a row of a table and a rule of dashes are not. */
static bool
may_be_name(struct span line)
{
	return !memchr(line.ptr, ' ', line.len) && !memchr(line.ptr, ',', line.len) &&
	       !span_starts(line, SPAN("--")) && !span_starts(line, SPAN("=="));
}

const struct format *
format_detect(struct source *source, struct error *error)
{
	const struct format *format = format_recognize(source, error);

	if (format || failed(error))
		return format;

	const struct span head = read_head(source, error);
	const struct span line = first_line(head);
	const bool is_text =
	    !memchr(head.ptr, '\0', head.len) && utf8_length(head) && (uint8_t)head.ptr[0] >= '\t';
	const char *foreign = foreign_format(head);
	struct buf found = {0};

	/*
	 * A text that starts with a name may be a damaged profile, and the reader of
	 * instrumentation text then says best what is wrong. llvm-profdata takes any text for that.
	 */
	if (is_text && (like_llvm.messages || (!foreign && may_be_name(line))))
		return &format_instr_text;
	if (foreign && !like_llvm.messages)
		error_expect_elsewhere(error);
	if (foreign)
		error_set(error, "offset 0: unrecognized format: this is %s", foreign);
	else if (is_text)
		error_set(error, "unrecognized format: expected a profile, found the text '%.*s'",
			  (int)MIN(line.len, 60), line.ptr);
	buf_hex(&found, (struct span){head.ptr, MIN(head.len, 8)});
	error_set(error, "offset 0: unrecognized format: expected a profile, found the bytes %s",
		  buf_string(&found));
	buf_free(&found);
	return NULL;
}

const struct format *
import_open(struct import *import, const char *path)
{
	if (!import->source->is_open && !source_open(import->source, path, import->error))
		return NULL;
	if (import->source->bytes_read)
		return format_detect(import->source, import->error);
	if (!import->allow_empty)
		error_set(import->error, "the file is empty, as a killed process leaves it%s",
			  import->empty_advice ? import->empty_advice : "");
	return NULL;
}

/* Whether word is in words, which is a list separated by spaces, or NULL. */
static bool
is_among(struct span word, const char *words)
{
	for (struct span rest = span_of(words ? words : ""); rest.len;)
		if (span_equal(span_cut_word(&rest), word))
			return true;
	return false;
}

static bool
is_called(const struct format *format, struct span name)
{
	return span_is(name, format->name) || is_among(name, format->aliases);
}

bool
format_takes_option(const struct format *format, const char *name)
{
	return is_among(span_of(name), "type kind first force output partial strict") ||
	       (format->write_coverage && span_starts(span_of(name), SPAN("fail-under"))) ||
	       is_among(span_of(name), format->options);
}

const struct format *
format_writer(struct span name, enum family family)
{
	for (const struct format *const *format = formats; *format; format++)
		if (((*format)->write || (*format)->write_trees || (*format)->write_coverage) &&
		    is_called(*format, name) &&
		    (family == FAMILY_NONE || (*format)->families & FAMILY_BIT(family)))
			return *format;
	return NULL;
}
