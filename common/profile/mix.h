/* The types that a stream has shown so far, and whether they can belong to one profile. */
#ifndef PROFILE_MIX_H
#define PROFILE_MIX_H

#include "base/error.h"
#include "stream/record.h"

/* Starts zeroed. */
struct mix {
	/* Unite suffixes as LLVM does, though the counts then mean different things. */
	bool lenient;
	bool has_relabelled; /* lenience was needed, and has been warned of */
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

#endif
