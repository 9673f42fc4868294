/*
 * Line records, which prof-stream(5) defines:
 *
 *	FILE line NUMBER COUNT COLUMN.OUTCOME:COUNT,... FIELD...
 */
#ifndef COVERAGE_LINE_RECORD_H
#define COVERAGE_LINE_RECORD_H

#include "coverage/lines.h"
#include "stream/record.h"

/*
 * Whether it is the format record of an older stream, in which columns may be a tracefile's blocks.
 */
static inline bool
says_plain_blocks(const struct record *record)
{
	return record->type.kind == KIND_FORMAT && record_has_flag(record, "blocks");
}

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

/* The same for the next line of a pass, with its conditions. Returns NULL after the last. */
struct record *line_record_next(struct line_record_maker *maker, struct span path,
				struct cov_line_pass *pass);

void line_record_maker_free(struct line_record_maker *maker);

/* The key of a line record, which the stream's parser has checked. */
uint32_t line_record_number(const struct record *record);

static inline bool
tag_is_of_conditions(enum tag tag)
{
	return tag == TAG_CONDITION || tag == TAG_TERM || tag == TAG_DECISION || tag == TAG_VECTOR;
}

bool line_record_has_conditions(const struct record *record);

/* Drops all outcomes, and the conditions with them, as lcov does on a line without branches. */
void line_record_drop_branches(struct record *record);

/* Drops the outcomes that only an exception takes. */
void line_record_drop_throws(struct record *record);

#endif
