/*
 * Each line of a tracefile is KEYWORD:FIELD,FIELD..., and geninfo(1) defines them. Many tools write
 * the format, and they differ in the order of a section's lines and in the optional fields.
 *
 * Some of them write NaN, None or undefined for a number, or keywords of their own. Such an odd
 * line is skipped, as lcov skips it. A fault that would put counts in the wrong file is an error.
 */
#include "formats/lcov/read.h"

#include <inttypes.h>

#include "coverage/limits.h"
#include "coverage/source-path.h"
#include "formats/lcov/section.h"
#include "stream/marks.h"
#include "stream/name.h"

struct tracefile {
	const struct import *import;
	struct error *error;
	uint64_t line_number;
	struct lcov_section section;
	struct map places_by_index; /* the function_places that the section's FNL gave */
	struct buf path;
	const char *expected; /* what an odd line should have had */
	struct recurring odd_lines;
	bool has_section, has_warned_of_negative;
};

struct function_place {
	uint32_t line, last_line;
};

/* Says that the line is odd. */
static bool
expected(struct tracefile *file, const char *what)
{
	file->expected = what;
	return false;
}

static void
warn_once(const struct tracefile *file, bool *has_warned, const char *text)
{
	if (!*has_warned)
		warn("%s: line %" PRIu64 ": %s", file->import->source->name, file->line_number,
		     text);
	*has_warned = true;
}

/* Nearly every field is plain digits, so blanks are looked for only when that fails. */
static bool
is_number(struct span field, uint64_t *value)
{
	return parse_decimal(field, value) || parse_decimal(span_trim(field), value);
}

static bool
read_number(struct tracefile *file, struct span field, const char *what, uint32_t most,
	    uint32_t *number)
{
	uint64_t value;

	if (!is_number(field, &value))
		return expected(file, what);
	*number = (uint32_t)value;
	return value <= most ||
	       fail(file->error, "%s of %" PRIu64 " is above the limit of %" PRIu32, what, value,
		    most);
}

static bool
cut_line_number(struct tracefile *file, struct span *fields, uint32_t *line)
{
	return read_number(file, span_cut(fields, ','), "a line number", LIMIT_SOURCE_LINES, line);
}

/* Perl and JavaScript write a large count as 1.5e+19. Racing threads make gcov's negative. */
static bool
read_count(struct tracefile *file, struct span field, uint64_t *count)
{
	if (parse_decimal(field, count))
		return true;

	struct span digits = span_trim(field);
	const bool is_negative = span_skip(&digits, SPAN("-"));

	if (!parse_rounded(digits, count))
		return expected(file, "a count");
	if (is_negative) {
		warn_once(file, &file->has_warned_of_negative, "negative counts are taken as 0");
		*count = 0;
	}
	return true;
}

static bool
check_name(struct tracefile *file, struct span name)
{
	if (name.len > LIMIT_NAME_BYTES)
		return fail(file->error, "a name is longer than the limit of %zu bytes",
			    (size_t)LIMIT_NAME_BYTES);
	return name.len || expected(file, "the name of a function");
}

/* DA:LINE,COUNT[,CHECKSUM] */
static bool
read_line_count(struct tracefile *file, struct span fields)
{
	uint32_t line;
	uint64_t count;

	if (!cut_line_number(file, &fields, &line) ||
	    !read_count(file, span_cut(&fields, ','), &count))
		return false;
	file->section.seen.line_after_branch |= file->section.lines.outcomes.len != 0;
	*ARRAY_PUSH(file->section.lines.lines) = (struct cov_line){.number = line, .count = count};
	return true;
}

/* lcov 2 may put a letter first: e for an exception, f for a fall-through, U for unreachable. */
static bool
read_block(struct tracefile *file, struct span field, struct cov_outcome *outcome,
	   bool *is_unreachable)
{
	field = span_trim(field);
	outcome->is_throw = span_skip(&field, SPAN("e"));
	span_skip(&field, SPAN("f"));
	*is_unreachable = span_skip(&field, SPAN("U"));
	/* Old releases of lcov wrote their mark of an unnamed block with a sign. */
	outcome->column = UINT32_MAX;
	return span_is(field, "-1") ||
	       read_number(file, field, "a block number", UINT32_MAX, &outcome->column);
}

