#include "gcov/lists.h"

#include "gcov/build.h"
#include "gcov/histogram.h"

static bool
is_in_list(const struct field *field)
{
	return field->tag == TAG_TOPN || field->tag == TAG_INDIRECT ||
	       field->tag == TAG_BUCKET_MIN || field->tag == TAG_BUCKET_SUM;
}

bool
gcov_has_lists(const struct record *record)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (is_in_list(&record->fields[i]))
			return true;
	return false;
}

/* The first site from this index on that has values in the record, or UINT32_MAX. */
static uint32_t
next_site(const struct record *record, enum tag tag, uint32_t index)
{
	const uint32_t at = gcov_first_field(record, tag, place_of(index, 0));

	return at < record->nfields && record->fields[at].tag == tag
		   ? place_major(record->fields[at].place)
		   : UINT32_MAX;
}

static void
combine_sites(const struct record *sum, const struct record *record, enum tag tag, unsigned release,
	      field_list *fields)
{
	for (uint32_t index = 0;; index++) {
		const uint32_t in_sum = next_site(sum, tag, index);
		const uint32_t in_record = next_site(record, tag, index);
		struct gcov_site earlier, later;

		index = MIN(in_sum, in_record);
		if (index == UINT32_MAX)
			return;

		const bool earlier_fits = gcov_site_load(&earlier, sum, tag, index, release);
		const bool later_fits = gcov_site_load(&later, record, tag, index, release);

		later.total = 0; /* the totals add by the ordinary rule */
		later.has_lost = !earlier_fits || !later_fits;
		gcov_site_add_values(&later, &earlier, release);
		gcov_site_store(fields, &later, tag, index, release);
	}
}

static void
combine_histograms(const struct record *sum, const struct record *record, field_list *fields)
{
	struct gcov_histogram earlier, later, both;

	gcov_histogram_load(&earlier, sum);
	gcov_histogram_load(&later, record);
	gcov_histogram_add(&both, &earlier, &later);
	gcov_histogram_store(fields, &both);
}

void
gcov_combine_lists(struct record *sum, const struct record *record, field_list *fields)
{
	struct gcov_build build;
	const unsigned release =
	    gcov_record_build(record, &build) ? gcov_release(build.version) : GCC_NEWEST;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (!is_in_list(&record->fields[i]))
			*ARRAY_PUSH(*fields) = record->fields[i];
	if (record->type.kind == KIND_GCOV_FILE) {
		combine_histograms(sum, record, fields);
	} else {
		combine_sites(sum, record, TAG_TOPN, release, fields);
		combine_sites(sum, record, TAG_INDIRECT, release, fields);
	}
	for (uint32_t i = 0; i < sum->nfields; i++)
		if (!is_in_list(&sum->fields[i]))
			sum->fields[kept++] = sum->fields[i];
	sum->nfields = kept;
}
