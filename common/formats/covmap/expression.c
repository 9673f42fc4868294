/* Reads and evaluates counter expressions; see expression.h. */
#include "formats/covmap/expression.h"

#include <inttypes.h>

#include "coverage/limits.h"

#define DEPTH_PENDING UINT32_MAX

static bool
check_term(const struct expressions *expressions, uint64_t term, const struct cursor *c)
{
	return !term_is_expression(term) || term >> TERM_TAG_BITS < expressions->list.len ||
	       cur_fail(c, "expected one of %zu expressions, found number %" PRIu64,
			expressions->list.len, term >> TERM_TAG_BITS);
}

bool
expressions_read(struct expressions *expressions, struct cursor *c, const uint64_t *counters,
		 size_t ncounters)
{
	const size_t count = cur_backed(c, cur_uleb(c), 2, "expressions");
	struct ulebs numbers = ulebs_of(c);
	bool may_loop = false;

	ARRAY_RESERVE(expressions->list, count);
	expressions->list.len = count;
	for (size_t i = 0; i < count; i++) {
		struct expression *expression = &expressions->list.items[i];

		expression->depth = 0;
		for (unsigned side = 0; side < 2; side++) {
			const uint64_t term = expression->operands[side] = ulebs_take(&numbers);

			if (!check_term(expressions, term, ulebs_done(numbers)))
				return false;
			may_loop |= term_is_expression(term) && term >> TERM_TAG_BITS <= i;
		}
	}
	expressions->counters = counters;
	expressions->ncounters = ncounters;
	expressions->lacks_counters = false;
	/* Damage is reported whether the function ran or not, so a doubtful list is evaluated. */
	expressions->is_all_zero = !counters && !may_loop && count <= LIMIT_EXPRESSION_DEPTH;
	return cur_ok(c);
}

/* The expression of the term, if it has one, must have been evaluated. */
static uint64_t
term_value(struct expressions *expressions, uint64_t term)
{
	const uint64_t index = term >> TERM_TAG_BITS;

	if (term_is_expression(term)) {
		const uint64_t *values = expressions->list.items[index].operands;

		return (term & TERM_TAG_MASK) == TERM_ADD ? values[0] + values[1]
							  : values[0] - values[1];
	}
	return expressions_counter(expressions, term);
}

/* Evaluates each expression once, and without recursion, since they can nest deeply. */
static bool
evaluate_from(struct expressions *expressions, size_t root, const struct cursor *c)
{
	struct expression *list = expressions->list.items;

	expressions->pending.len = 0;
	*ARRAY_PUSH(expressions->pending) = root;
	while (expressions->pending.len) {
		struct expression *expression =
		    &list[expressions->pending.items[expressions->pending.len - 1]];
		bool is_ready = true;
		uint32_t depth = 0;

		expression->depth = DEPTH_PENDING;
		for (unsigned side = 0; side < 2 && is_ready; side++) {
			if (!term_is_expression(expression->operands[side]))
				continue;

			const size_t index = (size_t)(expression->operands[side] >> TERM_TAG_BITS);

			if (list[index].depth == DEPTH_PENDING)
				return cur_fail(c, "expression %zu contains itself", index);
			depth = MAX(depth, list[index].depth);
			is_ready = list[index].depth != 0;
			if (!is_ready)
				*ARRAY_PUSH(expressions->pending) = index;
		}
		if (depth >= LIMIT_EXPRESSION_DEPTH ||
		    expressions->pending.len > LIMIT_EXPRESSION_DEPTH)
			return cur_fail(c, "expressions nest deeper than the limit of %" PRIu32,
					LIMIT_EXPRESSION_DEPTH);
		if (!is_ready)
			continue;
		for (unsigned side = 0; side < 2; side++)
			expression->operands[side] =
			    term_value(expressions, expression->operands[side]);
		expression->depth = depth + 1;
		expressions->pending.len--;
	}
	return true;
}

uint64_t
expressions_evaluate(struct expressions *expressions, uint64_t term, const struct cursor *c)
{
	const size_t index = (size_t)(term >> TERM_TAG_BITS);

	if (!check_term(expressions, term, c) || expressions->is_all_zero)
		return 0;
	if (expressions->list.items[index].depth == 0 && !evaluate_from(expressions, index, c))
		return 0;
	return term_value(expressions, term);
}

void
expressions_free(struct expressions *expressions)
{
	free(expressions->list.items);
	free(expressions->pending.items);
}
