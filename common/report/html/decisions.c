/* What a page says about MC/DC: which conditions of a decision were shown to affect its result. */
#include <inttypes.h>

#include "coverage/decision-field.h"
#include "coverage/symbol.h"
#include "report/html/file-view.h"
#include "stream/name.h"

enum { SHOWN_VECTORS = 32 };

struct cov_tally
html_conditions_in_macros(const struct file_view *view)
{
	const struct cov_conditions *judged = &view->unpacked->conditions;
	struct cov_tally tally = {0};

	for (size_t i = 0; i < judged->groups.len; i++)
		if (judged->groups.items[i].is_in_macro)
			cov_tally_add(&tally, judged->groups.items[i].tally);
	return tally;
}

static void
put_summary(struct buf *out, const char *where, struct cov_tally tally, const char *things)
{
	buf_printf(out,
		   "<details class=\"decision\"><summary>MC/DC%s: %" PRIu64 " of %" PRIu64
		   " %s covered</summary><table>",
		   where, tally.covered, tally.total, things);
}

static void
put_condition(const struct file_view *view, const struct cov_condition_group *decision,
	      uint32_t index)
{
	const struct cov_condition *condition = &decision->conditions[index];
	const struct cov_range *range = &condition->range;
	struct buf *out = view->out;
	/* The conditions of another file's macro all have the text of its use. */
	const bool is_shared = (index && cov_start(&condition[-1].range) == cov_start(range)) ||
			       (index + 1 < decision->nconditions &&
				cov_start(&condition[1].range) == cov_start(range));

	buf_puts(out, "<tr><th>");
	if (is_shared)
		buf_printf(out, "condition %" PRIu32 " ", index + 1);
	if (!html_put_range_text(view, range) && !is_shared)
		buf_printf(out, "condition %" PRIu32, index + 1);
	buf_puts(out, "</th>");
	for (uint32_t i = 0; i < MIN(decision->nvectors, SHOWN_VECTORS); i++)
		buf_printf(out, "<td>%c</td>", decision->vectors[i].values[index]);
	if (!condition->has_side[0])
		buf_puts(out, "<td>constant</td></tr>");
	else if (condition->counts[0])
		buf_printf(out, "<td>covered by %" PRIu32 " and %" PRIu32 "</td></tr>",
			   condition->pair[0] + 1, condition->pair[1] + 1);
	else
		buf_puts(out, "<td><strong>not covered</strong></td></tr>");
}

/* The table has a row for each condition, and a column for each way that the decision went. */
static void
put_vectors(const struct file_view *view, const struct cov_condition_group *decision)
{
	const uint32_t vectors = MIN(decision->nvectors, SHOWN_VECTORS);
	struct buf *out = view->out;

	put_summary(out, decision->is_in_macro ? " in a macro" : "", decision->tally, "conditions");
	buf_puts(out, "<tr><th>Test vector</th>");
	for (uint32_t i = 0; i < vectors; i++)
		buf_printf(out, "<td>%" PRIu32 "</td>", i + 1);
	buf_puts(out, "<td>");
	if (vectors < decision->nvectors)
		buf_printf(out, "and %" PRIu32 " more", decision->nvectors - vectors);
	buf_puts(out, "</td></tr>");
	for (uint32_t i = 0; i < decision->nconditions; i++)
		put_condition(view, decision, i);
	buf_puts(out, "<tr><th>Result</th>");
	for (uint32_t i = 0; i < vectors; i++)
		buf_puts(out, decision->vectors[i].result ? "<td>T</td>" : "<td>F</td>");
	buf_puts(out, "<td></td></tr></table></details>");
}

static void
put_function_name(struct file_view *view, uint32_t number)
{
	const cov_entry_list *entries = &view->unpacked->lines.entries;
	const bool is_first = !view->functions_by_number.len;

	for (size_t i = 0; is_first && i < entries->len; i++)
		map_set_id(&view->functions_by_number, cov_function_number(entries->items[i].name),
			   &entries->items[i]);

	const struct cov_entry *entry = map_get_id(&view->functions_by_number, number);

	if (!entry)
		return;
	buf_puts(view->out, "in <code>");
	buf_markup_name(view->out, function_name_of(&view->page->site->names,
						    symbol_without_file(entry->name)));
	buf_puts(view->out, "</code>");
}

/* GCC does not say where a condition is, so it goes by its position in its decision. */
static void
put_verdict(struct file_view *view, const struct cov_condition_group *group, uint32_t index)
{
	const struct cov_condition *condition = &group->conditions[index];
	const uint32_t size = MAX(group->size, 1);
	struct buf *out = view->out;
	struct buf scratch = {0};

	buf_puts(out, "<tr><th>");
	if (condition->text.len)
		buf_markup_name(out, name_raw(&scratch, condition->text));
	else
		buf_printf(out, "%" PRIu32 " of %" PRIu32, index % size + 1, size);
	buf_puts(out, "</th>");
	for (unsigned side = 0; side < 2; side++)
		buf_puts(out, !condition->has_side[side] ? "<td>unreachable</td>"
			      : condition->counts[side]	 ? "<td>covered</td>"
							 : "<td><strong>not covered</strong></td>");
	buf_puts(out, "<td>");
	if (group->conditions->function != group->conditions[group->nconditions - 1].function &&
	    (!index || condition[-1].function != condition->function))
		put_function_name(view, condition->function);
	buf_puts(out, "</td></tr>");
	buf_free(&scratch);
}

void
html_put_decisions(struct file_view *view, struct cov_line_groups groups)
{
	const struct cov_condition_group *end = groups.items + groups.len;

	if (groups.items->has_vectors) {
		for (const struct cov_condition_group *group = groups.items; group < end; group++)
			put_vectors(view, group);
		return;
	}
	put_summary(view->out, "", groups.tally, "outcomes");
	buf_puts(view->out, "<tr><th>Condition</th><td>True</td><td>False</td><td></td></tr>");
	for (const struct cov_condition_group *group = groups.items; group < end; group++)
		for (uint32_t i = 0; i < group->nconditions; i++)
			put_verdict(view, group, i);
	buf_puts(view->out, "</table></details>");
}
