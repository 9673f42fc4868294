/* gcov's JSON, in versions 1 and 2. */
#include "codec/escape.h"
#include "report.h"

struct json {
	struct buf *out;
	const struct report *report;
	bool is_version_2;

	/* Each line names its function, so that name is escaped once and kept. */
	const struct function *named;
	struct buf name;
};

/* Starts an item of a list. */
static void
separate(struct buf *out)
{
	if (out->data[out->len - 1] != '[')
		buf_put(out, SPAN(", "));
}

/* These take the text before a value, with its punctuation, so that it is copied in one piece. */
static inline void
put_number(struct buf *out, const char *before, int64_t value)
{
	buf_puts(out, before);
	buf_signed(out, value);
}

static inline void
put_boolean(struct buf *out, const char *before, bool value)
{
	buf_puts(out, before);
	if (value)
		buf_puts(out, "true");
	else
		buf_puts(out, "false");
}

static inline void
put_string(struct buf *out, const char *before, struct span value)
{
	buf_puts(out, before);
	buf_json_string(out, value);
}

static void
put_branch(const struct json *json, const struct block *block, const struct arc *arc)
{
	put_number(json->out, "{\"count\": ", arc->count);
	put_boolean(json->out, ", \"throw\": ", arc->is_throw);
	put_boolean(json->out, ", \"fallthrough\": ", arc->falls_through);
	if (json->is_version_2) {
		put_number(json->out, ", \"source_block_id\": ", block->id);
		put_number(json->out, ", \"destination_block_id\": ", arc->to);
	}
}

static void
put_call(const struct json *json, const struct block *block, const struct arc *arc)
{
	put_number(json->out, "{\"source_block_id\": ", block->id);
	put_number(json->out, ", \"destination_block_id\": ", arc->to);
	put_number(json->out, ", \"returned\": ", call_returns(block, arc));
}

static void
put_arcs(const struct json *json, const struct line *line, enum arc_role role)
{
	if (!json->report->request->branches)
		return;
	for (const struct block *block = line->blocks; block; block = block->next) {
		for (const struct arc *arc = block->arcs; arc < block->arcs + block->narcs; arc++) {
			if (arc->role != role)
				continue;
			separate(json->out);
			(role == ROLE_CALL ? put_call : put_branch)(json, block, arc);
			buf_putc(json->out, '}');
		}
	}
}

static void
put_missing_terms(struct buf *out, const char *before, uint32_t nterms, uint64_t covered)
{
	buf_puts(out, before);
	for (uint32_t term = 0; term < nterms; term++) {
		if (!(covered >> term & 1)) {
			separate(out);
			buf_decimal(out, term);
		}
	}
}

static void
put_condition(struct buf *out, const struct condition *condition)
{
	separate(out);
	put_number(out, "{\"count\": ", (int64_t)2 * condition->nterms);
	put_number(out, ", \"covered\": ", outcomes_covered(condition));
	put_missing_terms(out, ", \"not_covered_true\": [", condition->nterms, condition->as_true);
	put_missing_terms(out, "], \"not_covered_false\": [", condition->nterms,
			  condition->as_false);
	buf_puts(out, "]}");
}

/* function is NULL for a line outside any, such as one of a function that was always inlined. */
static void
put_line(struct json *json, const struct line *line, const struct function *function)
{
	struct buf *out = json->out;

	separate(out);
	put_number(out, "{\"line_number\": ", line->number);
	if (function && function != json->named) {
		json->named = function;
		json->name.len = 0;
		put_string(&json->name, ", \"function_name\": ", function->symbol);
	}
	if (function)
		buf_put(out, buf_view(&json->name));
	put_number(out, ", \"count\": ", line->count);
	put_boolean(out, ", \"unexecuted_block\": ", line->has_unrun_block);
	if (json->is_version_2) {
		buf_puts(out, ", \"block_ids\": [");
		for (const struct block *block = line->blocks; block; block = block->next) {
			separate(out);
			buf_decimal(out, block->id);
		}
		buf_putc(out, ']');
	}
	buf_puts(out, ", \"branches\": [");
	put_arcs(json, line, ROLE_BRANCH);
	if (json->is_version_2) {
		buf_puts(out, "], \"calls\": [");
		put_arcs(json, line, ROLE_CALL);
		buf_puts(out, "], \"conditions\": [");
		for (const struct block *block = line->blocks; block; block = block->next)
			if (block->condition && json->report->request->conditions)
				put_condition(out, block->condition);
	}
	buf_puts(out, "]}");
}

