/* Formats the figures of an overlap report, as text or as a table. */
#include "report.h"

#include "base/diag.h"
#include "stream/print.h"

void
report_program(struct report *report)
{
	report->function = NULL;
	if (!report->is_table)
		buf_printf(&report->text,
			   "Profile overlap information for base_profile: %s and test_profile: %s\n"
			   "Program level:\n",
			   report->labels[BASE], report->labels[TEST]);
}

static void
start_figure(struct report *report, const char *label, const char *measure)
{
	if (!report->is_table) {
		buf_printf(&report->text, "%s: ", label);
		return;
	}
	if (report->function)
		record_print_identity(&report->text, report->function);
	else
		buf_puts(&report->text, "-\tprogram\t.");
	buf_printf(&report->text, "\t%s.%s\t", report->topic, measure);
}

void
report_count(struct report *report, const char *label, const char *measure, uint64_t count)
{
	start_figure(report, label, measure);
	buf_decimal(&report->text, count);
	buf_putc(&report->text, '\n');
}

void
report_sum(struct report *report, const char *label, const char *measure, double sum)
{
	start_figure(report, label, measure);
	buf_printf(&report->text, "%.0f\n", sum);
}

void
report_share(struct report *report, const char *label, const char *measure, double share)
{
	start_figure(report, label, measure);
	buf_printf(&report->text, "%.3f%s\n", share * 100, report->is_table ? "" : "%");
}

void
report_no_counts(struct report *report, enum side side, const char *kind)
{
	if (report->is_table)
		warn("%s: the sum of %s counts is 0", report->labels[side], kind);
	else
		buf_printf(&report->text, "Sum of %s counts for profile %s is 0.\n", kind,
			   report->labels[side]);
}
