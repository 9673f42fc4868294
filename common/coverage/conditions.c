#include "coverage/conditions.h"

#include "coverage/decision-field.h"
#include "stream/record.h"

/* A run of a file's fields, which are sorted by line, tag and place. */
struct fields {
	const struct cov_field *at, *end;
};

static bool
share_major(const struct cov_field *a, const struct cov_field *b)
{
	return a->line == b->line && a->tag == b->tag &&
	       place_major(a->place) == place_major(b->place);
}

/* The fields of another tag that have the line and the place of a field. */
static struct fields
fields_beside(const struct cov_lines *lines, const struct cov_field *field, enum tag tag,
	      uint64_t place)
{
	const struct cov_field *end = lines->conditions.items + lines->conditions.len;
	const struct cov_field *first = cov_lines_find_field(
	    lines, &(struct cov_field){.line = field->line, .tag = tag, .place = place});
	struct fields run = {first, first};

	while (run.end < end && run.end->line == field->line && run.end->tag == tag &&
	       run.end->place == place)
		run.end++;
	return run;
}

/*
 * Makes a group of the condition fields of one line and size. The conditions of GCC's
 * instantiations are numbered one after another, as in our tracefiles. Fields that were read from
 * a tracefile have no function and sort first, so the numbering starts again after them, and the
 * two sorts add up.
 */
static struct cov_condition_group
group_verdicts(const struct cov_lines *lines, struct fields run, struct arena *arena)
{
	struct cov_condition_group group = {
	    .line = run.at->line,
	    .size = place_major(run.at->place),
	    .conditions = arena_array(arena, (size_t)(run.end - run.at), sizeof *group.conditions)};
	uint32_t next = 0;

	for (const struct cov_field *field = run.at; field < run.end; field++) {
		const uint32_t side = place_minor(field->place) % 2;

		if (field > run.at && field->function && !field[-1].function)
			next = 0;
		if (field == run.at || field->function != field[-1].function ||
		    field->place / 2 != field[-1].place / 2)
			next++;

		struct cov_condition *condition = &group.conditions[next - 1];
		const struct fields terms = fields_beside(
		    lines, field, TAG_TERM, place_of(group.size, place_minor(field->place) / 2));

		condition->counts[side] = saturating_add(condition->counts[side], field->count);
		condition->has_side[side] = true;
		condition->function = field->function;
		if (terms.at < terms.end)
			condition->text = terms.at->text;
		group.nconditions = MAX(group.nconditions, next);
	}
	for (uint32_t i = 0; i < group.nconditions; i++)
		for (unsigned side = 0; side < 2; side++)
			if (group.conditions[i].has_side[side])
				cov_tally_count(&group.tally,
						group.conditions[i].counts[side] != 0);
	return group;
}

static struct cov_tally
judge_verdicts(struct cov_conditions *judged, const struct cov_lines *lines)
{
	const struct cov_field *end = lines->conditions.items + lines->conditions.len;
	struct cov_tally total = {0};

	for (struct fields run = {lines->conditions.items, NULL}; run.at < end; run.at = run.end) {
		for (run.end = run.at; run.end < end && share_major(run.at, run.end);)
			run.end++;
		if (run.at->tag != TAG_CONDITION)
			continue;

		const struct cov_condition_group group = group_verdicts(lines, run, &judged->arena);

		*ARRAY_PUSH(judged->groups) = group;
		cov_tally_add(&total, group.tally);
	}
	return total;
}

/* One of clang's decisions in one instantiation. */
struct candidate {
	struct cov_condition_group group;
	uint64_t function_start;
	uint32_t function, number; /* the place of its fields */
	struct cov_tally merit;	   /* of the whole instantiation, or for a macro its own tally */
};

/* Builds may disagree on what a decision is, so it takes only the vectors of its own length. */
static void
add_vectors(struct cov_condition_group *group, struct fields run, struct arena *arena)
{
	group->vectors = arena_array(arena, (size_t)(run.end - run.at), sizeof *group->vectors);
	for (const struct cov_field *field = run.at; field < run.end; field++)
		if (field->text.len == (size_t)group->nconditions + 2)
			group->vectors[group->nvectors++] = (struct cov_vector){
			    field->text.ptr, .result = span_ends(field->text, SPAN("T"))};
	sort_stable(group->vectors, group->nvectors, sizeof *group->vectors, cov_vector_compare);
}

static struct candidate
judge_decision(const struct cov_lines *lines, const struct cov_field *field, struct arena *arena)
{
	struct cov_condition_group group = {
	    .line = field->line, .nconditions = 1, .has_vectors = true};
	struct decision_text text;

	decision_text_read(&text, field->text);
	for (size_t i = 0; i + 1 < text.conditions.len; i++)
		group.nconditions += text.conditions.ptr[i] == ',';
	group.is_in_macro = text.is_in_macro;
	group.conditions = arena_array(arena, group.nconditions, sizeof *group.conditions);
	add_vectors(&group, fields_beside(lines, field, TAG_VECTOR, field->place), arena);

	const struct cov_decision decision = {
	    .nconditions = group.nconditions, .nvectors = group.nvectors, .vectors = group.vectors};

	for (uint32_t i = 0; i < group.nconditions; i++) {
		struct cov_condition *condition = &group.conditions[i];
		bool is_constant;

		decision_text_next(&text, &condition->range, &is_constant);
		if (is_constant)
			continue;
		condition->has_side[0] = condition->has_side[1] = true;
		condition->counts[0] = condition->counts[1] =
		    cov_decision_find_pair(&decision, i, condition->pair);
		cov_tally_count(&group.tally, condition->counts[0] != 0);
		group.size++;
	}
	return (struct candidate){group, text.function_start, place_major(field->place),
				  place_minor(field->place), group.tally};
}

