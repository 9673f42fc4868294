/*
 * A table of text. On a terminal it is aligned, coloured and cut to fit; elsewhere its cells have
 * tabs between them, and its heading starts with "#". The last column is a name.
 */
#ifndef REPORT_LISTING_H
#define REPORT_LISTING_H

#include "base/alloc.h"
#include "io/output.h"

/* Valued as a terminal numbers them. */
enum colour {
	COLOUR_NONE,
	COLOUR_BOLD,
	COLOUR_RED = 31,
	COLOUR_GREEN,
	COLOUR_YELLOW,
	COLOUR_CYAN = 36
};

struct listing {
	struct output *out;
	size_t room;	  /* for further rows: once it is 0, add no more */
	size_t width;	  /* of the terminal, or 0 if out is none */
	struct buf cells; /* for a terminal, all rows so far; else the present one */
	ARRAY(enum colour) colours;
};

/* heading has tabs between at most 8 cells. With no limit, 0, a terminal gets one screenful. */
void listing_start(struct listing *listing, struct output *out, const char *heading,
		   uint64_t limit);

void listing_word(struct listing *listing, const char *word);
void listing_count(struct listing *listing, uint64_t count);

/* part as a percentage of whole, to two places. */
void listing_share(struct listing *listing, const char *sign, uint64_t part, uint64_t whole);

void listing_end_row(struct listing *listing, struct span label, enum colour colour);

/* Writes what is held back, and frees it. */
void listing_finish(struct listing *listing);

/* The text of listing_share, without a sign. */
void buf_percent(struct buf *out, uint64_t part, uint64_t whole);

#endif
