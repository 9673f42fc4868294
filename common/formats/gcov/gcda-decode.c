/* Turns the bytes of a .gcda file into records. */
#include <inttypes.h>

#include "base/bounds.h"
#include "codec/checksum.h"
#include "formats/gcov/gcda.h"
#include "gcov/histogram.h"
#include "profile/sum.h"

/*
 * The version of GCC's AutoFDO files, which have the same magic number. No .gcda read here has it.
 */
#define VERSION_407 UINT32_C(0x3430372a)

/* The fewest bytes that a function takes, and the fewest that any record does. */
enum { SMALLEST_FUNCTION = 28, SMALLEST_RECORD = 8 };

struct decoder {
	struct gcda *gcda;
	struct cursor c;
	unsigned release;
	struct span build;     /* the text of the build field */
	uint64_t packed_zeros; /* the arcs so far that the file only counts, and does not store */

	/* The function being read. */
	bool has_function;
	struct gcda_function function;
	unsigned next_kind;
	struct buf sizes;
};

bool
gcda_sniff(struct span head)
{
	if (!gcov_has_magic(head, GCDA_MAGIC) && !gcov_has_magic(head, GCFN_MAGIC))
		return false;
	if (head.len < 8)
		return true;

	const uint32_t version = load32(head.ptr + 4, head.ptr[0] == 'g');

	return gcov_release(version) && version != VERSION_407;
}

/* Appends a field that has only its tag, for the caller to fill. */
static struct field *
add_field(struct decoder *d, enum tag tag)
{
	struct field *field = memset(ARRAY_PUSH(d->gcda->fields), 0, sizeof *field);

	field->tag = tag;
	return field;
}

static void
add_value(struct decoder *d, enum tag tag, uint64_t value)
{
	if (value)
		add_field(d, tag)->value = value;
}

/* Moves the fields that were added into the record, and leaves room there for one more. */
static void
take_fields(struct decoder *d, struct record *record)
{
	field_list *fields = &d->gcda->fields;

	add_field(d, TAG_BUILD)->text = d->build;
	record->fields = arena_alloc(&d->gcda->arena, (fields->len + 1) * sizeof *fields->items);
	record->nfields = (uint32_t)fields->len;
	memcpy(record->fields, fields->items, fields->len * sizeof *fields->items);
	record_normalize(record);
	fields->len = 0;
}

/* A counter is two words, the low one first in either byte order. */
static inline uint64_t
load_counter(const uint8_t *bytes, bool big_endian)
{
	return load32(bytes, big_endian) | (uint64_t)load32(bytes + 4, big_endian) << 32;
}

static uint64_t
read_counter(struct cursor *c)
{
	const uint8_t *bytes = cur_take(c, 8);

	return bytes ? load_counter(bytes, c->big_endian) : 0;
}

static void
end_function(struct decoder *d)
{
	if (!d->has_function)
		return;
	if (!d->next_kind) {
		cur_error(&d->c, "the function before this has no counters");
		return;
	}
	if (d->sizes.len)
		add_field(d, TAG_SIZES)->text = arena_span(&d->gcda->arena, buf_view(&d->sizes));
	take_fields(d, &d->function.record);
	*ARRAY_PUSH(d->gcda->functions) = d->function;
	d->has_function = false;
}

/* An empty record keeps the position of a function whose code the linker took from elsewhere. */
static void
begin_function(struct decoder *d, struct cursor *c)
{
	const uint32_t position = d->gcda->positions++;

	if (c->len == 0)
		return;
	d->function.ident = cur_u32(c);
	d->function.position = position;
	d->function.record.counts = NULL;
	d->function.record.ncounts = 0;
	d->function.record.hash = (uint64_t)cur_u32(c) << 32;
	d->function.record.hash |= cur_u32(c);
	d->has_function = true;
	d->next_kind = 0;
	d->sizes.len = 0;
	add_field(d, TAG_ORDER)->place = place_of(position, 0);
}

