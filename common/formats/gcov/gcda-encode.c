/*
 * Turns the records of one object file into the bytes that libgcov or clang's runtime would write.
 */
#include <inttypes.h>

#include "base/bounds.h"
#include "base/sort.h"
#include "codec/checksum.h"
#include "formats/gcov/gcda.h"

struct encoder {
	struct buf *out;
	unsigned release;
	bool is_big_endian, is_clang, packs_zeros, saturated;
	bool has_arcs; /* -fcondition-coverage alone counts none */
	const struct gcov_histogram *all_arcs;
	struct error *error;
};

static void
store_word(const struct encoder *e, char *to, uint32_t word)
{
	store_le32(to, word);
	if (e->is_big_endian)
		store_le32(to, load32(to, true));
}

static void
put_word(struct encoder *e, uint32_t word)
{
	store_word(e, buf_extend(e->out, 4), word);
}

static void
put_counter(struct encoder *e, uint64_t counter)
{
	put_word(e, (uint32_t)counter);
	put_word(e, (uint32_t)(counter >> 32));
}

static uint64_t
at_most(struct encoder *e, uint64_t count, uint64_t most)
{
	e->saturated |= count > most;
	return MIN(count, most);
}

/* GCC's counts are signed, so a larger one would be read as negative. */
static void
put_count(struct encoder *e, uint64_t count)
{
	put_counter(e, at_most(e, count, INT64_MAX));
}

/* Returns where the record's data starts, for end_record. */
static size_t
begin_record(struct encoder *e, uint32_t tag)
{
	put_word(e, tag);
	put_word(e, 0);
	return e->out->len;
}

static void
end_record(struct encoder *e, size_t start)
{
	store_word(e, e->out->data + start - 4,
		   (uint32_t)((e->out->len - start) / gcov_length_unit(e->release)));
}

/* From GCC 11, counters that are all zero are only counted, by a negative length. */
static bool
pack_zeros(struct encoder *e, unsigned kind, uint32_t count)
{
	if (!e->packs_zeros)
		return false;
	put_word(e, GCOV_TAG_COUNTERS(kind));
	put_word(e, -(count * 8 / gcov_length_unit(e->release)));
	return true;
}

static void
put_arcs(struct encoder *e, const struct record *record)
{
	if (record_heat(record) == 0 && pack_zeros(e, 0, record->ncounts))
		return;

	const size_t start = begin_record(e, GCOV_TAG_COUNTERS(0));

	for (uint32_t i = 0; i < record->ncounts; i++)
		put_count(e, record->counts[i]);
	end_record(e, start);
}

static void
put_plain_counters(struct encoder *e, const struct record *record, unsigned kind, uint32_t count)
{
	const enum tag tag = gcov_counter_tags[kind];
	const uint32_t end = gcov_first_field(record, tag + 1, 0);
	uint32_t at = gcov_first_field(record, tag, 0);

	if (at == end && pack_zeros(e, kind, count))
		return;

	const size_t start = begin_record(e, GCOV_TAG_COUNTERS(kind));

	for (uint32_t i = 0; i < count; i++) {
		while (at < end && place_major(record->fields[at].place) < i)
			at++;

		const bool is_set = at < end && place_major(record->fields[at].place) == i;

		put_counter(e, is_set ? record->fields[at].value : 0);
	}
	end_record(e, start);
}

static void
put_site(struct encoder *e, const struct gcov_site *site)
{
	const uint64_t total = at_most(e, site->total, INT64_MAX);

	if (e->release >= 10)
		put_counter(e, site->has_lost ? -total : total);
	if (e->release >= 11)
		put_counter(e, site->len);
	for (uint32_t i = 0; i < site->len; i++) {
		put_counter(e, site->values[i].value);
		put_count(e, site->values[i].count);
	}
	if (e->release < 10)
		put_counter(e, total);
}

static void
put_sites(struct encoder *e, const struct record *record, unsigned kind, uint32_t count)
{
	const size_t start = begin_record(e, GCOV_TAG_COUNTERS(kind));
	struct gcov_site site;

	for (uint32_t i = 0; i < count; i++) {
		gcov_site_load(&site, record, gcov_counter_tags[kind], i, e->release);
		put_site(e, &site);
	}
	end_record(e, start);
}

