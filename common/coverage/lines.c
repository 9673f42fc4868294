#include "coverage/lines.h"

#include "coverage/expansions.h"
#include "stream/record.h"

/* The branches of one function, each keyed by the position where the function's text has it. */
struct placed_branches {
	ARRAY(struct keyed) all;
	cov_branch_list in_macro;
};

static void
place_branches(struct placed_branches *placed, const struct cov_function *function)
{
	struct cov_slice own = cov_branches_in(function, COV_MAIN_FILE);
	struct cov_slice regions = cov_regions_in(function, COV_MAIN_FILE);

	placed->all.len = 0;
	for (uint32_t i = own.first; i < own.end; i++)
		*ARRAY_PUSH(placed->all) =
		    (struct keyed){cov_start(&function->branches[i].range), &function->branches[i]};
	for (uint32_t i = regions.first; i < regions.end; i++) {
		const struct cov_region *region = &function->regions[i];

		if (region->kind != COV_EXPANSION)
			continue;
		placed->in_macro.len = 0;
		cov_branches_within(&placed->in_macro, function, region->expanded_file);
		for (size_t b = 0; b < placed->in_macro.len; b++)
			*ARRAY_PUSH(placed->all) = (struct keyed){
			    cov_start(&region->range), (void *)placed->in_macro.items[b]};
	}
	sort_keyed(placed->all.items, placed->all.len);
}

/* Instantiations number the branches at one position alike, so that their counts add up. */
static void
add_outcomes(struct cov_lines *lines, const struct placed_branches *placed)
{
	uint32_t index = 0;

	for (size_t i = 0; i < placed->all.len; i++) {
		const struct cov_branch *branch = placed->all.items[i].item;
		uint64_t position = placed->all.items[i].key;
		uint32_t line = (uint32_t)(position >> 32), column = (uint32_t)position;

		index = i && placed->all.items[i - 1].key == position ? index + 2 : 0;
		if (!branch->true_is_folded)
			*ARRAY_PUSH(lines->outcomes) =
			    (struct cov_outcome){line, column, index, .count = branch->true_count};
		if (!branch->false_is_folded)
			*ARRAY_PUSH(lines->outcomes) = (struct cov_outcome){
			    line, column, index + 1, .count = branch->false_count};
	}
}

static void
add_counts(struct cov_lines *lines, const struct cov_file *file, struct cov_segments *segments)
{
	cov_segments_of_file(segments, file);
	for (struct cov_line_walk walk = cov_walk_start(segments); cov_walk_next_code(&walk);)
		*ARRAY_PUSH(lines->lines) =
		    (struct cov_line){.number = walk.line.number, .count = walk.line.count};
}

/* One version's skipped #else would hide another's code, so each is counted by itself. */
static void
add_versions(struct cov_lines *lines, const struct cov_file *file, struct cov_segments *segments)
{
	struct cov_file part = {file->source, xmalloc_array(file->nfunctions, sizeof(void *)), 0};

	for (unsigned version = 0; version <= file->source->last_version; version++) {
		part.nfunctions = 0;
		for (size_t i = 0; i < file->nfunctions; i++)
			if (file->functions[i]->version == version)
				part.functions[part.nfunctions++] = file->functions[i];
		add_counts(lines, &part, segments);
	}
	free(part.functions);
	cov_segments_of_file(segments, file);
}

void
cov_lines_add_file(struct cov_lines *lines, const struct cov_file *file,
		   struct cov_segments *segments)
{
	struct placed_branches placed = {0};

	for (size_t i = 0; i < file->nfunctions; i++) {
		const struct cov_function *function = file->functions[i];

		if (!cov_file_defines(file, function))
			continue;
		*ARRAY_PUSH(lines->entries) =
		    (struct cov_entry){.line = function->regions->range.line,
				       .body_column = function->regions->range.column,
				       .last_line = cov_last_line(function),
				       .count = function->count,
				       .name = function->name};
		if (function->nbranches) {
			place_branches(&placed, function);
			add_outcomes(lines, &placed);
		}
	}
	if (file->source->last_version)
		add_versions(lines, file, segments);
	else
		add_counts(lines, file, segments);
	free(placed.all.items);
	free(placed.in_macro.items);
}

static int
compare_lines(const void *a, const void *b)
{
	const struct cov_line *left = a, *right = b;

	return COMPARE(left->number, right->number);
}

static int
compare_outcomes(const void *a, const void *b)
{
	const struct cov_outcome *left = a, *right = b;
	int order = COMPARE(cov_position(left->line, left->column),
			    cov_position(right->line, right->column));

	return order ? order : COMPARE(left->index, right->index);
}