/* BRDA:LINE,BLOCK,BRANCH,COUNT. The branch may be any text, and a dash for the count means 0. */
static bool
read_branch(struct tracefile *file, struct span fields)
{
	struct cov_lines *lines = &file->section.lines;
	struct cov_outcome outcome = {0};
	bool is_unreachable;
	uint64_t number;

	if (!cut_line_number(file, &fields, &outcome.line) ||
	    !read_block(file, span_cut(&fields, ','), &outcome, &is_unreachable))
		return false;

	const size_t comma = span_find_last(fields, ',');

	if (comma == SPAN_ABSENT)
		return expected(file, "a branch and its count");

	const struct span count = span_trim(span_after(fields, comma + 1));

	if (!span_is(count, "-") && !read_count(file, count, &outcome.count))
		return false;
	if (!is_number((struct span){fields.ptr, comma}, &number) || number >= LCOV_DESCRIBED) {
		number = LCOV_DESCRIBED;
		file->section.seen.described_branch = true;
	}
	outcome.index = (uint32_t)number;
	if (!is_unreachable)
		*ARRAY_PUSH(lines->outcomes) = outcome;
	return true;
}

/* A function that has no line to itself may be said to end before it starts. */
static uint32_t
checked_last_line(uint32_t line, uint64_t last_line)
{
	return last_line && last_line <= LIMIT_SOURCE_LINES ? MAX(line, (uint32_t)last_line) : 0;
}

/* FN:LINE,[LAST_LINE,]NAME */
static bool
read_function_start(struct tracefile *file, struct span fields)
{
	uint32_t line;
	uint64_t last_line;

	if (!cut_line_number(file, &fields, &line))
		return false;

	struct span name = fields;

	if (!is_number(span_cut(&name, ','), &last_line) || name.len == 0) {
		name = fields;
		last_line = 0;
	}
	if (!check_name(file, name))
		return false;
	lcov_section_add_start(&file->section, span_trim(name), line,
			       checked_last_line(line, last_line));
	return true;
}

/* FNDA:COUNT,NAME */
static bool
read_function_count(struct tracefile *file, struct span fields)
{
	uint64_t count;

	if (!read_count(file, span_cut(&fields, ','), &count) || !check_name(file, fields))
		return false;
	lcov_section_add_calls(&file->section, span_trim(fields), count);
	return true;
}

static bool
cut_function_index(struct tracefile *file, struct span *fields, uint32_t *index)
{
	return read_number(file, span_cut(fields, ','), "a function index", UINT32_MAX, index);
}

/* FNL:INDEX,LINE[,LAST_LINE], which with FNA replaces FN and FNDA from lcov 2.2 on. */
static bool
read_function_place(struct tracefile *file, struct span fields)
{
	struct function_place place = {0};
	uint32_t index;
	uint64_t last_line;

	if (!cut_function_index(file, &fields, &index) ||
	    !cut_line_number(file, &fields, &place.line))
		return false;
	if (is_number(fields, &last_line))
		place.last_line = checked_last_line(place.line, last_line);
	map_set_id(&file->places_by_index, index,
		   arena_copy(&file->section.arena, &place, sizeof place));
	return true;
}

/* FNA:INDEX,COUNT,NAME */
static bool
read_function_alias(struct tracefile *file, struct span fields)
{
	uint32_t index;
	uint64_t count;

	if (!cut_function_index(file, &fields, &index) ||
	    !read_count(file, span_cut(&fields, ','), &count) || !check_name(file, fields))
		return false;

	const struct function_place *place = map_get_id(&file->places_by_index, index);

	if (!place)
		return expected(file, "the index of an earlier FNL line");
	*ARRAY_PUSH(file->section.lines.entries) =
	    (struct cov_entry){.line = place->line,
			       .last_line = place->last_line,
			       .count = count,
			       .name = arena_span(&file->section.arena, span_trim(fields))};
	return true;
}