/* Fails if a field of this kind has no counter to go to, since it would be lost in silence. */
static bool
check_places(struct encoder *e, const struct record *record, unsigned kind, uint64_t count)
{
	const enum tag first = gcov_counter_tags[kind];
	const enum tag last = gcov_kind_has_sites(kind) ? first + SITE_LOST_TAG : first;

	for (uint32_t at = gcov_first_field(record, first, 0);
	     at < record->nfields && record->fields[at].tag <= last; at++)
		if (place_major(record->fields[at].place) >= count)
			return fail(e->error, "its sizes field has no room for %s:%" PRIu32,
				    tag_schemas[record->fields[at].tag].name.ptr,
				    place_major(record->fields[at].place));
	return true;
}

static bool
put_other_counters(struct encoder *e, const struct record *record)
{
	const struct field *field = record_field(record, TAG_SIZES);
	struct span sizes = field ? field->text : SPAN("");

	for (unsigned kind = 1; kind < GCOV_COUNTER_KINDS && !failed(e->error); kind++) {
		const struct span size = span_cut(&sizes, ',');
		const bool is_absent = !size.len || span_is(size, "-");
		uint64_t count = 0;

		if (!is_absent && (!parse_decimal(size, &count) || count > LIMIT_COUNTERS))
			return fail(e->error, "expected a size up to %" PRIu32 ", found '%.*s'",
				    LIMIT_COUNTERS, SPAN_BRIEF(size));
		if (check_places(e, record, kind, count) && !is_absent)
			(gcov_kind_has_sites(kind) ? put_sites : put_plain_counters)(
			    e, record, kind, (uint32_t)count);
	}
	return !failed(e->error);
}

static bool
put_function(struct encoder *e, const struct record *record)
{
	const size_t start = begin_record(e, GCOV_TAG_FUNCTION);
	const uint32_t last = record->nfields - 1;
	struct span path;
	uint32_t ident = 0;

	gcov_split_name(record->name, &path, &ident);
	put_word(e, ident);
	put_word(e, (uint32_t)(record->hash >> 32));
	put_word(e, (uint32_t)record->hash);
	end_record(e, start);
	if (e->has_arcs || !record_field(record, TAG_SIZES))
		put_arcs(e, record);
	return record->fields[last].tag < TAG_SIZES || put_other_counters(e, record) ||
	       fail_at(e->error, "%.*s", SPAN_BRIEF(record->name));
}

/*
 * A program that adds to the file expects each function at its old position. So a position that has
 * no record gets the empty one that stands for a function that was linked from elsewhere.
 */
static bool
put_functions(struct encoder *e, const struct gcda_records *records, uint64_t positions)
{
	struct keyed *ordered = xmalloc_array(records->functions.len + 1, sizeof *ordered);
	uint64_t written = 0;

	for (size_t i = 0; i < records->functions.len; i++) {
		const struct record *record = records->functions.items[i];
		const struct field *order = record_field(record, TAG_ORDER);

		ordered[i] = (struct keyed){
		    order ? MIN(place_major(order->place), positions) : positions, (void *)record};
	}
	sort_keyed(ordered, records->functions.len);
	ordered[records->functions.len] = (struct keyed){positions, NULL};
	for (const struct keyed *next = ordered;; next++, written++) {
		for (; written < next->key; written++)
			begin_record(e, GCOV_TAG_FUNCTION);
		if (!next->item || !put_function(e, next->item))
			break;
	}
	free(ordered);
	return !failed(e->error);
}

static void
put_small_count(struct encoder *e, const struct record *summary, enum tag tag)
{
	put_word(e, (uint32_t)at_most(e, record_value(summary, tag), UINT32_MAX));
}

static void
put_histogram(struct encoder *e, const struct gcov_histogram *histogram)
{
	uint32_t bitmap[(GCOV_BUCKETS + 31) / 32] = {0};

	for (unsigned i = 0; i < GCOV_BUCKETS; i++)
		bitmap[i / 32] |= (uint32_t)(histogram->buckets[i].counters != 0) << i % 32;
	for (size_t i = 0; i < COUNT_OF(bitmap); i++)
		put_word(e, bitmap[i]);
	for (unsigned i = 0; i < GCOV_BUCKETS; i++) {
		if (histogram->buckets[i].counters) {
			put_word(e, histogram->buckets[i].counters);
			put_count(e, histogram->buckets[i].least);
			put_count(e, histogram->buckets[i].sum);
		}
	}
}

