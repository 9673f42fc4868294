/* Gives each MC/DC decision its conditions; see mcdc.h. */
#include "formats/covmap/mcdc.h"

#include <inttypes.h>

#include "base/sort.h"
#include "coverage/limits.h"

/* The search among decisions at one place is quadratic, so it stops after this many. */
enum { LONGEST_PACK = 1024 };

/* A decision whose conditions have not all been met yet. */
struct open_decision {
	const struct mcdc_mark *mark;
	const struct mcdc_mark **conditions; /* by their IDs; NULL until they are met */
	uint32_t nmet;
};

/* A walk over the marks in the order of the source text, entering each expansion in its turn. */
struct walk {
	const struct mcdc_builder *builder;
	struct span bitmap;
	struct cov_function *function;
	struct arena *arena;
	const struct cursor *cursor; /* for errors */
	size_t *first_mark;	     /* for each file ID, and one more for the end */
	ARRAY(struct open_decision) open;
	uint64_t nconditions; /* of all decisions so far, which bounds their memory */
};

/* An ID is stored plus 1, so that 0 can stand for the end. */
static uint32_t
read_id(struct cursor *c)
{
	const uint64_t stored = cur_uleb(c);

	if (stored > LIMIT_CONDITIONS)
		cur_error(c, "more conditions than the limit of %" PRIu32, LIMIT_CONDITIONS);
	return stored ? (uint32_t)stored - 1 : MCDC_END;
}

void
mcdc_read_condition(struct mcdc_builder *builder, struct cursor *c, uint32_t file, uint32_t branch)
{
	struct mcdc_mark mark = {.kind = COV_CONDITION, .file = file, .index = branch};

	mark.id = read_id(c);
	mark.next[true] = read_id(c);
	mark.next[false] = read_id(c);
	*ARRAY_PUSH(builder->marks) = mark;
}

struct mcdc_mark *
mcdc_read_decision(struct mcdc_builder *builder, struct cursor *c, uint32_t file)
{
	const uint64_t index = cur_uleb(c), count = cur_uleb(c);
	struct mcdc_mark *mark = ARRAY_PUSH(builder->marks);

	if (index > UINT32_MAX)
		cur_error(c, "expected a bitmap index of 32 bits, found %" PRIu64, index);
	if (count == 0 || count > LIMIT_CONDITIONS)
		cur_error(c, "expected 1 to %" PRIu32 " conditions, found %" PRIu64,
			  LIMIT_CONDITIONS, count);
	*mark = (struct mcdc_mark){.kind = COV_DECISION,
				   .file = file,
				   .index = (uint32_t)index,
				   .nconditions = (uint32_t)count};
	builder->ndecisions++;
	/*
	 * LLVM 18 gave the byte at which a decision's bits start, so a function's first is 0. Later
	 * releases give the bit at which they end, which never is. The map's version is the same.
	 */
	builder->has_byte_indexes |= index == 0;
	return mark;
}

/* llvm-cov lists the condition that is evaluated first, and then the others as the map has them. */
static int
compare_conditions(const void *a, const void *b)
{
	const struct mcdc_mark *left = *(const struct mcdc_mark *const *)a;
	const struct mcdc_mark *right = *(const struct mcdc_mark *const *)b;
	const int order = COMPARE(left->id != 0, right->id != 0);

	return order ? order : COMPARE(left->index, right->index);
}

static uint32_t
last_branch(const struct cov_decision *decision)
{
	return MAX(decision->conditions[0], decision->conditions[decision->nconditions - 1]);
}

/* llvm-cov lists a decision when it meets the last of its conditions in the map. */
static int
compare_decisions(const void *a, const void *b)
{
	return COMPARE(last_branch(a), last_branch(b));
}

/* A decision may lack conditions, if a system header's macro has them. It then stays open. */
static bool
add_decision(struct walk *walk, const struct mcdc_mark *mark)
{
	walk->nconditions += mark->nconditions;
	if (walk->nconditions > LIMIT_CONDITIONS + 16 * (uint64_t)walk->builder->marks.len)
		return cur_fail(walk->cursor, "the MC/DC decisions lack most of their conditions");
	*ARRAY_PUSH(walk->open) = (struct open_decision){
	    .mark = mark,
	    .conditions = arena_array(walk->arena, mark->nconditions, sizeof(struct mcdc_mark *))};
	return true;
}