static void
read_arcs(struct decoder *d, struct cursor *c, uint32_t zeros)
{
	struct record *record = &d->function.record;
	const size_t stored = c->len / 8;
	const uint8_t *bytes = cur_take(c, stored * 8);

	d->packed_zeros += zeros;
	/* Arcs that are all zero take no room, so the limit is for all of them together. */
	if (stored > LIMIT_COUNTERS || d->packed_zeros > LIMIT_COUNTERS) {
		cur_error(c, "more counters than the limit of %" PRIu32, LIMIT_COUNTERS);
		return;
	}
	record->ncounts = (uint32_t)stored + zeros;
	record->counts = arena_alloc(&d->gcda->arena, record->ncounts * sizeof *record->counts);
	memset(record->counts, 0, zeros * sizeof *record->counts);
	for (size_t i = 0; i < stored; i++)
		record->counts[i] = MIN(load_counter(bytes + 8 * i, c->big_endian), COUNTER_MAX);
}

/* A negative total marks a site that has lost values. */
static void
read_site(struct cursor *c, unsigned release, struct gcov_site *site)
{
	uint64_t total = release >= 10 ? read_counter(c) : 0;
	const uint64_t len = release >= 11 ? read_counter(c) : gcov_site_room(release);

	if (len > GCOV_MOST_VALUES)
		cur_error(c, "expected at most %d values at a site, found %" PRIu64,
			  GCOV_MOST_VALUES, len);
	for (site->len = 0; site->len < len && cur_ok(c); site->len++) {
		site->values[site->len].value = read_counter(c);
		site->values[site->len].count = read_counter(c);
	}
	if (release < 10)
		total = read_counter(c);
	site->has_lost = release >= 10 && total > INT64_MAX;
	site->total = site->has_lost ? -total : total;
}

/* Reads counters of any kind but the arcs, and returns how many counters or sites there are. */
static uint32_t
read_other_counters(struct decoder *d, struct cursor *c, unsigned kind)
{
	const enum tag tag = gcov_counter_tags[kind];
	uint32_t index = 0;

	for (; cur_more(c); index++) {
		struct gcov_site site;
		uint64_t value;

		if (gcov_kind_has_sites(kind)) {
			read_site(c, d->release, &site);
			gcov_site_store(&d->gcda->fields, &site, tag, index, d->release);
		} else if ((value = read_counter(c))) {
			struct field *field = add_field(d, tag);

			field->place = place_of(index, 0);
			field->value = value;
		}
	}
	return index;
}

static void
read_counters(struct decoder *d, struct cursor *c, unsigned kind, uint32_t zeros)
{
	if (!d->has_function || kind < d->next_kind) {
		cur_error(c, "counters of kind %u are out of place", kind);
	} else if (kind && d->release < GCC_OLDEST) {
		(void)cur_unsupported(c, "unsupported version: expected GCC %d to %d, found GCC %u",
				      GCC_OLDEST, GCC_NEWEST, d->release);
	} else if (kind >= 8 && d->release < 14) {
		(void)cur_unsupported(c,
				      "unsupported counters, of --param indir-call-topn-profile");
	} else if (zeros > LIMIT_COUNTERS || (zeros && gcov_kind_has_sites(kind))) {
		cur_error(c, "counters of kind %u cannot be %" PRIu32 " zeros", kind, zeros);
	} else if (kind == 0) {
		read_arcs(d, c, zeros);
	} else {
		if (d->sizes.len)
			buf_putc(&d->sizes, ',');
		for (unsigned absent = MAX(d->next_kind, 1); absent < kind; absent++)
			buf_puts(&d->sizes, "-,");
		buf_decimal(&d->sizes, zeros + read_other_counters(d, c, kind));
	}
	d->next_kind = kind + 1;
}

