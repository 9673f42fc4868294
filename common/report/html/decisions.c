/* What a page says about MC/DC: which conditions of a decision were shown to affect its result. */
#include <inttypes.h>

#include "coverage/expansions.h"
#include "coverage/summary.h"
#include "report/html/file-view.h"

enum { SHOWN_VECTORS = 32 };

/* Instantiations of one decision compare as equal. */
static int
compare_places(const void *a, const void *b)
{
	const struct decision_view *left = a, *right = b;

	if (cov_start(left->place) != cov_start(right->place))
		return COMPARE(cov_start(left->place), cov_start(right->place));
	if (cov_end(left->place) != cov_end(right->place))
		return COMPARE(cov_end(right->place), cov_end(left->place));
	return COMPARE(left->rank, right->rank);
}

/* By place, and then with the best covered first. */
static int
compare_decisions(const void *a, const void *b)
{
	const struct decision_view *left = a, *right = b;
	const int order = compare_places(a, b);

	return order ? order : COMPARE(right->conditions.covered, left->conditions.covered);
}

static void
add_decisions(struct file_view *view, const struct cov_function *function)
{
	const struct cov_exclusions *excluded = &view->file->selected->excluded;
	struct cov_file_link *links = xmalloc_array(function->nfiles, sizeof *links);
	const size_t first = view->decisions.len;
	struct error never_set = {0}; /* the function's reader has checked the links */

	cov_link_expansions(function, links, &never_set);
	for (uint32_t i = 0; i < function->ndecisions; i++) {
		const struct cov_decision *decision = &function->decisions[i];
		const struct cov_range *place = &decision->range;
		uint32_t file = decision->file;

		for (; links[file].parent != COV_NO_FILE; file = links[file].parent)
			place = &function->regions[links[file].expansion].range;
		if (function->files[file] == view->file->functions->source &&
		    !cov_excludes_branches(excluded, place->line))
			*ARRAY_PUSH(view->decisions) = (struct decision_view){
			    function, decision, place, 0, cov_decision_tally(function, decision)};
	}
	free(links);
	if (view->decisions.len == first)
		return;

	struct decision_view *added = view->decisions.items + first;
	const size_t count = view->decisions.len - first;

	sort_stable(added, count, sizeof *added, compare_places);
	for (size_t i = 1; i < count; i++)
		if (added[i].place == added[i - 1].place)
			added[i].rank = added[i - 1].rank + 1;
}

struct cov_tally
html_find_decisions(struct file_view *view)
{
	const struct cov_file *file = view->file->functions;
	struct cov_tally conditions = {0};
	size_t kept = 0;

	for (size_t i = 0; file && i < file->nfunctions; i++)
		if (file->functions[i]->ndecisions)
			add_decisions(view, file->functions[i]);
	sort_stable(view->decisions.items, view->decisions.len, sizeof *view->decisions.items,
		    compare_decisions);
	for (size_t i = 0; i < view->decisions.len; i++) {
		const struct decision_view next = view->decisions.items[i];

		if (kept && compare_places(&view->decisions.items[kept - 1], &next) == 0)
			continue;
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
	if (function->files[branch->file] != view->file->functions->source ||
	    !html_put_range_text(view, &branch->range))
		buf_printf(out, "condition %" PRIu32, index + 1);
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
