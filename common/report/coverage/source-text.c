#include "report/coverage/source-text.h"

#include <inttypes.h>

/* How far below its recorded first line a function's name is looked for. */
enum { SEARCHED_LINES = 4 };

bool
source_text_read(struct source_text *text, const char *path, struct error *error)
{
	if (!mapping_open(&text->mapping, path, error))
		return fail_at(error, "%s", path);
	for (struct span rest = text->mapping.bytes; rest.len;) {
		struct span line = span_cut(&rest, '\n');

		/* A CR ends a line too, unless it is the first half of a CRLF. */
		do
			*ARRAY_PUSH(text->lines) = span_cut(&line, '\r');
		while (line.len);
	}
	return true;
}

bool
source_text_find(struct source_text *text, const struct cov_selection *selection, const char *path,
		 struct error *error)
{
	char *local_path = cov_selection_locate(selection, path);
	const bool ok = source_text_read(text, local_path, error);

	free(local_path);
	return ok;
}

void
source_text_free(struct source_text *text)
{
	if (text->mapping.bytes.len)
		mapping_close(&text->mapping);
	free(text->lines.items);
	*text = (struct source_text){0};
}

static bool
has_any_of(struct span line, const char *signs)
{
	for (; *signs && line.len; signs++)
		if (memchr(line.ptr, *signs, line.len))
			return true;
	return false;
}

/* The line is trimmed. */
static bool
has_no_code(struct span line)
{
	return !line.len || span_starts(line, SPAN("//")) || span_starts(line, SPAN("#include")) ||
	       (span_starts(line, SPAN("/*")) && span_find(line, SPAN("*/")) >= line.len - 2);
}

static bool
has_code_at(const struct source_text *text, uint32_t number, uint32_t column)
{
	const struct span line = source_text_line(text, number);

	return column && column <= line.len && !is_blank(line.ptr[column - 1]);
}

/* Whether a word is a symbol, or one of the parts of a mangled one, which follow their lengths. */
static bool
is_name_in(struct span symbol, struct span word)
{
	const size_t at = span_find(symbol, word);

	if (at == SPAN_ABSENT)
		return false;
	if (at && is_digit(symbol.ptr[at - 1]))
		return (size_t)(symbol.ptr[at - 1] - '0') == word.len % 10;
	return at + word.len == symbol.len && (!at || !is_name_byte(symbol.ptr[at - 1]));
}

/* Whether a line has a name from a symbol, followed by some text. */
static bool
mentions(struct span line, struct span symbol, struct span sequel)
{
	while (line.len) {
		struct span word = {line.ptr, 0};

		while (word.len < line.len && is_name_byte(line.ptr[word.len]))
			word.len++;
		line = span_after(line, MAX(word.len, 1));
		if (word.len && span_starts(span_trim(line), sequel) && is_name_in(symbol, word))
			return true;
	}
	return false;
}

/*
 * A function starts at its name for GCC, and at its body for clang. But a macro can make a function
 * of any text, so a line that has neither is wrong only if the name turns up just below it.
 */
static bool
starts_elsewhere(const struct source_text *text, const struct cov_entry *function)
{
	const struct span first = span_trim(source_text_line(text, function->line));

	if (has_no_code(first) || (function->name_column > 1 &&
				   !has_code_at(text, function->line, function->name_column)))
		return true;
	if (has_any_of(first, "({[|") || mentions(first, function->name, SPAN("")))
		return false;
	for (uint64_t below = 1; below <= SEARCHED_LINES; below++)
		if (mentions(source_text_line(text, function->line + below), function->name,
			     SPAN("(")))
			return true;
	return false;
}

/*
 * A function with braces does not end at a statement, or where a block opens. Only a compiler,
 * which gives a column too, knows the last line; lcov may have guessed it.
 */
static bool
ends_elsewhere(const struct source_text *text, const struct cov_entry *function)
{
	const struct span last = span_trim(source_text_line(text, function->last_line));

	if (!function->last_line || !(function->name_column || function->body_column))
		return false;
	if (has_no_code(last))
		return true;
	if (has_any_of(last, "}") || !has_any_of(span_after(last, last.len - 1), ";{"))
		return false;
	for (uint64_t number = function->line; number <= function->last_line; number++)
		if (span_ends(span_trim_end(source_text_line(text, number)), SPAN("{")))
			return true;
	return false;
}

static bool
line_fits(const struct source_text *text, const struct cov_line *line)
{
	const struct cov_outcome *last =
	    line->noutcomes ? &line->outcomes[line->noutcomes - 1] : NULL;

	if (line->number > text->lines.len || (last && cov_outcome_has_column(last) &&
					       !has_code_at(text, line->number, last->column)))
		return false;
	return !line->nentries ||
	       !(starts_elsewhere(text, line->entries) || ends_elsewhere(text, line->entries));
}

/* Returns a line that does not fit, or 0. */
static uint32_t
find_misfit(const struct source_text *text, const struct cov_lines *lines,
	    const struct cov_file *file)
{
	size_t count = lines->lines.len;

	/* For clang, a file that is included inside a function ends on the line after its last. */
	if (count && !lines->entries.len &&
	    lines->lines.items[count - 1].number == text->lines.len + 1)
		count--;
	for (size_t i = 0; i < count; i++)
		if (!line_fits(text, &lines->lines.items[i]))
			return lines->lines.items[i].number;
	for (size_t i = 0; file && i < file->nfunctions; i++) {
		const struct cov_region *body = file->functions[i]->regions;

		if (cov_file_defines(file, file->functions[i]) &&
		    !has_code_at(text, body->range.line, body->range.column))
			return body->range.line;
	}
	return 0;
}

bool
source_text_fits(const struct source_text *text, const char *path, const struct cov_lines *lines,
		 const struct cov_file *functions, struct error *error)
{
	const uint32_t misfit = find_misfit(text, lines, functions);

	return !misfit || fail(error,
			       "%s: has changed since it was compiled: the counts of line %" PRIu32
			       " do not fit its text",
			       path, misfit);
}
