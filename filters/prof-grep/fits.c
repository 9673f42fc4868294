#include "fits.h"

#include <inttypes.h>

#include "base/diag.h"
#include "erase.h"
#include "report/weights.h"
#include "stream/name.h"

/* What the profile of the current build shows of it. Names are known by their MD5s. */
struct build {
	const char *path;
	struct map names;     /* of its functions, and of GCC's files */
	struct map versioned; /* the sampled functions that have a checksum */
	struct map versions;  /* the hash of each function, by version_id */
	unsigned kinds;	      /* a bit for each kind of record that it has */

	uint64_t judged, dropped; /* records of the input */
	struct arena arena;
};

static bool
has_kind(const struct build *build, enum kind kind)
{
	return build->kinds >> kind & 1;
}

static struct span
field_text(const struct record *record, enum tag tag)
{
	const struct field *field = record_field(record, tag);

	return field ? field->text : SPAN("");
}

/* GCC reads only the files of its own release, which the build field starts with. */
static uint64_t
with_release(uint64_t id, const struct record *record)
{
	struct span build = field_text(record, TAG_BUILD);

	return hash_span(id, span_cut(&build, ','));
}

/*
 * A digest of what a compiler compares to decide whether counters are those of a function's code.
 * The upper half of GCC's hash only says where the function starts, which an edit above it changes.
 */
static uint64_t
version_id(const struct record *record)
{
	const uint64_t hash = record_is_gcov(record) ? (uint32_t)record->hash : record->hash;
	const uint64_t id = hash_pair(hash_pair(name_id(record->name), hash),
				      place_of(record->type.kind, record->ncounts));

	return with_release(hash_span(id, field_text(record, TAG_SIZES)), record);
}

static uint64_t
file_id(const struct record *record)
{
	return with_release(name_id(record->key), record);
}

/* A checksum of 0 stands for none. */
static bool
is_checksum(struct span text)
{
	return text.len && !span_is(text, "h0000000000000000");
}

/* A frame lists a checksum for each step of its path, and its own is the last. */
static void
add_frame(struct build *build, const struct record *frame)
{
	const uint64_t name = name_id(record_function(frame));
	const struct span all = field_text(frame, TAG_CFG);
	const struct span own = span_after(all, span_find_last(all, ',') + 1);

	map_set_id(&build->names, name, build);
	if (is_checksum(own)) {
		map_set_id(&build->versioned, name, build);
		map_set_id(&build->versions, hash_span(name, own), build);
	}
}

static void
read_build(struct build *build, struct filter *filter)
{
	char *path = arena_string(&build->arena, span_of(build->path));
	struct reader reader;

	reader_init(&reader, &path, 1,
		    (struct reader_rules){&through_prof_parse, .refuses_coverage = true},
		    &filter->error);
	for (const struct record *record; (record = reader_next(&reader));) {
		build->kinds |= 1U << record->type.kind;
		if (record->type.kind == KIND_SYMBOL) {
			map_set_id(&build->names, name_id(record->key), build);
		} else if (record->type.kind == KIND_GCOV_FILE) {
			map_set_id(&build->names, file_id(record), build);
		} else if (record_has_samples(record)) {
			add_frame(build, record);
		} else if (record_has_counters(record)) {
			map_set_id(&build->names, name_id(record->name), build);
			map_set_id(&build->versions, version_id(record),
				   arena_copy(&build->arena, &record->hash, sizeof record->hash));
		}
	}
	reader_free(&reader);
}

static bool
is_stale(const struct build *build, struct span function, struct span checksum)
{
	const uint64_t name = name_id(function);

	return is_checksum(checksum) && map_get_id(&build->versioned, name) &&
	       !map_get_id(&build->versions, hash_span(name, checksum));
}

/*
 * A function that has no samples may still be in the build, unless the build's symbol list lacks
 * it too. The compiler finds an inlined frame only through those that it is inlined into.
 */
static bool
is_unfit_frame(void *context, const struct record *frame)
{
	struct build *build = context;
	struct span checksums = field_text(frame, TAG_CFG), key = frame->key;
	bool is_unfit =
	    (has_kind(build, KIND_SYMBOL) && !map_get_id(&build->names, name_id(frame->name))) ||
	    is_stale(build, frame->name, span_cut(&checksums, ','));

	for (struct step step; !is_unfit && path_next(&key, &step);)
		is_unfit = !step.mark && is_stale(build, step.name, span_cut(&checksums, ','));
	build->judged++;
	build->dropped += is_unfit;
	return is_unfit;
}

static void
pass_if_fitting(struct build *build, struct filter *filter, struct record *record)
{
	const uint64_t *hash = map_get_id(&build->versions, version_id(record));

	build->judged++;
	if (hash) {
		record->hash = *hash;
		write_record(&filter->out, record);
	} else if (!has_kind(build, record->type.kind) &&
		   map_get_id(&build->names, name_id(record->name))) {
		/* The first round of counters says nothing of the hashes of the second. */
		filter_pass(filter);
	} else {
		build->dropped++;
	}
}

static bool
can_judge(const struct build *build, const struct record *record, struct error *error)
{
	const enum kind kind = record->type.kind;

	if (record_has_samples(record) && !record_is_coverage(record))
		return has_kind(build, KIND_SYMBOL) ||
		       (build->versioned.len && record->type.suffixes & SUFFIX_PROBE) ||
		       fail(error,
			    "cannot tell which samples fit: that takes a symbol list in %s, or "
			    "pseudo-probe checksums in both profiles",
			    input_name(build->path));
	return has_kind(build, kind) || (kind == KIND_CS && has_kind(build, KIND_IR)) ||
	       fail(error, "cannot tell which %s records fit, since %s has none",
		    type_name(record->type).text, input_name(build->path));
}

static void
take_record(struct build *build, struct filter *filter, struct record *record,
	    struct profile *samples)
{
	if (record->type.kind == KIND_GCOV_FILE) {
		if (map_get_id(&build->names, file_id(record)))
			filter_pass(filter);
	} else if (!record_has_counters(record) && !record_has_samples(record)) {
		filter_pass(filter);
	} else if (!can_judge(build, record, &filter->error)) {
		return;
	} else if (record_has_counters(record)) {
		pass_if_fitting(build, filter, record);
	} else if (!profile_add(samples, record, &filter->error)) {
		reader_blame(&filter->in);
	}
}

void
select_fitting(struct filter *filter, const char *path)
{
	struct build build = {.path = path};
	struct profile samples;

	profile_init(&samples, SHAPES_ALL);
	if (!failed(&filter->error))
		read_build(&build, filter);
	for (struct record *record; (record = filter_next(filter));)
		take_record(&build, filter, record, &samples);
	if (!failed(&filter->error))
		erase_frames(&filter->out, &samples, (struct eraser){is_unfit_frame, &build, NULL});
	if (!build.judged)
		error_set(&filter->error,
			  "the input has no counters or samples for --fits to judge");
	else if (build.dropped == build.judged)
		error_set(&filter->error,
			  "no record fits %s; is that a profile of the same program?",
			  input_name(path));
	else if (build.dropped && !failed(&filter->error))
		inform("dropped %" PRIu64 " of %" PRIu64 " records, which do not fit %s",
		       build.dropped, build.judged, input_name(path));
	profile_free(&samples);
	map_free(&build.names);
	map_free(&build.versioned);
	map_free(&build.versions);
	arena_free(&build.arena);
}
