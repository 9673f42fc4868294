#include "gcov/histogram.h"

/* Puts counters in the bucket of their least count. */
static void
insert(struct gcov_histogram *histogram, struct gcov_bucket more)
{
	uint64_t top_bits = more.least;
	unsigned shift = 0;

	for (; top_bits >= 8; top_bits >>= 1)
		shift++;

	struct gcov_bucket *bucket = &histogram->buckets[(size_t)4 * shift + top_bits];

	bucket->least = bucket->counters ? MIN(bucket->least, more.least) : more.least;
	bucket->counters += MIN(more.counters, UINT32_MAX - bucket->counters);
	bucket->sum = saturating_add(bucket->sum, more.sum);
}

void
gcov_histogram_load(struct gcov_histogram *histogram, const struct record *record)
{
	memset(histogram, 0, sizeof *histogram);
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *least = &record->fields[i];

		if (least->tag != TAG_BUCKET_MIN || place_minor(least->place) == 0)
			continue;

		const uint32_t at = gcov_first_field(record, TAG_BUCKET_SUM, least->place);
		const bool has_sum = at < record->nfields &&
				     record->fields[at].tag == TAG_BUCKET_SUM &&
				     record->fields[at].place == least->place;

		insert(histogram, (struct gcov_bucket){place_minor(least->place), least->value,
						       has_sum ? record->fields[at].value : 0});
	}
}

void
gcov_histogram_store(field_list *fields, const struct gcov_histogram *histogram)
{
	for (uint32_t i = 0; i < GCOV_BUCKETS; i++) {
		const struct gcov_bucket *bucket = &histogram->buckets[i];
		const uint64_t place = place_of(i, bucket->counters);

		if (!bucket->counters)
			continue;
		*ARRAY_PUSH(*fields) =
		    (struct field){.tag = TAG_BUCKET_MIN, .place = place, .value = bucket->least};
		*ARRAY_PUSH(*fields) =
		    (struct field){.tag = TAG_BUCKET_SUM, .place = place, .value = bucket->sum};
	}
}

/* Returns the highest bucket below *end that still has counters, or NULL. */
static struct gcov_bucket *
hottest(struct gcov_histogram *histogram, size_t *end)
{
	while (*end && !histogram->buckets[*end - 1].counters)
		--*end;
	return *end ? &histogram->buckets[*end - 1] : NULL;
}

/* Removes some counters from a bucket, and returns their share of its sum. */
static uint64_t
take_share(struct gcov_bucket *bucket, uint32_t counters)
{
	const uint64_t share = scale_down(bucket->sum, (struct ratio){counters, bucket->counters});

	bucket->counters -= counters;
	bucket->sum -= share;
	return share;
}

/*
 * A histogram does not say which counter is which. So the hottest counter of one run is taken to be
 * the hottest of the other, and so on down.
 */
void
gcov_histogram_add(struct gcov_histogram *sum, struct gcov_histogram *earlier,
		   struct gcov_histogram *later)
{
	size_t earlier_end = GCOV_BUCKETS, later_end = GCOV_BUCKETS;

	memset(sum, 0, sizeof *sum);
	for (;;) {
		struct gcov_bucket *a = hottest(earlier, &earlier_end);
		struct gcov_bucket *b = hottest(later, &later_end);

		if (!a && !b)
			return;
		if (a && b) {
			struct gcov_bucket paired = {MIN(a->counters, b->counters),
						     saturating_add(a->least, b->least), 0};

			paired.sum = saturating_add(take_share(a, paired.counters),
						    take_share(b, paired.counters));
			insert(sum, paired);
		} else {
			struct gcov_bucket *unpaired = a ? a : b;

			insert(sum, *unpaired);
			unpaired->counters = 0;
		}
	}
}