static int
compare_entries(const void *a, const void *b)
{
	const struct cov_entry *left = a, *right = b;

	if (left->line != right->line)
		return COMPARE(left->line, right->line);
	if (left->function != right->function)
		return COMPARE(left->function, right->function);
	return span_compare(left->name, right->name);
}

/* The conditions of one size are sorted by their function before their number. */
static int
compare_fields(const void *a, const void *b)
{
	const struct cov_field *left = a, *right = b;

	if (left->line != right->line)
		return COMPARE(left->line, right->line);
	if (left->tag != right->tag)
		return COMPARE(left->tag, right->tag);
	if (place_major(left->place) == place_major(right->place) &&
	    left->function != right->function)
		return COMPARE(left->function, right->function);
	return left->place != right->place ? COMPARE(left->place, right->place)
					   : span_compare(left->text, right->text);
}

static void
add_field(struct cov_field *sum, const struct cov_field *more)
{
	sum->count = saturating_add(sum->count, more->count);
}

static void
add_line(struct cov_line *sum, const struct cov_line *more)
{
	sum->count = saturating_add(sum->count, more->count);
}

static void
add_outcome(struct cov_outcome *sum, const struct cov_outcome *more)
{
	sum->count = saturating_add(sum->count, more->count);
	sum->is_throw |= more->is_throw;
}

static void
add_entry(struct cov_entry *sum, const struct cov_entry *more)
{
	sum->count = saturating_add(sum->count, more->count);
	sum->name_column = MAX(sum->name_column, more->name_column);
	sum->body_column = MAX(sum->body_column, more->body_column);
	sum->last_line = MAX(sum->last_line, more->last_line);
}

/*
 * Sorts items whose first member is their line. Lines are sorted by radix, which is far cheaper
 * than comparing and moving whole items, and only the few items of one line are compared.
 */
static ALWAYS_INLINE void
sort_by_line(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	char *copy = memcpy(xmalloc_array(count, size), items, count * size), *sorted = items;
	struct keyed *order = xmalloc_array(count, sizeof *order);

	for (size_t i = 0; i < count; i++) {
		uint32_t line;

		memcpy(&line, copy + i * size, sizeof line);
		order[i] = (struct keyed){line, copy + i * size};
	}
	sort_keyed(order, count);
	for (size_t i = 0, first = 0; i < count; i++) {
		memcpy(sorted + i * size, order[i].item, size);
		if (i + 1 < count && order[i + 1].key == order[i].key)
			continue;
		if (i > first && compare != compare_lines)
			sort_stable(sorted + first * size, i + 1 - first, size, compare);
		first = i + 1;
	}
	free(order);
	free(copy);
}

/* Sorts an array, and replaces each run of equal items by their sum. Most need neither. */
#define SORT_AND_SUM(array, compare, add)                                                 \
	do {                                                                              \
		size_t kept = 1;                                                          \
                                                                                          \
		while (kept < (array).len &&                                              \
		       (compare)(&(array).items[kept - 1], &(array).items[kept]) < 0)     \
			kept++;                                                           \
		if (kept >= (array).len)                                                  \
			break;                                                            \
		sort_by_line((array).items, (array).len, sizeof *(array).items, compare); \
		kept = 1;                                                                 \
		for (size_t i = 1; i < (array).len; i++)                                  \
			if ((compare)(&(array).items[kept - 1], &(array).items[i]) == 0)  \
				(add)(&(array).items[kept - 1], &(array).items[i]);       \
			else                                                              \
				(array).items[kept++] = (array).items[i];                 \
		(array).len = kept;                                                       \
	} while (0)

/*
 * Points each line at its part of a sorted array, through the line's members of these names. Items
 * on other lines are dropped, unless keeps_others is set.
 */
#define ATTACH(all_lines, array, member, nmember, keeps_others)                                \
	do {                                                                                   \
		size_t next = 0, kept = 0;                                                     \
                                                                                               \
		ARRAY_RESERVE(array, 1);                                                       \
		for (size_t i = 0; i < (all_lines).len; i++) {                                 \
			struct cov_line *line = &(all_lines).items[i];                         \
                                                                                               \
			for (; next < (array).len && (array).items[next].line < line->number;  \
			     next++)                                                           \
				kept += (keeps_others);                                        \
			line->member = (array).items + kept;                                   \
			for (; next < (array).len && (array).items[next].line == line->number; \
			     next++, kept++)                                                   \
				if (kept != next)                                              \
					(array).items[kept] = (array).items[next];             \
			line->nmember = (uint32_t)((array).items + kept - line->member);       \
		}                                                                              \
		if (!(keeps_others))                                                           \
			(array).len = kept;                                                    \
	} while (0)

