#include "formats/lcov/makers.h"

#include <inttypes.h>

#include "coverage/numberings.h"

/* In the order of their columns, which start at COV_CLANG_ARCS. */
static const char *const makers[] = {"clang", "gcc", "gcc-conditions"};

#define THROWS ",throws="

void
lcov_put_makers(struct buf *out, const struct cov_lines *lines)
{
	uint32_t current = COV_UNKNOWN_ARCS;

	for (size_t i = 0; i < lines->outcomes.len; i++) {
		const struct cov_outcome *outcome = &lines->outcomes.items[i];
		const uint32_t column =
		    cov_column_names_compiler(outcome->column) ? outcome->column : COV_UNKNOWN_ARCS;

		if (column != current)
			buf_printf(out, ",%" PRIu32 "=%s", outcome->line,
				   column ? makers[column - COV_CLANG_ARCS] : "other");
		current = column;
	}
}

static uint32_t
column_of_maker(struct span name)
{
	for (uint32_t i = 0; i < COUNT_OF(makers); i++)
		if (span_is(name, makers[i]))
			return COV_CLANG_ARCS + i;
	return COV_UNKNOWN_ARCS;
}

void
lcov_apply_makers(struct cov_lines *lines, struct span text)
{
	uint32_t column = COV_UNKNOWN_ARCS;

	for (size_t i = 0; i < lines->outcomes.len; i++) {
		struct cov_outcome *outcome = &lines->outcomes.items[i];

		while (text.len) {
			struct span rest = text, item = span_cut(&rest, ',');
			uint64_t line;
			const bool has_line = parse_decimal(span_cut(&item, '='), &line);

			if (has_line && line > outcome->line)
				break;
			column = has_line ? column_of_maker(item) : COV_UNKNOWN_ARCS;
			text = rest;
		}
		if (outcome->column == COV_UNKNOWN_ARCS)
			outcome->column = column;
	}
}

void
lcov_put_throws(struct buf *out, const struct cov_lines *lines)
{
	const char *separator = THROWS;

	for (size_t i = 0; i < lines->outcomes.len; i++) {
		const struct cov_outcome *outcome = &lines->outcomes.items[i];

		if (!outcome->is_throw)
			continue;
		buf_puts(out, separator);
		buf_decimal(out, outcome->line);
		buf_putc(out, '.');
		buf_decimal(out, cov_block_of_column(outcome->column));
		buf_putc(out, '.');
		buf_decimal(out, outcome->index);
		separator = "+";
	}
}

/* Compares an outcome with a line, a block and a branch. */
static int
compare_with_numbers(const struct cov_outcome *outcome, const uint64_t numbers[3])
{
	if (outcome->line != numbers[0])
		return COMPARE(outcome->line, numbers[0]);
	return outcome->column != numbers[1] ? COMPARE(outcome->column, numbers[1])
					     : COMPARE(outcome->index, numbers[2]);
}

struct span
lcov_apply_throws(struct cov_lines *lines, struct span text)
{
	const size_t start = span_find(text, SPAN(THROWS));
	struct cov_outcome *outcomes = lines->outcomes.items;
	size_t at = 0;

	if (start == SPAN_ABSENT)
		return text;
	for (struct span list = span_after(text, start + strlen(THROWS)); list.len;) {
		struct span item = span_cut(&list, '+');
		uint64_t numbers[3];

		if (!parse_decimal(span_cut(&item, '.'), &numbers[0]) ||
		    !parse_decimal(span_cut(&item, '.'), &numbers[1]) ||
		    !parse_decimal(item, &numbers[2]))
			continue;
		while (at < lines->outcomes.len && compare_with_numbers(&outcomes[at], numbers) < 0)
			at++;
		if (at < lines->outcomes.len && compare_with_numbers(&outcomes[at], numbers) == 0)
			outcomes[at].is_throw = true;
	}
	return (struct span){text.ptr, start};
}
