/* prof-fmt --fail-under: fails a build whose coverage is too low. */
#ifndef REPORT_COVERAGE_GATE_H
#define REPORT_COVERAGE_GATE_H

#include "coverage/coverage.h"
#include "formats/shared/coverage-options.h"

/* Differs from the statuses of an error and of misuse, so that a script can tell them apart. */
enum { EXIT_COVERAGE_TOO_LOW = 3 };

static inline bool
gates_are_set(const struct coverage_gates *gates)
{
	return gates->lines.text.len || gates->branches.text.len || gates->functions.text.len ||
	       gates->conditions.text.len;
}

/* Compares exactly, with no rounding, and appends a line for each reason to fail. */
void gates_judge(const struct coverage_gates *gates, const struct coverage *coverage,
		 struct buf *verdicts);

/* Once the report is out: prints and frees the verdicts, and returns the program's exit status. */
int gates_finish(struct buf *verdicts, int status);

#endif