/* A file with such line ends would be one long TN or SF line. */
static bool
check_line_ends(const struct tracefile *file, struct span text)
{
	return span_find(span_trim(text), SPAN("\r")) == SPAN_ABSENT ||
	       fail(file->error, "the lines end in a lone CR; tr '\\r' '\\n' converts them");
}

static bool
read_test_name(struct tracefile *file, struct span name)
{
	file->section.seen.test_name = true;
	if (span_starts(name, SPAN(",")))
		file->section.seen.makers = arena_span(&file->section.arena, span_trim(name));
	return check_line_ends(file, name);
}

static bool
read_function_total(struct tracefile *file, struct span total)
{
	(void)total;
	file->section.seen.early_function_total = file->section.lines.lines.len == 0;
	return true;
}

/*
 * MCDC:LINE,[U]SIZE,t|f,COUNT,INDEX,TEXT, where U means unreachable. Without the source, lcov
 * repeats the index for the text.
 */
static bool
read_condition(struct tracefile *file, struct span fields)
{
	struct cov_lines *lines = &file->section.lines;
	uint32_t line, size, index;
	uint64_t count, number;

	if (!cut_line_number(file, &fields, &line))
		return false;
	fields = span_trim(fields);

	const bool is_unreachable = span_skip(&fields, SPAN("U"));

	if (!read_number(file, span_cut(&fields, ','), "a number of conditions", LIMIT_CONDITIONS,
			 &size))
		return false;

	const struct span sense = span_trim(span_cut(&fields, ','));
	const bool is_false = span_is_ignoring_case(sense, "f");

	if (!is_false && !span_is_ignoring_case(sense, "t"))
		return expected(file, "t or f");
	if (!read_count(file, span_cut(&fields, ','), &count) ||
	    !read_number(file, span_cut(&fields, ','), "a condition's index", INT32_MAX, &index))
		return false;
	if (is_unreachable)
		return true;
	*ARRAY_PUSH(lines->conditions) = (struct cov_field){
	    line, TAG_CONDITION, place_of(size, 2 * index + is_false), .count = count};
	fields = span_trim(fields);
	if (!fields.len || (is_number(fields, &number) && number == index))
		return true;
	if (!check_name(file, fields))
		return false;
	*ARRAY_PUSH(lines->conditions) = (struct cov_field){
	    line, TAG_TERM, place_of(size, index),
	    .text = name_spell(&lines->texts, arena_span(&lines->texts, fields))};
	return true;
}

static void
clear_section(struct tracefile *file)
{
	lcov_section_clear(&file->section);
	map_free(&file->places_by_index);
}

static bool
end_section(struct tracefile *file, struct span fields)
{
	if (file->section.path.len)
		lcov_section_emit(&file->section, file->import->sink);
	clear_section(file);
	return fields.len == 0 || expected(file, "a new line after end_of_record");
}

/* A part of a section would give a wrong share of lines, so a salvage keeps none of it. */
static void
drop_cut_section(struct tracefile *file)
{
	error_set(file->error, "the file is cut short: %.*s has no end_of_record",
		  SPAN_BRIEF(file->section.path));
	clear_section(file);
}

/* SF:PATH */
static bool
start_section(struct tracefile *file, struct span path)
{
	struct lcov_section *section = &file->section;

	if (section->path.len)
		drop_cut_section(file);
	if (!check_line_ends(file, path))
		return false;
	if (path.len > LIMIT_PATH_BYTES)
		return fail(file->error, "a path is longer than the limit of %" PRIu32 " bytes",
			    LIMIT_PATH_BYTES);
	file->path.len = 0;
	source_path_resolve(&file->path, SPAN(""), span_trim(path));
	if (file->path.len == 0)
		return fail(file->error, "expected the path of a source file, found '%.*s'",
			    SPAN_BRIEF(path));
	file->has_section = true;
	section->path = name_spell(&section->arena, buf_view(&file->path));
	return !failed(file->error);
}

