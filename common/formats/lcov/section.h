/*
 * One section of a tracefile, from its SF line to its end_of_record. The facts about a line of
 * source are scattered over the section, so they are collected before any record is emitted.
 */
#ifndef FORMATS_LCOV_SECTION_H
#define FORMATS_LCOV_SECTION_H

#include "coverage/line-record.h"
#include "stream/writer.h"

/* The index of an outcome whose BRDA line has a description in place of a number. */
#define LCOV_DESCRIBED UINT32_MAX

/*
 * What the reader has met since the last section. llvm-cov writes no TN, puts FNF before the lines
 * and puts the branches after them. So does prof-fmt, unless it writes the numbers of another tool.
 */
struct lcov_seen {
	bool test_name, early_function_total, line_after_branch;
	bool described_branch;
	struct span makers; /* see formats/lcov/makers.h */
};

/* Starts zeroed, and its memory serves for one section after another. */
struct lcov_section {
	struct span path;	/* as the stream spells it; empty between sections */
	struct cov_lines lines; /* the reader pushes lines, outcomes and conditions here itself */
	struct lcov_seen seen;
	struct arena arena; /* is emptied at the end of the section */

	struct map functions_by_name;
	ARRAY(struct function_name *) functions;
	struct line_record_maker maker;
};

/*
 * FN lines say where functions start, and FNDA lines how often they ran. They are paired by name.
 * If several functions share a name, as two constructors in JavaScript do, they pair in order.
 */
void lcov_section_add_start(struct lcov_section *section, struct span name, uint32_t line,
			    uint32_t last_line);
void lcov_section_add_calls(struct lcov_section *section, struct span name, uint64_t count);

void lcov_section_emit(struct lcov_section *section, struct sink sink);
void lcov_section_clear(struct lcov_section *section);
void lcov_section_free(struct lcov_section *section);

#endif
