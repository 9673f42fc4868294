#include "coverage/decision-field.h"

#include <inttypes.h>

#include "codec/md5.h"
#include "coverage/expansions.h"
#include "coverage/summary.h"

uint32_t
cov_function_number(struct span name)
{
	const uint32_t number = (uint32_t)md5_id(name);

	return number ? number : 1;
}

/* Where the function's own text has a range: the range itself, or the use of a macro around it. */
static const struct cov_range *
range_in_text(const struct cov_function *function, const struct cov_file_link *links, uint32_t file,
	      const struct cov_range *range)
{
	for (; links[file].parent != COV_NO_FILE; file = links[file].parent)
		range = &function->regions[links[file].expansion].range;
	return range;
}

/* A report has only the text of one source, so a condition in another is shown as its macro. */
static void
spell_decision(struct buf *out, const struct cov_function *function,
	       const struct cov_file_link *links, const struct cov_decision *decision)
{
	buf_printf(out, "%s%" PRIu32 ".%" PRIu32, decision->file == COV_MAIN_FILE ? "" : "x",
		   function->regions->range.line, function->regions->range.column);
	for (uint32_t i = 0; i < decision->nconditions; i++) {
		const struct cov_branch *branch = &function->branches[decision->conditions[i]];
		const struct cov_range *range =
		    function->files[branch->file] == function->files[COV_MAIN_FILE]
			? &branch->range
			: range_in_text(function, links, branch->file, &branch->range);

		buf_printf(out, "%c%" PRIu32 ".%" PRIu32 "-%" PRIu32 ".%" PRIu32 "%s",
			   i ? ',' : ';', range->line, range->column, range->end_line,
			   range->end_column,
			   cov_condition_is_folded(function, decision, i) ? "=" : "");
	}
}

/* Pushes a field with the text, and empties that. */
static void
push_field(struct cov_lines *lines, struct cov_field field, enum tag tag, struct buf *text)
{
	field.tag = tag;
	field.text = arena_span(&lines->texts, buf_view(text));
	*ARRAY_PUSH(lines->conditions) = field;
	text->len = 0;
}

static void
add_function(struct cov_lines *lines, const struct cov_function *function)
{
	struct cov_file_link *links = xmalloc_array(function->nfiles, sizeof *links);
	struct keyed *placed = xmalloc_array(function->ndecisions, sizeof *placed);
	const uint32_t function_number = cov_function_number(function->name);
	struct error never_set = {0}; /* the function's reader has checked the links */
	struct cov_field field = {0};
	struct buf text = {0};

	cov_link_expansions(function, links, &never_set);
	for (uint32_t i = 0; i < function->ndecisions; i++) {
		struct cov_decision *decision = &function->decisions[i];

		placed[i] = (struct keyed){
		    cov_start(range_in_text(function, links, decision->file, &decision->range)),
		    decision};
	}
	sort_keyed(placed, function->ndecisions);
	for (uint32_t i = 0; i < function->ndecisions; i++) {
		const struct cov_decision *decision = placed[i].item;
		const uint32_t line = (uint32_t)(placed[i].key >> 32);

		field.place =
		    i && field.line == line ? field.place + 1 : place_of(function_number, 0);
		field.line = line;
		spell_decision(&text, function, links, decision);
		push_field(lines, field, TAG_DECISION, &text);
		for (uint32_t v = 0; v < decision->nvectors; v++) {
			buf_put(&text,
				(struct span){decision->vectors[v].values, decision->nconditions});
			buf_puts(&text, decision->vectors[v].result ? "=T" : "=F");
			push_field(lines, field, TAG_VECTOR, &text);
		}
	}
	buf_free(&text);
	free(placed);
	free(links);
}

void
cov_lines_add_decisions(struct cov_lines *lines, const struct cov_file *file)
{
	for (size_t i = 0; i < file->nfunctions; i++)
		if (file->functions[i]->ndecisions && cov_file_defines(file, file->functions[i]))
			add_function(lines, file->functions[i]);
}

/* LINE.COLUMN */
static bool
read_position(struct span text, uint32_t *line, uint32_t *column)
{
	uint64_t numbers[2] = {0};
	const bool ok = parse_decimal(span_cut(&text, '.'), &numbers[0]) &&
			parse_decimal(text, &numbers[1]) &&
			MAX(numbers[0], numbers[1]) <= UINT32_MAX;

	*line = (uint32_t)numbers[0];
	*column = (uint32_t)numbers[1];
	return ok;
}

bool
decision_text_read(struct decision_text *decision, struct span text)
{
	uint32_t line, column;

	decision->is_in_macro = span_skip(&text, SPAN("x"));

	const bool ok = read_position(span_cut(&text, ';'), &line, &column);

	decision->function_start = cov_position(line, column);
	decision->conditions = text;
	return ok;
}

bool
decision_text_next(struct decision_text *decision, struct cov_range *range, bool *is_constant)
{
	struct span item = span_cut(&decision->conditions, ',');

	*is_constant = span_ends(item, SPAN("="));
	item.len -= *is_constant;
	return read_position(span_cut(&item, '-'), &range->line, &range->column) &&
	       read_position(item, &range->end_line, &range->end_column);
}

static bool
is_decision(struct span text)
{
	struct decision_text decision;
	struct cov_range range;
	bool is_constant, ok = decision_text_read(&decision, text);

	do
		ok = ok && decision_text_next(&decision, &range, &is_constant);
	while (ok && decision.conditions.len);
	return ok;
}

bool
decision_fields_check(const struct record *record, struct error *error)
{
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];

		if (field->tag == TAG_DECISION && !is_decision(field->text))
			return fail(
			    error,
			    "expected a decision such as 3.1;4.6-4.7,4.11-4.12, found '%.*s'",
			    SPAN_BRIEF(field->text));
		if (field->tag == TAG_VECTOR && !cov_is_vector(field->text))
			return fail(error, "expected a vector such as TF-=F, found '%.*s'",
				    SPAN_BRIEF(field->text));
	}
	return true;
}
