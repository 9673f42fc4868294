#include "report/coverage/gate.h"

#include <inttypes.h>

#include "base/diag.h"
#include "report/coverage/outline.h"

struct cov_totals
totals_of(const struct coverage *coverage)
{
	const struct outline outline = outline_of(coverage);

	free(outline.rows.items);
	return outline.totals;
}

static bool
reaches(struct cov_tally tally, struct ratio percent)
{
	const struct ratio covered_percent = {100 * tally.covered, tally.total};

	return scale_down(percent.denominator, covered_percent) >= percent.numerator;
}

/* A patch that changes no code has nothing to cover, and must not fail for that. */
static bool
gate_passes(const struct percentage *least, struct cov_tally tally, const char *things)
{
	if (!least->text.len)
		return true;
	if (!tally.total)
		warn("there are no %s to cover, so their gate passes", things);
	if (!tally.total || reaches(tally, least->value))
		return true;

	struct buf share = {0};

	buf_covered_share(&share, tally);
	complain("%s of %s are covered (%" PRIu64 " of %" PRIu64 "), which is under %.*s%%",
		 buf_string(&share), things, tally.covered, tally.total, SPAN_BRIEF(least->text));
	buf_free(&share);
	return false;
}

bool
gates_pass(const struct coverage_gates *gates, const struct cov_totals *totals)
{
	const bool lines = gate_passes(&gates->lines, totals->lines, "lines");
	const bool branches = gate_passes(&gates->branches, totals->branches, "branches");
	const bool functions = gate_passes(&gates->functions, totals->functions, "functions");

	return lines && branches && functions;
}
