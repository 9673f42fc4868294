#include "gcov/fraction.h"

#include "base/alloc.h"
#include "base/map.h"

/* The share of a profile's counts that rounded multiples may give to the wrong parts. */
#define LARGEST_ERROR 0.1

/* A multiple of this size is precise enough. */
enum { AMPLE_MULTIPLE = 1000 };

/* All the parts that have one fraction. */
struct share {
	uint64_t billionths, sum_max;
	double counts;
};

typedef ARRAY(struct share *) share_list;

struct record *
gcov_with_fraction(struct arena *arena, const struct record *record, uint64_t billionths)
{
	struct record changed = *record;
	uint32_t i = 0;

	changed.fields = arena_array(arena, record->nfields + (size_t)1, sizeof *changed.fields);
	for (changed.nfields = 0; i < record->nfields && record->fields[i].tag < TAG_BILLIONTHS;)
		changed.fields[changed.nfields++] = record->fields[i++];
	if (billionths != BILLION)
		changed.fields[changed.nfields++] =
		    (struct field){.tag = TAG_BILLIONTHS, .value = billionths};
	for (; i < record->nfields; i++)
		if (record->fields[i].tag != TAG_BILLIONTHS)
			changed.fields[changed.nfields++] = record->fields[i];
	return record_copy(arena, &changed);
}

static share_list
list_shares(struct record *const *records, size_t count, struct arena *arena)
{
	share_list shares = {0};
	struct map by_fraction = {0};

	for (size_t i = 0; i < count; i++) {
		const struct record *record = records[i];
		const uint64_t billionths = gcov_billionths(record);
		struct share *share = map_get_id(&by_fraction, billionths);

		if (!share) {
			share = *ARRAY_PUSH(shares) = arena_array(arena, 1, sizeof *share);
			share->billionths = billionths;
			map_put_id(&by_fraction, billionths, share);
		}
		share->sum_max = MAX(share->sum_max, record_value(record, TAG_SUM_MAX));
		for (uint32_t j = 0; j < record->ncounts; j++)
			share->counts += (double)record->counts[j];
	}
	map_free(&by_fraction);
	return shares;
}

static double
weight_of(const struct share *share)
{
	return share->counts * (double)share->billionths;
}

/*
 * Larger multiples are more precise. But GCC takes its threshold for hot code from the summary's
 * sum_max, which has only 32 bits, so less precision will do if that would fill half of them.
 */
static bool
is_precise_enough(share_list shares, struct gcov_multiples multiples)
{
	const double tried = (double)multiples.factor.numerator;
	const double heaviest = (double)multiples.factor.denominator;
	double total = 0, error = 0, sum_max = 0;

	for (size_t i = 0; i < shares.len; i++) {
		const struct share *share = shares.items[i];
		const double whole = (double)gcov_multiple(multiples, share->billionths);
		const double exact = (double)share->billionths * tried / heaviest;
		/* The fractions were themselves rounded to billionths. */
		const double doubt = (exact + tried) / heaviest;

		total += exact * share->counts;
		error += MAX(MAX(whole, exact) - MIN(whole, exact) - doubt, 0) * share->counts;
		sum_max += (exact + exact / tried) * (double)share->sum_max; /* at the next try */
	}

	const bool has_room = tried < (double)AMPLE_MULTIPLE && sum_max <= INT32_MAX &&
			      heaviest / tried > (double)AMPLE_MULTIPLE;

	return error <= (has_room ? 0 : total * LARGEST_ERROR);
}

/* Gives the heaviest share the multiples 1, 2, 3 and so on, until the others come out well. */
struct gcov_multiples
gcov_choose_multiples(struct record *const *records, size_t count, bool is_decayed)
{
	struct arena arena = {0};
	const share_list shares = list_shares(records, count, &arena);
	struct gcov_multiples multiples = {{1, BILLION}, is_decayed};
	double heaviest = 0;

	for (size_t i = 0; i < shares.len; i++) {
		if (weight_of(shares.items[i]) > heaviest) {
			heaviest = weight_of(shares.items[i]);
			multiples.factor.denominator = shares.items[i]->billionths;
		}
	}
	while (!is_precise_enough(shares, multiples))
		multiples.factor.numerator += 1 + multiples.factor.numerator / AMPLE_MULTIPLE;
	free(shares.items);
	arena_free(&arena);
	return multiples;
}
