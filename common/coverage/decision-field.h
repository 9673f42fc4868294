/*
 * How a line record spells one of clang's MC/DC decisions, and its test vectors:
 *
 *	decision:FUNCTION.NUMBER:[x]START;RANGE[=],...  vector:FUNCTION.NUMBER:VALUES=RESULT
 *
 * prof-stream(5) has the details.
 */
#ifndef COVERAGE_DECISION_FIELD_H
#define COVERAGE_DECISION_FIELD_H

#include "base/error.h"
#include "coverage/lines.h"
#include "stream/record.h"

/* The number that stands for a function's name in the fields of conditions. It is never 0. */
uint32_t cov_function_number(struct span name);

/* Pushes the fields of the decisions in a file's functions. A macro's go where it is used. */
void cov_lines_add_decisions(struct cov_lines *lines, const struct cov_file *file);

struct decision_text {
	bool is_in_macro;
	uint64_t function_start; /* a cov_position, which the instantiations of a template share */
	struct span conditions;	 /* for decision_text_next */
};

/* Both return false if the text is not well formed, and the second also after the last one. */
bool decision_text_read(struct decision_text *decision, struct span text);
bool decision_text_next(struct decision_text *decision, struct cov_range *range, bool *is_constant);

/* Fails if a decision field or a vector field of a line record is not well formed. */
bool decision_fields_check(const struct record *record, struct error *error);

#endif
