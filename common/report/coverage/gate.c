#include "report/coverage/gate.h"

#include <inttypes.h>

#include "base/diag.h"
#include "report/coverage/outline.h"
#include "report/labels.h"

enum { MOST_NAMED = 5 }; /* the report names them all */

static bool
reaches(struct cov_tally tally, struct ratio percent)
{
	const struct ratio covered_percent = {100 * tally.covered, tally.total};

	return scale_down(percent.denominator, covered_percent) >= percent.numerator;
}

/*
 * may_be_none says that a patch gives good reason for there to be none of the things. advice is for
 * when there are none all the same.
 */
static void
judge_gate(struct buf *verdicts, const struct percentage *least, struct cov_tally tally,
	   const char *things, bool may_be_none, const char *advice)
{
	if (!least->text.len || (tally.total ? reaches(tally, least->value) : may_be_none))
		return;
	if (!tally.total) {
		buf_printf(verdicts, "there are no %s to judge, so their gate fails; %s\n", things,
			   advice);
		return;
	}
	buf_covered_share(verdicts, tally);
	buf_printf(verdicts,
		   " of %s are covered (%" PRIu64 " of %" PRIu64 "), which is under %.*s%%\n",
		   things, tally.covered, tally.total, SPAN_BRIEF(least->text));
}

static void
judge_unbuilt(struct buf *verdicts, const struct cov_selection *selection)
{
	const size_t count = selection->unbuilt.len;

	if (!count)
		return;
	buf_puts(verdicts, "the patch changes ");
	for (size_t i = 0; i < MIN(count, MOST_NAMED); i++) {
		buf_label_text(verdicts, *selection->unbuilt.items[i]);
		buf_puts(verdicts, ", ");
	}
	if (count > MOST_NAMED)
		buf_printf(verdicts, "and %zu more, ", count - MOST_NAMED);
	buf_printf(verdicts,
		   "which no build has; build %s with coverage, or leave %s out with prof-grep "
		   "--exclude-path; if the coverage has other paths, see prof-remap --prefix\n",
		   count > 1 ? "them" : "it", count > 1 ? "them" : "it");
}

void
gates_judge(const struct coverage_gates *gates, const struct coverage *coverage,
	    struct buf *verdicts)
{
	if (!gates_are_set(gates))
		return;

	const struct cov_selection *selection = &coverage->selection;
	struct outline outline = outline_of(coverage, false);
	const bool has_no_code =
	    selection->is_patch && !outline.rows.len && !selection->has_lost_code;
	const bool has_code = selection->is_patch && outline.rows.len;
	const char *usual = "check the inputs, and what was selected from them";

	judge_gate(verdicts, &gates->lines, outline.totals.lines, "lines", has_no_code || has_code,
		   usual);
	judge_gate(verdicts, &gates->branches, outline.totals.branches, "branches",
		   has_no_code || (has_code && selection->had_branches), usual);
	judge_gate(verdicts, &gates->functions, outline.totals.functions, "functions",
		   has_no_code || (has_code && selection->had_functions), usual);
	judge_gate(verdicts, &gates->conditions, outline.totals.conditions, "conditions",
		   has_no_code || (has_code && selection->had_conditions),
		   "compile with clang's -fcoverage-mcdc or GCC's -fcondition-coverage, and check "
		   "what was selected");
	judge_unbuilt(verdicts, selection);
	outline_free(&outline);
}

int
gates_finish(struct buf *verdicts, int status)
{
	const bool is_too_low = status == EXIT_SUCCESS && verdicts->len;

	for (struct span rest = buf_view(verdicts); is_too_low && rest.len;) {
		const struct span line = span_cut(&rest, '\n');

		complain("%.*s", (int)line.len, line.ptr);
	}
	buf_free(verdicts);
	return is_too_low ? EXIT_COVERAGE_TOO_LOW : status;
}