/* The commonest come first. The totals are not kept, since reports count them again. */
static const struct keyword {
	const char *text;
	bool (*read)(struct tracefile *file, struct span fields);
	bool needs_section;
} keywords[] = {
    {"DA", read_line_count, true},
    {"BRDA", read_branch, true},
    {"FN", read_function_start, true},
    {"FNDA", read_function_count, true},
    {"FNL", read_function_place, true},
    {"FNA", read_function_alias, true},
    {"MCDC", read_condition, true},
    {"SF", start_section, false},
    {"KF", start_section, false},
    {"end_of_record", end_section, false},
    {"TN", read_test_name, false},
    {"FNF", read_function_total, false},
    {.text = "VER"},
    {.text = "LF"},
    {.text = "LH"},
    {.text = "FNH"},
    {.text = "BRF"},
    {.text = "BRH"},
    {.text = "MCF"},
    {.text = "MCH"},
};

/* Takes a keyword and its colon from the start of a line. Returns NULL if there is none. */
static const struct keyword *
cut_keyword(struct span *line)
{
	for (const struct keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords);
	     keyword++) {
		size_t same = 0;

		while (same < line->len && keyword->text[same] &&
		       keyword->text[same] == line->ptr[same])
			same++;
		if (keyword->text[same])
			continue;

		struct span rest = span_after(*line, same);

		if (span_skip(&rest, SPAN(":")) || keyword->read == end_section) {
			*line = rest;
			return keyword;
		}
	}
	return NULL;
}

static bool
read_line(struct tracefile *file, struct span line)
{
	if (line.len && is_blank(line.ptr[0]))
		line = span_trim(line);
	if (line.len == 0 || line.ptr[0] == '#')
		return true;

	const struct keyword *keyword = cut_keyword(&line);

	if (!keyword)
		return expected(file, "a line of a tracefile, such as DA:LINE,COUNT");
	if (keyword->needs_section && file->section.path.len == 0)
		return fail(file->error, "%s comes before the SF line that names its source file",
			    keyword->text);
	return !keyword->read || keyword->read(file, line);
}

/* If a cut file was joined to another, skipping would give one source the counts of the next. */
static bool
skip_odd_line(struct tracefile *file, struct span line)
{
	if (span_starts(line, SPAN(FAILURE_NAME)))
		return fail(file->error, "the tracefile is incomplete: its writer failed");
	if (span_find(line, SPAN("SF:")) != SPAN_ABSENT) {
		if (file->section.path.len)
			drop_cut_section(file);
		return fail(file->error, "expected %s, found '%.*s'", file->expected,
			    SPAN_BRIEF(line));
	}
	warn_recurring(&file->odd_lines, "%s: line %" PRIu64 ": skipped '%.*s': expected %s",
		       file->import->source->name, file->line_number, SPAN_BRIEF(line),
		       file->expected);
	return true;
}

bool
lcov_read(struct import *import)
{
	struct tracefile file = {
	    .import = import, .error = import->error, .odd_lines = {.what = "odd lines"}};

	import_format(import, (struct type){.kind = KIND_LINE}, 0, NULL);
	for (struct span line; source_line(import->source, &line, import->error);) {
		file.line_number++;
		if (read_line(&file, line) || (!failed(file.error) && skip_odd_line(&file, line)))
			continue;
		error_prefix(import->error, "line %" PRIu64, file.line_number);
		if (!import_salvage(import))
			break;
	}
	if (file.section.path.len && !failed(import->error)) {
		drop_cut_section(&file);
		error_prefix(import->error, "line %" PRIu64, file.line_number);
		import_salvage(import);
	}
	if (file.odd_lines.count && !file.has_section)
		error_set(import->error,
			  "expected a tracefile, but no SF line names a source file");
	recurring_finish(&file.odd_lines);
	buf_free(&file.path);
	lcov_section_free(&file.section);
	map_free(&file.places_by_index);
	return !failed(import->error);
}

/* Any line will do, so that noise at the top of a tracefile draws this reader's message. */
bool
lcov_sniff(struct span head)
{
	if (head.len && memchr(head.ptr, '\0', head.len))
		return false;
	while (head.len) {
		const struct span line = span_trim(text_cut_line(&head));

		if (span_starts(line, SPAN("SF:")) || span_starts(line, SPAN("TN:")))
			return true;
	}
	return false;
}
