#include "report.h"

#include "paths.h"

static struct gcov_source *
find_source(struct report *report, struct span name, time_t notes_time)
{
	struct buf path = {0};

	put_canonical_path(&path, report->style, name.len ? name : SPAN("<unknown>"));

	struct gcov_source *source = map_get_text(&report->by_path, buf_view(&path));

	if (!source) {
		source = *ARRAY_PUSH(report->sources) =
		    arena_array(&report->arena, 1, sizeof *source);
		source->path =
		    (struct span){arena_string(&report->arena, buf_view(&path)), path.len};
		source->shown = without_source_prefix(report->request, source->path);
		source->oldest_notes = notes_time;
		map_put_text(&report->by_path, source);
	}
	source->oldest_notes = MIN(source->oldest_notes, notes_time);
	buf_free(&path);
	return source;
}

static void
add_object(struct report *report, struct object *object)
{
	for (struct spelling *spelling = object->spellings; spelling; spelling = spelling->next)
		spelling->source = find_source(report, spelling->name, object->notes_time);
	for (size_t i = 0; i < object->nfunctions; i++)
		*ARRAY_PUSH(object->functions[i].file->source->functions) = &object->functions[i];
}

static int
compare_starts(const void *a, const void *b)
{
	return COMPARE((*(struct function *const *)a)->first_line,
		       (*(struct function *const *)b)->first_line);
}

size_t
first_placed_function(const struct gcov_source *source)
{
	size_t first = 0;

	while (first < source->functions.len && source->functions.items[first]->first_line == 0)
		first++;
	return first;
}

/* Returns how many functions, from this one on, start on the same line. */
static size_t
count_same_start(const struct gcov_source *source, size_t first)
{
	struct function *const *functions = source->functions.items;
	size_t end = first + 1;

	while (end < source->functions.len &&
	       functions[end]->first_line == functions[first]->first_line)
		end++;
	return end - first;
}

/* llvm-cov does not tell the instances of a template apart. */
static void
find_instances(const struct report *report, struct gcov_source *source)
{
	struct function **functions = source->functions.items;

	sort_stable(functions, source->functions.len, sizeof(struct function *), compare_starts);
	for (size_t i = 0, count; i < source->functions.len && !report->style.is_llvm; i += count) {
		count = count_same_start(source, i);
		order_by_column(functions + i, count);
		for (size_t j = 0; j < count; j++)
			functions[i + j]->is_instance = count > 1;
	}
}

/* Makes one line of parts with the same number. */
static struct line
join_parts(const struct keyed *parts, size_t count, int64_t *hottest)
{
	struct line line = {.number = (uint32_t)parts->key};
	struct block **end = &line.blocks;
	struct line_count sum = {0};

	for (size_t i = 0; i < count; i++) {
		const struct line *part = &((const struct line_part *)parts[i].item)->line;

		line_count_add(&sum, (struct line_count){(uint64_t)part->count, part->is_by_flow});
		line.is_ordinary |= part->is_ordinary;
		line.has_unrun_block |= part->has_unrun_block;
		for (*end = part->blocks; *end && i + 1 < count;)
			end = &(*end)->next;
	}
	line.count = (int64_t)sum.value;
	if (sum.is_by_flow)
		*hottest = MAX(*hottest, line.count);
	return line;
}

/*
 * For gcov, a line is in the summary of the first function to name it, and of the first to run it.
 * For llvm-cov, it is in that of every function of its own file.
 */
static void
credit_functions(struct style style, const struct keyed *parts, size_t count)
{
	bool has_run = false;

	for (size_t i = 0; i < count; i++) {
		const struct line_part *part = parts[i].item;

		if (style.is_llvm && part->file != part->function->file)
			continue;
		part->function->totals.lines += style.is_llvm || i == 0;
		part->function->totals.lines_run +=
		    part->line.has_run_block && (style.is_llvm || !has_run);
		has_run |= part->line.has_run_block;
	}
}

static void
add_to_totals(const struct report *report, struct totals *totals, const struct line *line)
{
	const struct totals before = *totals;

	totals->lines++;
	totals->lines_run += line->count != 0;
	for (const struct block *block = line->blocks; block; block = block->next)
		totals_add_block(totals, block);
	/* For llvm-cov, a branch has run if its line has. */
	if (report->style.is_llvm && line->count)
		totals->branches_run = before.branches_run + totals->branches - before.branches;
}

/* Makes lines of the parts, in the order of their numbers, and returns how many. */
static size_t
make_lines(const struct report *report, struct gcov_source *source, struct line *lines,
	   struct keyed *parts, size_t nparts, bool is_counted)
{
	size_t nlines = 0;

	sort_keyed(parts, nparts);
	for (size_t first = 0, end = 0; first < nparts; first = end, nlines++) {
		while (end < nparts && parts[end].key == parts[first].key)
			end++;
		lines[nlines] = join_parts(parts + first, end - first, &source->hottest);
		if (is_counted && report->request->function_summaries)
			credit_functions(report->style, parts + first, end - first);
		if (is_counted)
			add_to_totals(report, &source->totals, &lines[nlines]);
	}
	return nlines;
}