static void
finish_outcomes(struct cov_lines *lines)
{
	SORT_AND_SUM(lines->outcomes, compare_outcomes, add_outcome);
	ATTACH(lines->lines, lines->outcomes, outcomes, noutcomes, lines->keeps_uncounted);
}

void
cov_lines_finish_entries(struct cov_lines *lines)
{
	SORT_AND_SUM(lines->entries, compare_entries, add_entry);
	ATTACH(lines->lines, lines->entries, entries, nentries, lines->keeps_uncounted);
}

static void
finish_inputs(struct cov_lines *lines)
{
	SORT_AND_SUM(lines->inputs, compare_entries, add_entry);
	ATTACH(lines->lines, lines->inputs, inputs, ninputs, false);
}

void
cov_lines_finish(struct cov_lines *lines)
{
	SORT_AND_SUM(lines->lines, compare_lines, add_line);
	finish_outcomes(lines);
	cov_lines_finish_entries(lines);
	if (lines->inputs.len)
		finish_inputs(lines);
	SORT_AND_SUM(lines->conditions, compare_fields, add_field);
}

const struct cov_field *
cov_lines_find_field(const struct cov_lines *lines, const struct cov_field *field)
{
	size_t low = 0, high = lines->conditions.len;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (compare_fields(&lines->conditions.items[middle], field) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return lines->conditions.items + low;
}

bool
cov_line_pass_next(struct cov_line_pass *pass)
{
	const struct cov_lines *lines = pass->lines;
	const struct cov_outcome *outcomes = lines->outcomes.items + pass->next_outcome;
	const struct cov_entry *entries = lines->entries.items + pass->next_entry;
	const size_t noutcomes = lines->outcomes.len - pass->next_outcome;
	const size_t nentries = lines->entries.len - pass->next_entry;
	uint64_t number =
	    MIN(noutcomes ? outcomes->line : UINT64_MAX, nentries ? entries->line : UINT64_MAX);
	struct cov_line *line = &pass->line;

	if (pass->next_condition < lines->conditions.len)
		number = MIN(number, lines->conditions.items[pass->next_condition].line);
	pass->has_count = pass->next_line < lines->lines.len &&
			  lines->lines.items[pass->next_line].number <= number;
	if (pass->has_count) {
		*line = lines->lines.items[pass->next_line++];
	} else {
		*line =
		    (struct cov_line){(uint32_t)number, .outcomes = outcomes, .entries = entries};
		while (line->noutcomes < noutcomes && outcomes[line->noutcomes].line == number)
			line->noutcomes++;
		while (line->nentries < nentries && entries[line->nentries].line == number)
			line->nentries++;
	}
	pass->next_outcome += line->noutcomes;
	pass->next_entry += line->nentries;
	while (pass->next_condition < lines->conditions.len &&
	       lines->conditions.items[pass->next_condition].line == line->number)
		pass->next_condition++;
	return pass->has_count || number != UINT64_MAX;
}

void
cov_lines_clear(struct cov_lines *lines)
{
	lines->lines.len = lines->outcomes.len = lines->entries.len = lines->inputs.len = 0;
	lines->conditions.len = 0;
	if (lines->texts.chunks)
		arena_reset(&lines->texts);
}

void
cov_lines_free(struct cov_lines *lines)
{
	free(lines->lines.items);
	free(lines->outcomes.items);
	free(lines->entries.items);
	free(lines->inputs.items);
	free(lines->conditions.items);
	arena_free(&lines->texts);
	*lines = (struct cov_lines){0};
}

struct cov_totals
cov_lines_totals(const struct cov_lines *lines)
{
	struct cov_totals totals = {0};

	for (size_t i = 0; i < lines->lines.len; i++) {
		cov_tally_count(&totals.lines, lines->lines.items[i].count != 0);
		totals.samples = saturating_add(totals.samples, lines->lines.items[i].count);
	}
	for (size_t i = 0; i < lines->outcomes.len; i++)
		cov_tally_count(&totals.branches, lines->outcomes.items[i].count != 0);
	for (size_t i = 0; i < lines->entries.len;) {
		bool has_run = false;

		do
			has_run |= lines->entries.items[i++].count != 0;
		while (i < lines->entries.len && lines->entries.items[i].is_further);
		cov_tally_count(&totals.functions, has_run);
	}
	return totals;
}

void
cov_totals_add(struct cov_totals *sum, const struct cov_totals *more)
{
	cov_tally_add(&sum->lines, more->lines);
	cov_tally_add(&sum->branches, more->branches);
	cov_tally_add(&sum->functions, more->functions);
	cov_tally_add(&sum->conditions, more->conditions);
	sum->samples = saturating_add(sum->samples, more->samples);
}