/* The buckets that are in use are marked in a bitmap, and follow it. */
static void
read_histogram(struct decoder *d, struct cursor *c)
{
	struct gcov_histogram histogram = {0};
	uint32_t bitmap[(GCOV_BUCKETS + 31) / 32];

	for (size_t i = 0; i < COUNT_OF(bitmap); i++)
		bitmap[i] = cur_u32(c);
	for (size_t i = 0; i < GCOV_BUCKETS; i++) {
		if (bitmap[i / 32] >> i % 32 & 1) {
			histogram.buckets[i].counters = cur_u32(c);
			histogram.buckets[i].least = read_counter(c);
			histogram.buckets[i].sum = read_counter(c);
		}
	}
	gcov_histogram_store(&d->gcda->fields, &histogram);
}

static void
add_flag(struct decoder *d, const char *word)
{
	add_field(d, TAG_FLAG)->text = span_of(word);
}

/* Makes a gcov-file record of the fields that were added. */
static void
add_summary(struct decoder *d)
{
	struct record *summary = ARRAY_PUSH(d->gcda->summaries);

	*summary = fact_record(KIND_GCOV_FILE, SPAN(""));
	if (d->c.big_endian)
		add_flag(d, GCOV_FLAG_BIG_ENDIAN);
	take_fields(d, summary);
}

/* clang's runtime ends a program's summary after the runs, where GCC's goes on. */
static void
read_summary(struct decoder *d, struct cursor *c)
{
	/* libgcov puts the summary first, and writes no file for an object without functions. */
	struct cursor next = d->c;
	const bool is_last = cur_left(&next) < 4 || cur_u32(&next) == 0;

	if (d->release >= 9) {
		add_value(d, TAG_RUNS, cur_u32(c));
		add_value(d, TAG_SUM_MAX, cur_u32(c));
	} else {
		add_value(d, TAG_PROGRAM, cur_u32(c));
		cur_u32(c); /* the number of counters, which the histogram also gives */
		add_value(d, TAG_RUNS, cur_u32(c));
	}
	if (d->release < 9 && cur_more(c)) {
		add_value(d, TAG_SUM_ALL, read_counter(c));
		add_value(d, TAG_RUN_MAX, read_counter(c));
		add_value(d, TAG_SUM_MAX, read_counter(c));
		read_histogram(d, c);
	} else if (is_last) {
		add_flag(d, GCOV_FLAG_CLANG);
	}
	if (cur_ok(c))
		add_summary(d);
}

/* Reads what follows a record's tag. From GCC 11, a negative length stands for so many zeros. */
static void
read_record(struct decoder *d, const struct cursor *start, uint32_t tag)
{
	const uint32_t kind = (tag - GCOV_TAG_COUNTERS(0)) >> 17, length = cur_u32(&d->c);
	const bool has_counters = kind < GCOV_COUNTER_KINDS && tag == GCOV_TAG_COUNTERS(kind);
	const bool is_packed = has_counters && d->release >= 11 && length > INT32_MAX;
	const uint64_t size =
	    (uint64_t)(is_packed ? -length : length) * gcov_length_unit(d->release);

	if (!has_counters && cur_ok(&d->c))
		end_function(d);

	struct cursor c = cur_section(&d->c, is_packed ? 0 : size,
				      has_counters		 ? "counters"
				      : tag == GCOV_TAG_FUNCTION ? "function"
								 : "summary");

	if (!cur_ok(&c))
		return;
	if (has_counters)
		read_counters(d, &c, kind, is_packed ? (uint32_t)(size / 8) : 0);
	else if (tag == GCOV_TAG_FUNCTION)
		begin_function(d, &c);
	else if (tag == (d->release < 9 ? GCOV_TAG_PROGRAM_SUMMARY : GCOV_TAG_OBJECT_SUMMARY))
		read_summary(d, &c);
	else
		cur_error(start,
			  "expected a function, counters or a summary, found the tag %#" PRIx32,
			  tag);
	if (cur_more(&c))
		cur_error(&c, "the record has %zu bytes too many", cur_left(&c));
}

/* Each summary says how many positions the file has, which is known only at its end. */
static void
add_positions(struct gcda *gcda)
{
	for (size_t i = 0; i < gcda->summaries.len && gcda->positions; i++) {
		struct record *summary = &gcda->summaries.items[i];

		summary->fields[summary->nfields++] =
		    (struct field){.tag = TAG_FUNCTIONS, .value = gcda->positions};
		record_normalize(summary);
	}
}

