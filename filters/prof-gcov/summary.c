/* The percentages that gcov prints for each function and source. */
#include <inttypes.h>

#include "report.h"

/* gcov computes in single precision, and llvm-cov in double, which can show in the last digit. */
static void
put_share(struct buf *out, struct style style, const char *what, uint64_t part, uint64_t whole)
{
	double percent = style.is_llvm ? 100.0 * (double)part / (double)whole
				       : (double)(100.0F * (float)part / (float)whole);

	if (style.rounds_away_from_ends && part > whole) {
		buf_printf(out, "%s:NAN %% of %" PRIu64 "\n", what, whole);
		return;
	}
	if (style.rounds_away_from_ends) {
		const uint64_t rounded = (uint64_t)((float)part / (float)whole * 10000 + 0.5F);

		percent = (double)MIN(MAX(rounded, part != 0), part == whole ? 10000 : 9999) / 100;
	}
	buf_printf(out, "%s:%.2f%% of %" PRIu64 "\n", what, percent, whole);
}

void
summary_put_lines(struct buf *out, struct style style, const struct totals *totals)
{
	if (totals->lines)
		put_share(out, style, "Lines executed", totals->lines_run, totals->lines);
	else
		buf_puts(out, "No executable lines\n");
}

static void
put_branches(struct buf *out, struct style style, const struct totals *totals)
{
	if (totals->branches) {
		put_share(out, style, "Branches executed", totals->branches_run, totals->branches);
		put_share(out, style, "Taken at least once", totals->branches_taken,
			  totals->branches);
	} else {
		buf_puts(out, "No branches\n");
	}
	if (totals->calls)
		put_share(out, style, "Calls executed", totals->calls_run, totals->calls);
	else
		buf_puts(out, "No calls\n");
}

static void
put_summary(struct buf *out, const struct report *report, const char *kind, struct span name,
	    const struct totals *totals)
{
	buf_puts(out, kind);
	buf_puts(out, " '");
	buf_put(out, name);
	buf_puts(out, "'\n");
	summary_put_lines(out, report->style, totals);
}

static void
put_conditions(struct buf *out, const struct report *report, const struct totals *totals)
{
	if (report->request->conditions && totals->outcomes)
		put_share(out, report->style, "Condition outcomes covered",
			  totals->outcomes_covered, totals->outcomes);
	else if (report->request->conditions)
		buf_puts(out, "No conditions\n");
}

static void
put_function(struct buf *out, const struct report *report, const struct function *function)
{
	const struct style style = report->style;

	put_summary(out, report, "Function", function_name(function, report->request),
		    &function->totals);
	if (style.function_has_branches ||
	    (style.function_says_no_branches && report->request->branches))
		put_branches(out, style, &function->totals);
	if (style.function_has_branches)
		put_conditions(out, report, &function->totals);
	buf_putc(out, '\n');
}

void
summary_put_functions(struct buf *out, const struct report *report)
{
	if (!report->request->function_summaries ||
	    (report->style.is_llvm && report->request->to_stdout))
		return;
	for (size_t i = 0; i < report->objects.len; i++)
		for (size_t j = 0; j < report->objects.items[i]->nfunctions; j++)
			put_function(out, report, &report->objects.items[i]->functions[j]);
}

void
summary_put_source(struct buf *out, const struct report *report, const struct gcov_source *source)
{
	put_summary(out, report, "File", source->shown, &source->totals);
	if (report->request->branches)
		put_branches(out, report->style, &source->totals);
	put_conditions(out, report, &source->totals);
}
