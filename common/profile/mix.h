/* The types that a stream has shown so far, and whether they can belong to one profile. */
#ifndef PROFILE_MIX_H
#define PROFILE_MIX_H

#include "base/error.h"
#include "stream/record.h"

/* Starts zeroed. */
struct mix {
	/* For each family, every suffix seen; ir becomes cs once a cs has been seen. */
	struct type types[FAMILY_COUNT];
	unsigned families; /* those seen, a bit each */
	struct type last;
};

bool mix_add_type(struct mix *mix, struct type type, struct error *error);

/* Takes any record; a format record counts as the type it describes. */
static inline bool
mix_add(struct mix *mix, const struct record *record, struct error *error)
{
	struct type type = record->type.kind == KIND_FORMAT ? record->described : record->type;

	return type_equal(type, mix->last) || mix_add_type(mix, type, error);
}

static inline bool
mix_has(const struct mix *mix, enum family family)
{
	return mix->families >> family & 1;
}

/*
 * A compiler or a coverage report derives most counts from the few counters that a profile has, by
 * adding and subtracting them. These flags of a format record say that this would go wrong.
 */
#define FLAG_ROUNDED "rounded"	 /* by prof-scale; LLVM's optimiser tolerates that */
#define FLAG_COMPARED "compared" /* one by one with another profile's, by prof-diff */

/* Samples that measure time, where a compiler expects how often code ran. */
#define FLAG_TIME "time"

/* Returns a copy of a format record with one more flag. For NULL, it makes one of the type. */
struct record *format_with_flag(struct arena *arena, const struct record *format, struct type type,
				const char *flag);

/* Each takes a format record, and fails if its flags make the counters unfit for that use. */
bool check_fit_for_compiler(const struct record *format, struct error *error);
bool check_fit_for_coverage(const struct record *format, struct error *error);

#endif