typedef ARRAY(const struct function *) function_stack;

/*
 * Leaves the functions that end before a line. gcov leaves only the innermost, at most one a line,
 * and only on its very last line; a function that misses that chance stays open.
 */
static void
leave_functions(function_stack *open, uint32_t *position, uint32_t number)
{
	while (open->len && open->items[open->len - 1]->last_line >= *position &&
	       open->items[open->len - 1]->last_line < number)
		*position = open->items[--open->len]->last_line + 1;
	*position = number;
}

/* An instance's lines all come at its start. Any other line names the function that it is in. */
static void
put_lines(struct json *json, const struct gcov_source *source)
{
	const bool nests = json->report->style.nests_functions;
	function_stack open = {0};
	uint32_t position = 0;

	for (size_t f = 0, l = 0; f < source->functions.len || l < source->nlines;) {
		if (f == source->functions.len ||
		    (l < source->nlines &&
		     source->lines[l].number < source->functions.items[f]->first_line)) {
			if (nests)
				leave_functions(&open, &position, source->lines[l].number);
			put_line(json, &source->lines[l++],
				 open.len ? open.items[open.len - 1] : NULL);
			continue;
		}

		const struct function *function = source->functions.items[f++];

		if (nests)
			leave_functions(&open, &position, function->first_line);
		for (size_t i = 0; i < function->nlines; i++)
			put_line(json, &function->lines[i], function);
		if (!function->is_instance)
			*ARRAY_PUSH(open) = function;
	}
	free(open.items);
}

/* Without --prime-paths, gcov counts the paths that were covered, but not all that there are. */
static void
put_function(const struct json *json, const struct function *function)
{
	struct buf *out = json->out;

	separate(out);
	put_string(out, "{\"name\": ", function->symbol);
	put_string(out, ", \"demangled_name\": ", function->demangled);
	put_number(out, ", \"start_line\": ", function->first_line);
	put_number(out, ", \"start_column\": ", function->first_column);
	put_number(out, ", \"end_line\": ", function->last_line);
	put_number(out, ", \"end_column\": ", function->last_column);
	put_number(out, ", \"blocks\": ", function->nblocks);
	put_number(out, ", \"blocks_executed\": ", function->blocks_run);
	put_number(out, ", \"execution_count\": ", function->calls);
	if (json->report->style.has_paths) {
		put_number(out, ", \"total_prime_paths\": 0, \"covered_prime_paths\": ",
			   (int64_t)function->paths_covered);
		buf_puts(out, ", \"prime_path_coverage\": []");
	}
	buf_putc(out, '}');
}

static void
put_source(struct json *json, const struct gcov_source *source)
{
	separate(json->out);
	put_string(json->out, "{\"file\": ", source->path);
	buf_puts(json->out, ", \"functions\": [");
	for (size_t i = first_placed_function(source); i < source->functions.len; i++)
		put_function(json, source->functions.items[i]);
	buf_puts(json->out, "], \"lines\": [");
	put_lines(json, source);
	buf_puts(json->out, "]}");
}

void
json_put(struct buf *out, const struct report *report)
{
	struct json json = {out, report,
			    .is_version_2 = writes_json_2(report->request, report->style)};
	const struct object *object = report->objects.items[0];

	put_string(out, "{\"format_version\": ", json.is_version_2 ? SPAN("2") : SPAN("1"));
	buf_puts(out, ", \"gcc_version\": \"");
	buf_gcc_version(out, object->version);
	buf_putc(out, '"');
	put_string(out, ", \"current_working_directory\": ", object->directory);
	put_string(out, ", \"data_file\": ", report->operand);
	buf_puts(out, ", \"files\": [");
	for (size_t i = 0; i < report->sources.len; i++)
		if (report_shows(report, report->sources.items[i]))
			put_source(&json, report->sources.items[i]);
	buf_puts(out, "]}");
	buf_free(&json.name);
}
