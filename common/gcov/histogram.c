#include "gcov/histogram.h"

void
gcov_histogram_insert(struct gcov_histogram *histogram, struct gcov_bucket more)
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

		gcov_histogram_insert(histogram,
				      (struct gcov_bucket){place_minor(least->place), least->value,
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
