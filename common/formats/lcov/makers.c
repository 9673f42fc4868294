#include "formats/lcov/makers.h"

#include <inttypes.h>

#include "coverage/numberings.h"

/* In the order of their columns, which start at COV_CLANG_ARCS. */
static const char *const makers[] = {"clang", "gcc", "gcc-conditions"};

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