/*
 * Decisions nest, as in a && f(b || c), so a condition belongs to the last one that is open. But a
 * C++ pack expansion opens several at one place, and then it is the first that lacks this ID.
 */
static struct open_decision *
find_decision(const struct walk *walk, uint32_t id)
{
	const struct mcdc_mark *last = walk->open.items[walk->open.len - 1].mark;
	struct open_decision *found = NULL;

	for (size_t i = walk->open.len; i-- > 0 && walk->open.len - i <= LONGEST_PACK;) {
		struct open_decision *open = &walk->open.items[i];

		if (open->mark->file != last->file ||
		    memcmp(&open->mark->range, &last->range, sizeof last->range) != 0)
			break;
		if (id < open->mark->nconditions && !open->conditions[id])
			found = open;
	}
	return found;
}

static bool
add_condition(struct walk *walk, const struct mcdc_mark *condition)
{
	if (!walk->open.len)
		return cur_fail(walk->cursor, "an MC/DC condition is outside every decision");

	struct open_decision *found = find_decision(walk, condition->id);

	if (!found)
		return cur_fail(walk->cursor,
				"the conditions of the MC/DC decision on line %" PRIu32
				" do not fit together",
				walk->open.items[walk->open.len - 1].mark->range.line);
	found->conditions[condition->id] = condition;
	if (++found->nmet < found->mark->nconditions)
		return true;

	const struct open_decision open = *found;
	const struct mcdc_mark **conditions = open.conditions;
	struct cov_decision *decision = &walk->function->decisions[walk->function->ndecisions++];

	*decision = (struct cov_decision){
	    .range = open.mark->range,
	    .file = open.mark->file,
	    .nconditions = open.mark->nconditions,
	    .conditions = arena_array(walk->arena, open.mark->nconditions, sizeof(uint32_t))};
	sort_stable(conditions, decision->nconditions, sizeof(struct mcdc_mark *),
		    compare_conditions);
	for (uint32_t i = 0; i < decision->nconditions; i++)
		decision->conditions[i] = conditions[i]->index;
	walk->open.len--;
	memmove(found, found + 1,
		(size_t)(walk->open.items + walk->open.len - found) * sizeof *found);

	const struct decision_bits bits = {walk->bitmap, open.mark->index,
					   walk->builder->has_byte_indexes};

	return find_executed_vectors(decision, conditions, bits, walk->arena, walk->cursor);
}

/* The depth of the recursion is that of the expansions, which the decoder has limited. */
static bool
walk_file(struct walk *walk, uint32_t file) /* NOLINT(misc-no-recursion) */
{
	for (size_t i = walk->first_mark[file]; i < walk->first_mark[file + 1]; i++) {
		const struct mcdc_mark *mark = &walk->builder->marks.items[i];

		if (!(mark->kind == COV_DECISION    ? add_decision(walk, mark)
		      : mark->kind == COV_CONDITION ? add_condition(walk, mark)
						    : walk_file(walk, mark->index)))
			return false;
	}
	return true;
}

bool
mcdc_finish(const struct mcdc_builder *builder, struct span bitmap, struct cov_function *function,
	    struct arena *arena, const struct cursor *c)
{
	function->ndecisions = 0;
	function->decisions = NULL;
	if (!builder->ndecisions)
		return true;

	struct walk walk = {
	    builder, bitmap, function,
	    arena,   c,	     .first_mark = xcalloc((size_t)function->nfiles + 1, sizeof(size_t))};
	bool *is_expanded = xcalloc(function->nfiles, sizeof *is_expanded);

	function->decisions = arena_array(arena, builder->ndecisions, sizeof *function->decisions);
	for (size_t i = 0; i < builder->marks.len; i++) {
		const struct mcdc_mark *mark = &builder->marks.items[i];

		walk.first_mark[mark->file + 1]++;
		if (mark->kind == COV_EXPANSION)
			is_expanded[mark->index] = true;
	}
	for (uint32_t file = 0; file < function->nfiles; file++)
		walk.first_mark[file + 1] += walk.first_mark[file];
	for (uint32_t file = 0; file < function->nfiles && cur_ok(c); file++)
		if (!is_expanded[file])
			walk_file(&walk, file);
	sort_stable(function->decisions, function->ndecisions, sizeof *function->decisions,
		    compare_decisions);
	free(is_expanded);
	free(walk.first_mark);
	free(walk.open.items);
	return cur_ok(c);
}

void
mcdc_builder_free(struct mcdc_builder *builder)
{
	free(builder->marks.items);
}