static int
better_first(struct cov_tally a, struct cov_tally b)
{
	return a.covered != b.covered ? COMPARE(b.covered, a.covered) : COMPARE(b.total, a.total);
}

static int
compare_places(const struct candidate *a, const struct candidate *b)
{
	if (a->group.line != b->group.line)
		return COMPARE(a->group.line, b->group.line);
	return a->function_start != b->function_start
		   ? COMPARE(a->function_start, b->function_start)
		   : COMPARE(a->number, b->number);
}

static int
by_place_and_merit(const void *a, const void *b)
{
	const struct candidate *left = a, *right = b;
	const int order = compare_places(left, right);

	return order ? order : better_first(left->merit, right->merit);
}

static int
by_instantiation(const void *a, const void *b)
{
	const struct candidate *left = a, *right = b;

	if (left->function_start != right->function_start)
		return COMPARE(left->function_start, right->function_start);
	return left->function != right->function ? COMPARE(left->function, right->function)
						 : by_place_and_merit(a, b);
}

/* Sets the merits of the instantiation that starts at first, and returns the end of it. */
static struct candidate *
weigh_instantiation(struct candidate *first, const struct candidate *end, struct cov_tally *tally)
{
	struct candidate *last = first;

	for (; last < end && last->function_start == first->function_start &&
	       last->function == first->function;
	     last++)
		if (!last->group.is_in_macro && (last == first || compare_places(last - 1, last)))
			cov_tally_add(tally, last->group.tally);
	for (; first < last; first++)
		if (!first->group.is_in_macro)
			first->merit = *tally;
	return last;
}

/* A function has the greatest figures among its instantiations, as in coverage/summary.h. */
static struct cov_tally
weigh_functions(struct candidate *at, const struct candidate *end)
{
	struct cov_tally total = {0};

	while (at < end) {
		const uint64_t start = at->function_start;
		struct cov_tally most = {0};

		while (at < end && at->function_start == start) {
			struct cov_tally tally = {0};

			at = weigh_instantiation(at, end, &tally);
			most = (struct cov_tally){MAX(most.covered, tally.covered),
						  MAX(most.total, tally.total)};
		}
		cov_tally_add(&total, most);
	}
	return total;
}

/* Each decision is shown as it is in the best instantiation that has it. */
static struct cov_tally
judge_decisions(struct cov_conditions *judged, const struct cov_lines *lines)
{
	ARRAY(struct candidate) all = {0};

	for (size_t i = 0; i < lines->conditions.len; i++)
		if (lines->conditions.items[i].tag == TAG_DECISION)
			*ARRAY_PUSH(all) =
			    judge_decision(lines, &lines->conditions.items[i], &judged->arena);
	if (!all.len)
		return (struct cov_tally){0};
	sort_stable(all.items, all.len, sizeof *all.items, by_instantiation);

	const struct cov_tally total = weigh_functions(all.items, all.items + all.len);

	sort_stable(all.items, all.len, sizeof *all.items, by_place_and_merit);
	for (size_t i = 0; i < all.len; i++)
		if (i == 0 || compare_places(&all.items[i - 1], &all.items[i]))
			*ARRAY_PUSH(judged->groups) = all.items[i].group;
	free(all.items);
	return total;
}

struct cov_tally
cov_conditions_judge(struct cov_conditions *judged, const struct cov_lines *lines)
{
	judged->groups.len = 0;
	if (!lines->conditions.len)
		return (struct cov_tally){0};
	arena_reset(&judged->arena);

	const struct cov_tally of_outcomes = judge_verdicts(judged, lines);
	const size_t nverdicts = judged->groups.len;
	const struct cov_tally of_pairs = judge_decisions(judged, lines);

	/* One of clang's conditions stands for two outcomes. */
	if (nverdicts && better_first(of_outcomes, (struct cov_tally){2 * of_pairs.covered,
								      2 * of_pairs.total}) < 0) {
		judged->groups.len = nverdicts;
		return of_outcomes;
	}
	judged->groups.len -= nverdicts;
	if (nverdicts)
		memmove(judged->groups.items, judged->groups.items + nverdicts,
			judged->groups.len * sizeof *judged->groups.items);
	return of_pairs;
}

struct cov_line_groups
cov_conditions_on(const struct cov_conditions *judged, uint32_t line, size_t *next)
{
	while (*next < judged->groups.len && judged->groups.items[*next].line < line)
		++*next;

	struct cov_line_groups on_line = {0};

	for (; *next < judged->groups.len && judged->groups.items[*next].line == line; ++*next) {
		if (!on_line.len++)
			on_line.items = &judged->groups.items[*next];
		cov_tally_add(&on_line.tally, judged->groups.items[*next].tally);
	}
	return on_line;
}

void
cov_conditions_free(struct cov_conditions *judged)
{
	free(judged->groups.items);
	arena_free(&judged->arena);
}