/*
 * Other bytes may follow the end, since libgcov writes over an old file without cutting it. But a
 * run of zeros that could hide a record is what a crash or a full disk leaves.
 */
static void
check_rest(struct decoder *d, struct span rest)
{
	const bool is_libgcov = d->gcda->summaries.len != 0;
	size_t zeros = 0;

	while (zeros < rest.len && !rest.ptr[zeros])
		zeros++;
	if (zeros >= (is_libgcov ? SMALLEST_FUNCTION : SMALLEST_RECORD))
		cur_error(&d->c, "expected a record, found %zu bytes of zeros", zeros);
	if (gcov_has_magic(span_after(rest, zeros), GCDA_MAGIC))
		cur_error(&d->c, "another .gcda file starts here; give each as a file of its own");
}

static void
read_trailer(struct gcda *gcda, struct span file, size_t end)
{
	const struct span trailer = span_after(file, end);

	if (trailer.len == GCDA_TRAILER_BYTES && span_starts(trailer, SPAN(GCDA_TRAILER)) &&
	    load_le32(trailer.ptr + 12) == checksum_crc32((struct span){file.ptr, file.len - 4}))
		gcda->billionths = MAX(load_le64(trailer.ptr + 4), 1);
}

/* A zero ends the file. Only the Linux kernel, which writes no summary either, leaves that out. */
static void
read_records(struct decoder *d, bool is_whole_file)
{
	const struct gcda *gcda = d->gcda;

	d->c.section = "record";
	while (cur_ok(&d->c) && (cur_more(&d->c) || gcda->summaries.len || !is_whole_file)) {
		const struct cursor start = d->c;
		const uint32_t tag = cur_u32(&d->c);

		if (!tag)
			break;
		read_record(d, &start, tag);
	}
	if (gcda->summaries.len && record_has_flag(gcda->summaries.items, GCOV_FLAG_CLANG))
		cur_u32(&d->c); /* its last record has a length too */
	if (cur_ok(&d->c))
		end_function(d);
	if (!gcda->summaries.len && !gcda->positions)
		cur_error(&d->c, "the file has neither a summary nor a function");
}

bool
gcda_decode_at(struct gcda *gcda, struct cursor *c)
{
	const bool is_whole_file = c->pos == 0;
	struct decoder d = {.gcda = gcda, .c = *c, .function.record.type.kind = KIND_GCOV};

	gcda->functions.len = gcda->summaries.len = gcda->fields.len = gcda->positions = 0;
	gcda->billionths = BILLION;
	arena_reset(&gcda->arena);
	if (!gcov_read_header(&d.c, GCDA_MAGIC, &gcda->build))
		return false;

	const struct gcov_build_name build = gcov_build_name(gcda->build);

	d.release = gcov_release(gcda->build.version);
	d.build = arena_span(&gcda->arena, span_of(build.text));
	read_records(&d, is_whole_file);
	if (cur_ok(&d.c) && is_whole_file) {
		const struct span file = {(const char *)c->base, c->len};

		check_rest(&d, span_after(file, d.c.pos));
		read_trailer(gcda, file, d.c.pos);
	}
	if (cur_ok(&d.c) && !gcda->summaries.len) {
		add_flag(&d, GCOV_FLAG_NO_SUMMARY);
		add_summary(&d);
	}
	add_positions(gcda);
	buf_free(&d.sizes);
	*c = d.c;
	return cur_ok(c);
}

bool
gcda_decode(struct gcda *gcda, struct span bytes, struct error *error)
{
	struct cursor c = cur_over(bytes, "header", error);

	return gcda_decode_at(gcda, &c);
}

void
gcda_free(struct gcda *gcda)
{
	free(gcda->functions.items);
	free(gcda->summaries.items);
	free(gcda->fields.items);
	arena_free(&gcda->arena);
	*gcda = (struct gcda){0};
}
