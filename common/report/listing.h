/*
 * A table of text. On a terminal it is aligned, coloured and cut to fit; elsewhere its cells have
 * tabs between them, and its heading starts with "#". The last column is a name.
 */
#ifndef REPORT_LISTING_H
#define REPORT_LISTING_H

#include "base/alloc.h"
#include "io/output.h"

struct listing {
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
void listing_start(struct listing *listing, struct output *out, const char *heading,
		   uint64_t limit);

void listing_word(struct listing *listing, const char *word);
void listing_count(struct listing *listing, uint64_t count);

/* Adds a cell with part as a percentage of whole, to two decimal places. */
void listing_share(struct listing *listing, const char *sign, uint64_t part, uint64_t whole);

void listing_end_row(struct listing *listing, struct span label, enum colour colour);

/* Writes the rows that were held for alignment, and frees the listing. */
void listing_finish(struct listing *listing);

/* Appends part as a percentage of whole, to two decimal places and without a percent sign. */
void buf_percent(struct buf *out, uint64_t part, uint64_t whole);

#endif