static bool
is_own_part(const struct function *function, const struct line_part *part)
{
	return function->is_instance && part->file->source == function->file->source &&
	       part->line.number >= function->first_line &&
	       part->line.number <= function->last_line;
}

/* Gives the parts to their sources, except that an instance makes lines of its own. */
static void
hand_out_parts(struct report *report, struct function *function)
{
	struct gcov_source *home = function->file->source;
	const struct line_part *end = function->parts + function->nparts;

	for (struct line_part *part = function->parts; part < end; part++)
		if (!is_own_part(function, part))
			*ARRAY_PUSH(part->file->source->parts) =
			    (struct keyed){part->line.number, part};
	if (!function->is_instance)
		return;

	/* The end of the source's array serves as scratch space. */
	const size_t first = home->parts.len;

	ARRAY_RESERVE(home->parts, first + 1);
	for (struct line_part *part = function->parts; part < end; part++)
		if (is_own_part(function, part))
			*ARRAY_PUSH(home->parts) = (struct keyed){part->line.number, part};
	function->lines =
	    arena_alloc(&report->arena, (home->parts.len - first) * sizeof(struct line));
	function->nlines = make_lines(report, home, function->lines, home->parts.items + first,
				      home->parts.len - first, report->style.counts_instances);
	home->parts.len = first;
}

static void
add_to_line(struct totals *totals, struct line *sum, const struct line *line)
{
	totals->lines_run += !sum->count && line->count;
	sum->count = (int64_t)((uint64_t)sum->count + (uint64_t)line->count);
	sum->is_ordinary |= line->is_ordinary;
	sum->has_unrun_block |= line->has_unrun_block;
}

/* A listing shows the sum of the instances, without their blocks, before it shows each. */
static void
add_up_instances(struct report *report, struct gcov_source *source)
{
	const struct line *plain = source->lines, *const plain_end = plain + source->nlines;

	source->parts.len = 0;
	for (size_t i = 0; i < source->functions.len; i++) {
		const struct function *function = source->functions.items[i];

		for (size_t j = 0; j < function->nlines; j++)
			*ARRAY_PUSH(source->parts) =
			    (struct keyed){function->lines[j].number, &function->lines[j]};
	}
	if (!source->parts.len)
		return;
	sort_keyed(source->parts.items, source->parts.len);

	struct line *lines =
	    arena_alloc(&report->arena, (source->nlines + source->parts.len) * sizeof *lines);
	size_t count = 0;

	for (size_t i = 0; i < source->parts.len; i++) {
		const struct line *line = source->parts.items[i].item;

		while (plain < plain_end && plain->number <= line->number)
			lines[count++] = *plain++;
		if (!count || lines[count - 1].number != line->number) {
			lines[count++] = (struct line){.number = line->number};
			source->totals.lines++;
		}
		add_to_line(&source->totals, &lines[count - 1], line);
	}
	while (plain < plain_end)
		lines[count++] = *plain++;
	source->lines = lines;
	source->nlines = count;
}

static void
name_operand(struct report *report, const char *operand)
{
	struct buf path = {0};

	put_canonical_path(&path, report->style, span_of(operand));

	const struct gcov_source *source = map_get_text(&report->by_path, buf_view(&path));

	report->operand = report->style.is_llvm ? span_of(operand)
			  : source		? source->shown
						: arena_span(&report->arena, buf_view(&path));
	buf_free(&path);
}

void
report_gather(struct report *report, const char *operand)
{
	struct object *const *objects = report->objects.items;

	report->style = objects[0]->style;
	for (size_t i = 0; i < report->objects.len; i++)
		add_object(report, objects[i]);
	name_operand(report, operand);
	for (size_t i = 0; i < report->sources.len; i++)
		find_instances(report, report->sources.items[i]);
	for (size_t i = 0; i < report->objects.len; i++)
		for (size_t j = 0; j < objects[i]->nfunctions; j++)
			hand_out_parts(report, &objects[i]->functions[j]);
	for (size_t i = 0; i < report->sources.len; i++) {
		struct gcov_source *source = report->sources.items[i];

		source->lines =
		    arena_alloc(&report->arena, source->parts.len * sizeof *source->lines);
		source->nlines = make_lines(report, source, source->lines, source->parts.items,
					    source->parts.len, true);
		if (report->request->output == OUTPUT_LISTINGS)
			add_up_instances(report, source);
	}
}

void
report_free(struct report *report)
{
	for (size_t i = 0; i < report->sources.len; i++) {
		free(report->sources.items[i]->functions.items);
		free(report->sources.items[i]->parts.items);
	}
	free(report->sources.items);
	free(report->objects.items);
	map_free(&report->by_path);
	arena_free(&report->arena);
}
