/* What a page says about MC/DC: which conditions of a decision were shown to affect its result. */
#include <inttypes.h>

#include "coverage/summary.h"
#include "report/html/file-view.h"

enum { SHOWN_VECTORS = 32 };

/* By position, and then with the best covered first. */
static int
compare_decisions(const void *a, const void *b)
{
	const struct decision_view *left = a, *right = b;
	const struct cov_range *first = &left->decision->range, *second = &right->decision->range;

	if (cov_start(first) != cov_start(second))
		return COMPARE(cov_start(first), cov_start(second));
	if (cov_end(first) != cov_end(second))
		return COMPARE(cov_end(second), cov_end(first));
	return COMPARE(right->conditions.covered, left->conditions.covered);
}

static void
add_decisions(struct file_view *view, const struct cov_function *function)
{
	for (uint32_t i = 0; i < function->ndecisions; i++) {
		const struct cov_decision *decision = &function->decisions[i];
		const struct cov_exclusions *excluded = &view->file->excluded;

		if (function->files[decision->file] == view->file->functions->source &&
		    !cov_ranges_has(&excluded->lines, decision->range.line) &&
		    !cov_ranges_has(&excluded->branches, decision->range.line))
			*ARRAY_PUSH(view->decisions) = (struct decision_view){
			    function, decision, cov_decision_tally(function, decision)};
	}
}

struct cov_tally
html_find_decisions(struct file_view *view)
{
	const struct cov_file *file = view->file->functions;
	struct cov_tally conditions = {0};
	const struct cov_range *latest = NULL;
	size_t kept = 0;

	for (size_t i = 0; file && i < file->nfunctions; i++)
		add_decisions(view, file->functions[i]);
	sort_stable(view->decisions.items, view->decisions.len, sizeof *view->decisions.items,
		    compare_decisions);
	for (size_t i = 0; i < view->decisions.len; i++) {
		const struct decision_view next = view->decisions.items[i];
		const struct cov_range *range = &next.decision->range;

		if (latest && cov_start(latest) == cov_start(range) &&
		    cov_end(latest) == cov_end(range))
			continue;
		latest = range;
		view->decisions.items[kept++] = next;
		cov_tally_add(&conditions, next.conditions);
	}
	view->decisions.len = kept;
	return conditions;
}

static void
put_condition(const struct file_view *view, const struct decision_view *shown, uint32_t index)
{
	const struct cov_function *function = shown->function;
	const struct cov_decision *decision = shown->decision;
	const struct cov_branch *branch = &function->branches[decision->conditions[index]];
	struct buf *out = view->out;
	uint32_t pair[2];

	buf_puts(out, "<tr><th>");
	if (function->files[branch->file] == view->file->functions->source)
		html_put_range_text(view, &branch->range);
	else
		buf_printf(out, "condition %" PRIu32 ", in a macro", index + 1);
	buf_puts(out, "</th>");
	for (uint32_t i = 0; i < MIN(decision->nvectors, SHOWN_VECTORS); i++)
		buf_printf(out, "<td>%c</td>", decision->vectors[i].values[index]);
	if (cov_condition_is_folded(function, decision, index))
		buf_puts(out, "<td>constant</td></tr>");
	else if (cov_decision_find_pair(decision, index, pair))
		buf_printf(out, "<td>covered by %" PRIu32 " and %" PRIu32 "</td></tr>",
			   MIN(pair[0], pair[1]) + 1, MAX(pair[0], pair[1]) + 1);
	else
		buf_puts(out, "<td><strong>not covered</strong></td></tr>");
}

/* The table has a row for each condition, and a column for each way that the decision went. */
void
html_put_decision(const struct file_view *view, const struct decision_view *shown)
{
	const struct cov_decision *decision = shown->decision;
	const uint32_t vectors = MIN(decision->nvectors, SHOWN_VECTORS);
	struct buf *out = view->out;

	buf_printf(out,
		   "<details class=\"decision\"><summary>MC/DC: %" PRIu64 " of %" PRIu64
		   " conditions covered</summary><table><tr><th>Test vector</th>",
		   shown->conditions.covered, shown->conditions.total);
	for (uint32_t i = 0; i < vectors; i++)
		buf_printf(out, "<td>%" PRIu32 "</td>", i + 1);
	buf_puts(out, "<td>");
	if (vectors < decision->nvectors)
		buf_printf(out, "and %" PRIu32 " more", decision->nvectors - vectors);
	buf_puts(out, "</td></tr>");
	for (uint32_t i = 0; i < decision->nconditions; i++)
		put_condition(view, shown, i);
	buf_puts(out, "<tr><th>Result</th>");
	for (uint32_t i = 0; i < vectors; i++)
		buf_puts(out, decision->vectors[i].result ? "<td>T</td>" : "<td>F</td>");
	buf_puts(out, "<td></td></tr></table></details>");
}
