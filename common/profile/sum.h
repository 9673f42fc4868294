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
		.is_plain_in_llvm = true                                                     \
	}

/* A record that owns its parts, in an arena, and has room to grow. */
struct total {
	struct record record;
	uint32_t sample_room, field_room;
};

/*
 * Puts samples and fields in the order that adding needs, and adds up those that repeat.
 * This and total_add return false if a count saturated.
 */
bool record_normalize(struct record *record);

/* Copies the counts and fields of a normalised record; the name and key are the caller's. */
void total_start(struct total *total, const struct record *record, struct arena *arena);

/* Adds a normalised record of the same shape. */
bool total_add(struct total *total, const struct record *record, struct arena *arena);

/* Whether two records of one kind may be added, their names and keys apart. */
bool same_shape(const struct record *a, const struct record *b);
uint64_t shape_hash(uint64_t hash, const struct record *record);

/*
 * Puts a normalised record's fields in canonical order: the targets of a site or call by falling
 * count. Compilers try tied values in the order of the file, so that order is data: a record that
 * nothing was added to keeps it (ties_as_read), and a sum goes by MD5 or size, as LLVM's do.
 */
void record_order_fields(struct record *record, bool ties_as_read);

/* Gives a multiplied record the order of a sum, so that twice a record equals two of it. */
void record_order_as_sum(struct record *record);

#endif
