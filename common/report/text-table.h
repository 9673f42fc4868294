/*
 * A table of text. On a terminal it is aligned, coloured and cut to fit; elsewhere its cells have
 * tabs between them, and its heading starts with "#". The last column is a name.
 */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include "base/alloc.h"
#include "io/output.h"

struct text_table {
	struct output *out;
	size_t room;	  /* how many more rows may be added */
	size_t width;	  /* of the terminal, or 0 if the output is not one */
	struct buf cells; /* all rows so far for a terminal; otherwise the current row */
	ARRAY(enum colour) colours;
};

/*
 * Starts a table. heading has at most 8 cells, separated by tabs. limit is the most rows to show.
 * If it is 0, a terminal gets one screenful and any other output gets all.
 */
void text_table_start(struct text_table *table, struct output *out, const char *heading,
		      uint64_t limit);

void text_table_word(struct text_table *table, const char *word);
void text_table_count(struct text_table *table, uint64_t count);

/* Adds a cell with part as a percentage of whole, to two decimal places. */
void text_table_share(struct text_table *table, const char *sign, uint64_t part, uint64_t whole);

void text_table_end_row(struct text_table *table, struct span label, enum colour colour);

/* Writes the rows that were held for alignment, and frees the table. */
void text_table_finish(struct text_table *table);

/* Appends part as a percentage of whole, to two decimal places and without a percent sign. */
void buf_percent(struct buf *out, uint64_t part, uint64_t whole);

#endif