/* GCC 8 needs the histogram to account for all of sum-all. */
static void
put_program_summary(struct encoder *e, const struct record *summary)
{
	const size_t start = begin_record(e, GCOV_TAG_PROGRAM_SUMMARY);
	const bool has_histogram = record_field(summary, TAG_BUCKET_MIN) != NULL;
	struct gcov_histogram histogram = *e->all_arcs;
	uint32_t counters = 0;
	uint64_t sum = 0;

	if (has_histogram)
		gcov_histogram_load(&histogram, summary);
	for (unsigned i = 0; i < GCOV_BUCKETS && !e->is_clang; i++) {
		counters += histogram.buckets[i].counters;
		sum = saturating_add(sum, histogram.buckets[i].sum);
	}
	put_small_count(e, summary, TAG_PROGRAM);
	put_word(e, counters);
	put_small_count(e, summary, TAG_RUNS);
	if (!e->is_clang) {
		put_count(e, has_histogram ? record_value(summary, TAG_SUM_ALL) : sum);
		put_count(e, record_value(summary, TAG_RUN_MAX));
		put_count(e, record_value(summary, TAG_SUM_MAX));
		put_histogram(e, &histogram);
	}
	end_record(e, start);
}

static void
put_object_summary(struct encoder *e, const struct record *summary)
{
	const size_t start = begin_record(e, GCOV_TAG_OBJECT_SUMMARY);

	put_small_count(e, summary, TAG_RUNS);
	put_word(e, (uint32_t)MIN(record_value(summary, TAG_SUM_MAX), UINT32_MAX));
	end_record(e, start);
}

static void
put_summaries(struct encoder *e, const struct gcda_records *records)
{
	for (size_t i = 0; i < records->summaries.len; i++)
		(e->release < 9 ? put_program_summary
				: put_object_summary)(e, records->summaries.items[i]);
}

bool
gcda_encode(struct buf *out, const struct gcda_records *records, bool *saturated,
	    struct error *error)
{
	const struct record *summary = records->summaries.items[0];
	const uint64_t positions = record_value(summary, TAG_FUNCTIONS);
	struct encoder e = {.out = out,
			    .release = gcov_release(records->build.version),
			    .is_big_endian = record_has_flag(summary, GCOV_FLAG_BIG_ENDIAN),
			    .is_clang = record_has_flag(summary, GCOV_FLAG_CLANG),
			    .all_arcs = records->all_arcs,
			    .error = error};

	if (positions > LIMIT_COUNTERS)
		return fail(error, "%.*s: more functions than the limit of %" PRIu32,
			    SPAN_BRIEF(summary->key), LIMIT_COUNTERS);

	/* Runs that have a summary may have been added to some that have none. */
	const bool has_summary =
	    !record_has_flag(summary, GCOV_FLAG_NO_SUMMARY) || record_value(summary, TAG_RUNS);

	e.packs_zeros = e.release >= 11 && has_summary && !e.is_clang;
	for (size_t i = 0; i < records->functions.len && !e.has_arcs; i++)
		e.has_arcs = records->functions.items[i]->ncounts != 0;
	put_word(&e, GCDA_MAGIC);
	put_word(&e, records->build.version);
	put_word(&e, records->build.stamp);
	if (e.release >= 12)
		put_word(&e, records->build.checksum);
	if (has_summary && !e.is_clang)
		put_summaries(&e, records);
	if (!put_functions(&e, records, positions))
		return false;
	if (e.is_clang) {
		put_summaries(&e, records);
		put_word(&e, 0);
	}
	put_word(&e, 0);
	if (records->billionths != BILLION) {
		buf_puts(out, GCDA_TRAILER);
		buf_le64(out, records->billionths);
		buf_le32(out, checksum_crc32(buf_view(out)));
	}
	*saturated |= e.saturated;
	return true;
}
