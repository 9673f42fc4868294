/* Finds the function records of a raw profile that share counters; see sharing.h. */
#include "formats/raw/sharing.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/hash.h"

/*
 * check_growth allows output in proportion to the input. Each function counts as this many bytes of
 * input, even if its record is in the binary and not in the profile.
 */
enum { RECORD_BYTES = 64 };

/*
 * Returns whether each record's counters start after those of the one before. Compilers lay them
 * out so, and then no record can repeat another.
 */
static bool
counters_ascend(const struct raw_layout *layout)
{
	const struct raw_function *functions = layout->functions.items;

	for (size_t i = 1; i < layout->functions.len; i++)
		if (functions[i].counters_at <= functions[i - 1].counters_at)
			return false;
	return true;
}

static uint64_t
hash_function(const struct raw_function *f)
{
	return hash_pair(hash_pair(f->id, f->hash), hash_pair(f->counters_at, f->ncounters));
}

static bool
is_same_function(const struct raw_function *a, const struct raw_function *b)
{
	return a->id == b->id && a->hash == b->hash && a->counters_at == b->counters_at &&
	       a->ncounters == b->ncounters;
}

/* Returns the first record that describes the same function as f, which may be f itself. */
static struct raw_function *
first_record(struct map *seen, struct raw_function *f)
{
	struct map_probe probe = map_probe(seen, hash_function(f));
	struct raw_function *other;

	while ((other = map_next(seen, &probe)))
		if (is_same_function(other, f))
			return other;
	map_insert(seen, probe.hash, f);
	return f;
}

/*
 * Sets is_repeat. A repeated record has its own block of values, which may be the one that the
 * program filled, so that block is credited to the first record.
 */
static void
mark_repeats(struct raw_layout *layout)
{
	struct raw_function *functions = layout->functions.items;
	struct map seen = {0};

	map_reserve(&seen, layout->functions.len);
	for (size_t i = 0; i < layout->functions.len; i++) {
		struct raw_function *f = &functions[i];

		f->is_repeat = f->name.len && first_record(&seen, f) != f;
		layout->has_repeats |= f->is_repeat;
	}
	for (size_t i = 0; layout->has_repeats && i < layout->with_values.len; i++) {
		struct raw_sites *block = &layout->with_values.items[i];
		const struct raw_function *first = first_record(&seen, &functions[block->function]);

		if (memcmp(first->sites, block->sites, sizeof block->sites) == 0)
			block->function = (uint32_t)(first - functions);
	}
	map_free(&seen);
}

/* Fails if sharing would let a small file produce a huge output. */
static bool
check_growth(const struct raw_layout *layout, struct error *error)
{
	const uint64_t records = (uint64_t)layout->functions.len * RECORD_BYTES;
	const uint64_t held = (uint64_t)layout->counter_bytes + layout->bitmap_bytes;
	uint64_t claimed = 0, name_bytes = 0;

	for (size_t i = 0; i < layout->functions.len; i++) {
		const struct raw_function *f = &layout->functions.items[i];

		if (!raw_function_counts(f))
			continue;
		claimed += (uint64_t)f->ncounters * layout->counter_size + f->bitmap_size;
		name_bytes += f->name.len;
	}
	if (claimed / LIMIT_RAW_SHARING > held + records)
		return fail(error,
			    "they share counters beyond the limit: together they claim %" PRIu64
			    " bytes of the %" PRIu64 " that there are",
			    claimed, held);
	return name_bytes / LIMIT_RAW_SHARING <= name_list_size(layout->names) + records ||
	       fail(error,
		    "they share names beyond the limit: together they claim %" PRIu64 " bytes",
		    name_bytes);
}

bool
raw_resolve_sharing(struct raw_layout *layout, struct error *error)
{
	if (!counters_ascend(layout))
		mark_repeats(layout);
	return check_growth(layout, error);
}
