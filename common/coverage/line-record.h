/*
 * Line records, which prof-stream(5) defines:
 *
 *	FILE line NUMBER COUNT COLUMN.OUTCOME:COUNT,... fn:... extent:... extents:... throw:...
 *by:...
 */
#ifndef COVERAGE_LINE_RECORD_H
#define COVERAGE_LINE_RECORD_H

#include "coverage/lines.h"
#include "stream/record.h"

/* A flag of the format record in older streams: some columns are the blocks of a tracefile. */
#define FLAG_BLOCK_NUMBERS "blocks"

/* The working memory for making line records. Starts zeroed. */
struct line_record_maker {
	struct record record;
	char number[DECIMAL_MAX];
	ARRAY(struct sample) outcomes;
	ARRAY(struct field) fields;
	struct arena arena;
};

/* The path is as the stream spells it. The record is valid until the next call. */
struct record *line_record_make(struct line_record_maker *maker, struct span path,
				const struct cov_line *line);

void line_record_maker_free(struct line_record_maker *maker);

/* The key of a line record, which the stream's parser has checked. */
uint32_t line_record_number(const struct record *record);

#endif
