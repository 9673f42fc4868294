#include "stream/reader.h"

#include <inttypes.h>

#include "base/diag.h"
#include "stream/print.h"
#include "stream/swept.h"

void
reader_init(struct reader *reader, char *const *paths, size_t npaths, struct reader_rules rules,
	    struct error *error)
{
	static char *const standard_input[] = {"-"};

	*reader = (struct reader){.error = error,
				  .rules = rules,
				  .paths = npaths ? paths : standard_input,
				  .npaths = MAX(npaths, 1)};
	reader->rules.is_one_of_several |= npaths > 1;
}

void
reader_init_source(struct reader *reader, struct source *source, struct reader_rules rules,
		   struct error *error)
{
	*reader = (struct reader){.error = error, .rules = rules, .source = source};
}

void
reader_share_names(struct reader *reader, struct name_pool *pool, uint64_t memory)
{
	enum { AMPLE_MEMORY = 1 << 30 };

	/* The names of an abbreviated stream cannot be spilled. */
	reader->wants_abbreviated = memory == 0 || memory >= AMPLE_MEMORY;
	reader->parser.defined.pool = pool;
}

void
reader_release_names(struct reader *reader)
{
	if (!reader->parser.is_abbreviated)
		name_pool_free(reader->parser.defined.pool);
}

/* Returns false if the input's conversion failed. */
static bool
close_input(struct reader *reader)
{
	const bool ok = !reader->conversion ||
			reader->rules.converter->finish(reader->conversion, &reader->own_source);

	reader->conversion = NULL;
	source_close(&reader->own_source);
	return ok;
}

void
reader_free(struct reader *reader)
{
	parse_ahead_free(reader->ahead);
	close_input(reader);
	source_free(&reader->own_source);
	line_parser_free(&reader->parser);
	buf_free(&reader->full_line);
	recurring_finish(&reader->saturated_lines);
}

static bool
blame_file(const struct reader *reader)
{
	if (reader->own_source.name)
		error_prefix(reader->error, "%s", reader->own_source.name);
	return false;
}

bool
reader_blame(const struct reader *reader)
{
	/* Under prof-llvm, the streams that a filter opens are pipes that the user never named. */
	if (reader->own_source.name && like_llvm.messages)
		return false;
	/* The user never sees the lines that prof-parse makes of a profile file. */
	if (!reader->conversion && !reader->hides_lines)
		error_prefix(reader->error, "line %" PRIu64, reader->line_number);
	return blame_file(reader);
}

static bool
open_next(struct reader *reader)
{
	struct source *source = &reader->own_source;
	const char *path = *reader->paths++;

	source_open(source, path, reader->error);
	reader->npaths--;
	reader->source = source;
	reader->line_number = reader->marks = reader->records = 0;
	if (reader->rules.converter)
		reader->conversion = reader->rules.converter->start(reader, path);
	return !failed(reader->error) || blame_file(reader);
}

static bool
report_unfinished(const struct reader *reader)
{
	return fail(reader->error,
		    "the stream is incomplete: it has %" PRIu64 " " MARK_OPEN " and %" PRIu64
		    " " MARK_CLOSE ", so its writer failed or it was cut; --partial accepts that",
		    reader->opened, reader->closed);
}

static bool
check_end(const struct reader *reader)
{
	/* Such a fact applies to every function, so it would cut those of the other inputs too. */
	if (reader->has_plain_exclusions && (reader->rules.is_one_of_several || reader->opened > 1))
		return fail(
		    reader->error,
		    "an older prof-grep selected these functions, so they cannot be joined to "
		    "other input; select them again, or first make a tracefile of them with "
		    "prof-fmt -t lcov");
	if (reader->rules.strict && reader->marks == 0)
		return fail(reader->error, "the stream has no " MARK_OPEN " and " MARK_CLOSE
					   " marks, which --strict requires");
	if (reader->rules.partial)
		return true;
	if (reader->source->offset == 0)
		return fail(reader->error, "the stream is empty, as if its writer had failed; "
					   "--partial accepts that");
	return reader->npaths > 0 || reader->opened == reader->closed || report_unfinished(reader);
}

