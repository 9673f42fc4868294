/*
 * Where the time goes: what the reports of line+heat records share. There a line's count is its
 * samples, and a function's count is the samples of its own code.
 */
#ifndef REPORT_COVERAGE_HEAT_H
#define REPORT_COVERAGE_HEAT_H

#include "formats/shared/format.h"
#include "report/coverage/outline.h"

/* A line or a function that has samples. */
struct hot_spot {
	uint64_t samples;
	const struct outline_row *row; /* of its file */
	uint32_t line;
	struct span symbol; /* empty for a line */
};

/* The hottest come first, and equals are in the order of the outline. The caller frees items. */
typedef ARRAY(struct hot_spot) hot_spots;

/* These rank what is in some rows of an outline that keeps its lines. */
hot_spots hottest_lines(const struct outline_row *rows, size_t count);
hot_spots hottest_functions(const struct outline_row *rows, size_t count);

/* The first of the lines with the most samples. There must be a line. */
const struct cov_line *hottest_line_of(const struct cov_lines *lines);

/* Appends a share such as "12.50%". One that would round to nothing is "<0.01%". */
void buf_heat_share(struct buf *out, uint64_t samples, uint64_t total);

/* A line is red above a tenth of all samples, and yellow above a hundredth. */
enum colour heat_colour(uint64_t samples, uint64_t total);

/* For the reports that draw heat too: fails if it is heat, and a gate was asked for. */
bool refuse_gates_on_heat(const struct coverage *coverage, const struct write_options *options,
			  struct error *error);

/* heat-text.c: -t source. */
void heat_put_source(const struct coverage *coverage, struct output *out);

#endif
