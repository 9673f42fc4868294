/* Adding one record to another, by the rules in the stream's schema. */
#ifndef PROFILE_SUM_H
#define PROFILE_SUM_H

#include "base/diag.h"
#include "stream/record.h"

/* The warnings of counts that saturated. */
#define OVERFLOW_WARNINGS                                                                    \
	{                                                                                    \
		.what = "overflows",                                                         \
		.advice = "counts that overflow stay at their maximum; use smaller weights", \
		.problem = PROBLEM_OVERFLOW                                                  \
	}

/* The words for a record's overflow. LLVM gives them a capital for samples. */
static inline const char *
overflow_words(const struct record *record)
{
	return diag_phrase(record_has_samples(record) ? PROBLEM_SAMPLE_OVERFLOW : PROBLEM_OVERFLOW,
			   "counter overflow");
}

/*
 * A record that owns its parts, in an arena, and has room to grow. After total_add, its last
 * samples and fields may be out of order (see backlog.h) until total_settle.
 */
struct total {
	struct record record;
	uint32_t sample_room, field_room;
	uint32_t sample_backlog, field_backlog;
	bool borrows_text; /* the text of added fields outlives the total, and is not copied */
	bool is_sum;	   /* of more than one record; its owner sets this */
	bool has_no_lists; /* record_dissolve_lists has been applied to it */
};

/*
 * Puts samples and fields in the order that adding needs, and adds up those that repeat.
 * This and total_add return false if a count saturated.
 */
bool record_normalize(struct record *record);

/* If the record's family has lists (see rules.h), gives it the form of a sum, and normalises it. */
bool record_dissolve_lists(struct record *record);

/* Copies the counts and fields of a normalised record; the name and key are the caller's. */
void total_start(struct total *total, const struct record *record, struct arena *arena);

/*
 * Whether a total has so many more items than a record that a binary search for each of the
 * record's is faster than one pass over both.
 */
static inline bool
is_much_longer(uint32_t total_items, uint32_t record_items)
{
	return total_items / 64 > record_items;
}

/* Adds a normalised record of the same shape. */
bool total_add(struct total *total, const struct record *record, struct arena *arena);

static inline bool
total_has_backlog(const struct total *total)
{
	return total->sample_backlog || total->field_backlog;
}

/* Makes the total a normalised record again. Call it after the last total_add. */
void total_settle(struct total *total);

/* These return the sample or field that another would be added to, or NULL. */
struct sample *total_find_sample(const struct total *total, uint64_t place);
struct field *total_find_field(const struct total *total, const struct field *like);

/* Whether two records of one kind may be added, their names and keys apart. */
bool same_shape(const struct record *a, const struct record *b);
uint64_t shape_hash(uint64_t hash, const struct record *record);

/*
 * Returns the total without its backlog of fields, for same_shape and shape_hash, which need fields
 * in order. No field of the shape is ever in the backlog.
 */
static inline struct record
total_shape(const struct total *total)
{
	struct record shape = total->record;

	shape.nfields -= total->field_backlog;
	return shape;
}

static inline bool
total_has_shape_of(const struct total *total, const struct record *record)
{
	if (!total->field_backlog)
		return same_shape(&total->record, record);

	const struct record shape = total_shape(total);

	return same_shape(&shape, record);
}

/*
 * Puts a normalised record's fields in canonical order: the targets of a site or call by falling
 * count. Compilers try tied values in the order of the file, so that order is data: a record that
 * nothing was added to keeps it (ties_as_read), and a sum goes by MD5 or size, as LLVM's do.
 */
void record_order_fields(struct record *record, bool ties_as_read);

/*
 * Gives a multiplied record the order of a sum, so that twice a record equals two of it. Returns
 * false if a value that the record repeats saturated.
 */
bool record_order_as_sum(struct record *record);

#endif