/* A mark is a first field of "#prof-", a number and a brace. Anything else is a comment. */
static bool
take_mark(struct reader *reader, struct span line)
{
	struct span word = span_cut_word(&line), version = word;
	char brace = word.ptr[word.len - 1];
	const bool is_abbreviated = span_is(word, MARK_OPEN_ABBREVIATED);
	uint64_t number = 1;

	version.len--;
	if ((brace != '{' && brace != '}') || !span_skip(&version, SPAN(MARK_PREFIX)) ||
	    !(is_abbreviated || parse_decimal(version, &number)))
		return false;
	line_parser_restart(&reader->parser, is_abbreviated);
	if (number != 1) {
		error_expect_elsewhere(reader->error);
		error_set(reader->error, "stream version %" PRIu64 " is not supported, only 1",
			  number);
		reader_blame(reader);
	}
	reader->marks++;
	++*(brace == '{' ? &reader->opened : &reader->closed);
	return true;
}

/* A last line with no newline, in a stream that was never closed, may have lost digits. */
static bool
is_cut_off(const struct reader *reader)
{
	const struct span rest = reader->source->bytes;

	return rest.len == 0 && reader->opened > reader->closed && rest.ptr[-1] != '\n';
}

/*
 * If a stream is cut within a line, the opening mark of the next stream ends that line. Returns
 * such a mark, or an empty span.
 */
static struct span
mark_of_next_stream(struct span line)
{
	const struct span marks[] = {SPAN(MARK_OPEN), SPAN(MARK_OPEN_ABBREVIATED)};

	for (size_t i = 0; line.ptr[line.len - 1] == '{' && i < COUNT_OF(marks); i++)
		if (line.len > marks[i].len && span_ends(line, marks[i]))
			return marks[i];
	return SPAN("");
}

static void
reject_cut_line(struct reader *reader)
{
	if (reader->rules.partial)
		warn("%s: line %" PRIu64 " is cut off, and is ignored", reader->source->name,
		     reader->line_number);
	else if (!report_unfinished(reader))
		reader_blame(reader);
}

/* If the bad line is a failure line, says so in place of what is wrong with its form. */
static void
explain_failure_line(struct span line, struct error *error)
{
	if (!span_is(span_cut_word(&line), FAILURE_NAME))
		return;
	span_cut_word(&line);

	const struct span writer = span_cut_word(&line);

	error_clear(error);
	error_set(error, "the stream is incomplete: its writer, %.*s, failed", SPAN_BRIEF(writer));
}

static inline void
count_record(struct reader *reader, const struct record *record)
{
	reader->records++;
	if (UNLIKELY(record->type.kind == KIND_EXCLUDED) && !record_field(record, TAG_SELECTED))
		reader->has_plain_exclusions = true;
}

static inline bool
is_refused(const struct reader *reader, const struct record *record)
{
	const enum family family = schema_of(record->type)->family;

	return family == FAMILY_ADDRESS
		   ? reader->rules.refuses_coverage || reader->rules.refuses_addresses
		   : family == FAMILY_COVERAGE && reader->rules.refuses_coverage;
}

static bool
parse_record(struct reader *reader)
{
	if (!parse_line(&reader->parser, reader->line, reader->error)) {
		explain_failure_line(reader->line, reader->error);
		/* A salvage reads on, and must not take an earlier line's steps for these. */
		path_keep(&reader->parser.path, 0);
		return reader_blame(reader);
	}
	if (UNLIKELY(is_refused(reader, &reader->parser.record))) {
		error_set(
		    reader->error,
		    record_is_coverage(&reader->parser.record)
			? "expected a profile, found coverage records"
			: "these are perf's addresses; pass them through prof-symbolize BINARY "
			  "first, or see them by module with prof-fmt -t top");
		return reader_blame(reader);
	}
	count_record(reader, &reader->parser.record);
	if (UNLIKELY(reader->parser.saturated)) {
		reader->saturated_lines.what = "lines with counts that are too large";
		warn_recurring(&reader->saturated_lines,
			       "%s: line %" PRIu64
			       ": a count is too large, and is taken as the maximum",
			       reader->source->name, reader->line_number);
	}
	if (UNLIKELY(reader->parser.heat_was_wrong) && !reader->warned_of_heat) {
		reader->warned_of_heat = true;
		warn("%s: line %" PRIu64 ": the heat is not the largest counter, and is ignored; "
		     "to multiply counts, use prof-scale",
		     reader->source->name, reader->line_number);
	}
	return true;
}

/* Returns the record on the current line, if it has one. */
static struct record *
take_line(struct reader *reader)
{
	struct span *line = &reader->line;

	/* cat leaves the byte order mark of a later file in the middle. */
	if (UNLIKELY(line->len && (is_blank(line->ptr[0]) || line->ptr[0] == '\xef'))) {
		span_skip(line, SPAN("\xef\xbb\xbf"));
		*line = span_trim(*line);
	}
	if (line->len == 0)
		return NULL;

	const struct span next_mark = mark_of_next_stream(*line);

	if (UNLIKELY(next_mark.len)) {
		take_mark(reader, next_mark);
		reject_cut_line(reader);
		return NULL;
	}
	if (line->ptr[0] == '#') {
		reader->parser.record = (struct record){.key = *line};
		return take_mark(reader, *line) || swept_take_comment(*line)
			   ? NULL
			   : &reader->parser.record;
	}
	if (UNLIKELY(is_cut_off(reader))) {
		reject_cut_line(reader);
		return NULL;
	}
	if (reader->parser.is_abbreviated && span_starts(*line, SPAN(NAME_DEFINITION))) {
		if (!parse_definition(&reader->parser, *line, reader->error))
			reader_blame(reader);
		return NULL;
	}
	return parse_record(reader) ? &reader->parser.record : NULL;
}

/* Returns the next line, if it has been or can now be parsed ahead. */
static inline struct parsed_line *
look_ahead(struct reader *reader)
{
	struct parsed_line *line = reader->ahead ? parse_ahead_next(reader->ahead) : NULL;

	/* Lines that have paths are each read with the help of the one before. */
	if (line || reader->source->bytes.len < LEAST_PARSED_AHEAD || reader->stays_on_one_thread ||
	    schema_of(reader->parser.last_type)->key == TEXT_PATH)
		return line;
	if (!reader->ahead && !(reader->ahead = parse_ahead_new())) {
		reader->stays_on_one_thread = true;
		return NULL;
	}
	parse_ahead_start(reader->ahead, reader->source->bytes);
	return parse_ahead_next(reader->ahead);
}

/* Returns the record of the next line if it is ready, and needs no further care. */
static inline struct record *
take_parsed_ahead(struct reader *reader)
{
	struct parsed_line *line = look_ahead(reader);

	if (!line || !line->has_record || is_refused(reader, &line->record))
		return NULL;
	source_consume(reader->source, line->text.len + 1);
	path_keep(&reader->parser.path, 0); /* as for any record of another type */
	reader->line = line->text;
	reader->line_number++;
	count_record(reader, &line->record);
	return &line->record;
}

struct record *
reader_next_unspelled(struct reader *reader)
{
	while (!failed(reader->error)) {
		if (!reader->source && (reader->npaths == 0 || !open_next(reader)))
			break;

		struct record *record = take_parsed_ahead(reader);

		reader->was_parsed_ahead = record;
		if (record)
			return record;
		if (source_line(reader->source, &reader->line, reader->error)) {
			reader->line_number++;
			if ((record = take_line(reader)))
				return record;
			continue;
		}
		if (!close_input(reader))
			error_set(reader->error,
				  "not a stream, and prof-parse could not read it as a profile");
		if (failed(reader->error) || !check_end(reader))
			blame_file(reader);
		reader->source = NULL;
	}
	return NULL;
}

struct span
reader_line(struct reader *reader)
{
	struct buf *line = &reader->full_line;

	if (!reader->parser.is_abbreviated || reader->was_parsed_ahead)
		return reader->line;
	line->len = 0;
	record_print(line, &reader->parser.record);
	return (struct span){line->data, line->len - 1};
}
