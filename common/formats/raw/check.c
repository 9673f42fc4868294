#include "formats/raw/check.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/raw/values.h"

/* Past this size, a file of many runs is declined, and the raw reader adds one run at a time. */
enum { MOST_PENDING_BYTES = 64 << 20 };

/* Skips the zeros between profiles, and returns whether another profile follows. */
static bool
find_next_profile(struct raw_worker *worker)
{
	struct source *source = worker->ranges.import->source;

	for (;; worker->next++) {
		if (!worker->ranges.may_seek)
			source_consume(source, (size_t)(worker->next - source->offset));

		const struct span bytes = ranges_read_on(&worker->ranges, worker->next, 1);

		if (bytes.len == 0 || bytes.ptr[0])
			return bytes.len > 0;
	}
}

/*
 * Salvages a profile that is cut short, if it has all its counters. Some of its names may be there
 * too. The sections are shortened to what the file has.
 */
static bool
salvage_cut(struct raw_profile *profile, const struct import *import)
{
	struct raw_header *h = &profile->header;

	if (h->sections[RAW_NAMES].start >= profile->bytes.len || !import_salvage(import))
		return false;
	for (enum raw_section s = RAW_NAMES; s < RAW_SECTIONS; s++) {
		h->sections[s].start = MIN(h->sections[s].start, profile->bytes.len);
		h->sections[s].size =
		    MIN(h->sections[s].size, profile->bytes.len - h->sections[s].start);
	}
	h->values_start = profile->bytes.len;
	return true;
}

/* Reads the header, and checks that the input has all the sections that it promises. */
static bool
read_header(struct raw_worker *worker, struct raw_profile *profile)
{
	const struct import *import = worker->ranges.import;

	profile->origin = worker->next;
	profile->bytes = ranges_read_on(&worker->ranges, profile->origin, RAW_LONGEST_HEADER);
	if (!raw_read_header(profile, import->error))
		return false;

	const uint64_t end = saturating_add(profile->origin, profile->header.values_start);

	if (ranges_read(&worker->ranges, end - 1, 1).len)
		return true;
	worker_hold(worker, profile);
	return raw_check_whole(profile, import->error) || salvage_cut(profile, import);
}

/*
 * Finds a profile's binary by its build id, and compares samples of its records and names with
 * those of the binary's first profile. The samples also show how far this run's addresses are
 * shifted.
 */
static bool
identify_by_samples(struct raw_worker *worker, struct pending_profile *pending, uint64_t build_id)
{
	struct binary_sum *binary = binary_set_find_build(worker->binaries, build_id);

	if (!binary || binary->needs_whole_check)
		return false;

	const struct fingerprint samples =
	    raw_fingerprint(&worker->ranges, &pending->profile, EXTENT_SAMPLES);

	if (samples.layout != binary->samples.layout ||
	    samples.addresses != binary->samples.addresses ||
	    (binary->fingerprint.base && !samples.base))
		return false;
	pending->binary = binary;
	pending->fingerprint = binary->fingerprint;
	pending->fingerprint.base += samples.base - binary->samples.base;
	pending->is_sampled = true;
	return true;
}

struct first_profile {
	struct raw_worker *worker;
	struct raw_profile *profile;
	uint64_t build_id;
};

static bool
fill_binary_sum(struct binary_sum *binary, void *context)
{
	const struct first_profile *first = context;
	struct ranges *ranges = &first->worker->ranges;

	worker_hold(first->worker, first->profile);
	if (failed(ranges->import->error) ||
	    !raw_layout_build(&binary->layout, first->profile, ranges->import))
		return false;
	if (binary->fingerprint.base)
		binary->code = raw_map_addresses(&binary->targets, &binary->layout, first->profile,
						 binary->fingerprint.base);
	binary->build_id = first->build_id;
	if (binary->build_id)
		binary->samples = raw_fingerprint(ranges, first->profile, EXTENT_SAMPLES);
	return true;
}

/* Hashes all of a profile's records and names, and decodes them if no binary has that hash. */
static void
identify_by_whole(struct raw_worker *worker, struct pending_profile *pending, uint64_t build_id,
		  bool may_refuse)
{
	struct first_profile first = {worker, &pending->profile, build_id};

	/* Do not read a large file only to learn that there is no room for it. */
	pending->fingerprint.header_hash = raw_header_hash(&pending->profile.header);
	if (may_refuse && worker->ranges.may_seek &&
	    binary_set_would_refuse(worker->binaries, pending->fingerprint))
		return;
	pending->fingerprint = raw_fingerprint(&worker->ranges, &pending->profile, EXTENT_WHOLE);
	if (!failed(worker->ranges.import->error))
		pending->binary =
		    binary_set_find(worker->binaries, pending->fingerprint, may_refuse,
				    (struct binary_maker){fill_binary_sum, &first});
}

enum check_result
identify_next_profile(struct raw_worker *worker, bool may_refuse, struct pending_profile *pending)
{
	const struct error *error = worker->ranges.import->error;

	if (!find_next_profile(worker))
		return failed(error) ? CHECK_FAILED : CHECK_DONE;
	*pending = (struct pending_profile){0};
	if (!read_header(worker, &pending->profile))
		return CHECK_FAILED;

	const uint64_t build_id =
	    worker->ranges.may_seek ? raw_trusted_build_id(&worker->ranges, &pending->profile) : 0;

	if (!build_id || !identify_by_samples(worker, pending, build_id))
		identify_by_whole(worker, pending, build_id, may_refuse);
	if (failed(error))
		return CHECK_FAILED;
	if (pending->binary)
		return CHECK_MORE;
	worker->refused = pending->fingerprint;
	return CHECK_NO_ROOM;
}

static bool
salvage_counter(const struct import *import)
{
	struct read_options options = *import->options;
	struct import lenient = *import;

	options.salvage |= options.salvages_counters;
	lenient.options = &options;
	return import_salvage(&lenient);
}

/*
 * Finds the counters that are too large to be real. Each is an error, or leaves its function out.
 */
static bool
refuse_huge_counters(const struct pending_profile *pending, const struct import *import)
{
	const struct raw_layout *layout = &pending->binary->layout;
	struct cursor c = raw_section(&pending->profile, RAW_COUNTERS, import->error);

	for (size_t i = 0; i < layout->functions.len; i++) {
		struct raw_function *f = &layout->functions.items[i];

		for (uint32_t n = raw_timestamp_counters(layout->flags);
		     raw_function_counts(f) && n < f->ncounters; n++) {
			c.pos = (size_t)f->counters_at + (size_t)n * 8;

			uint64_t count = load64(c.base + c.pos, c.big_endian);

			if (count <= LIMIT_RAW_COUNTER)
				continue;
			error_expect_details(c.error, PROBLEM_HUGE_COUNTER, "%" PRIu64, count);
			cur_error(&c, "%.*s: expected a count of at most 2^56, found %" PRIu64,
				  SPAN_BRIEF(f->name), count);
			if (!salvage_counter(import))
				return false;
			/* Leave it out. A salvaged layout is not used for any other profile. */
			f->name.len = 0;
		}
	}
	return true;
}

/*
 * Notes when each function of a temporal profile was first called. In a function that never ran,
 * the timestamp is still all zeros, or all ones with coverage bytes.
 */
static void
note_first_calls(struct raw_worker *worker, const struct pending_profile *pending)
{
	const struct raw_layout *layout = &pending->binary->layout;
	const char *counters = raw_bytes(&pending->profile, RAW_COUNTERS).ptr;
	const bool big_endian = pending->profile.header.big_endian;

	for (size_t i = 0; i < layout->functions.len; i++) {
		const struct raw_function *f = &layout->functions.items[i];
		const uint64_t time =
		    raw_function_counts(f) ? load64(counters + f->counters_at, big_endian) : 0;

		if (time != 0 && time != UINT64_MAX)
			*ARRAY_PUSH(worker->first_calls) = (struct first_call){f->name, time};
	}
}

static void
keep_counters(struct raw_worker *worker, struct pending_profile *pending)
{
	const struct raw_header *h = &pending->profile.header;
	const size_t lead = pending->binary->layout.counter_lead;
	const uint64_t start = raw_section_offset(&pending->profile, RAW_COUNTERS) + lead;
	const uint64_t size = h->sections[RAW_COUNTERS].size - lead;
	const enum counter_form form = h->counter_size == 1 ? COUNTERS_BYTES
				       : h->big_endian	    ? COUNTERS_BIG_ENDIAN
							    : COUNTERS_LITTLE_ENDIAN;

	for (uint64_t at = 0; at < size; at += CHUNK_BYTES) {
		const struct span chunk =
		    ranges_read(&worker->ranges, start + at, MIN(CHUNK_BYTES, size - at));

		pending->counter_bits |= counter_blocks_add(&worker->counter_blocks, chunk, form,
							    (size_t)(at / h->counter_size));
	}
}

static bool
check_counts(struct raw_worker *worker, struct pending_profile *pending)
{
	const struct import *import = worker->ranges.import;
	struct raw_profile *profile = &pending->profile;

	keep_counters(worker, pending);
	buf_put(&worker->bitmaps,
		ranges_read(&worker->ranges, raw_section_offset(profile, RAW_BITMAPS),
			    profile->header.sections[RAW_BITMAPS].size));

	const bool has_huge = pending->counter_bits >= LIMIT_RAW_COUNTER;
	const bool is_temporal = profile->header.flags & FLAG_TEMPORAL;

	if (has_huge || is_temporal)
		worker_hold(worker, profile);
	if (failed(import->error) || (has_huge && !refuse_huge_counters(pending, import)))
		return false;
	if (is_temporal)
		note_first_calls(worker, pending);
	return true;
}

bool
check_profile(struct raw_worker *worker, struct pending_profile *pending)
{
	if (!check_counts(worker, pending) || !check_values(worker, pending))
		return false;
	worker_push(worker, pending);
	return true;
}

/*
 * A call to an address that has no name may be a call to a function that another module overrides
 * in this run alone. Only all the records can tell. If such a call is pending, this marks the
 * binaries that were sampled as needing a whole check, and returns whether there were any.
 */
static bool
distrust_samples(const struct raw_worker *worker)
{
	bool has_nameless_call = false, has_sampled = false;

	for (size_t i = 0; i < worker->foreign_targets.len; i++) {
		const size_t value = worker->foreign_targets.items[i].value;

		has_nameless_call |= worker->values.items[value].value.kind == VALUE_ICALL;
	}
	for (size_t i = 0; has_nameless_call && i < worker->pending.len; i++) {
		const struct pending_profile *pending = &worker->pending.items[i];

		if (pending->is_sampled)
			pending->binary->needs_whole_check = has_sampled = true;
	}
	return has_sampled;
}

static enum check_result
check_to_end(struct raw_worker *worker, bool may_refuse)
{
	const uint64_t start = worker->next;
	struct pending_profile pending;
	enum check_result result;

	while ((result = identify_next_profile(worker, may_refuse, &pending)) == CHECK_MORE) {
		if (!check_profile(worker, &pending))
			return CHECK_FAILED;
		if (worker->ranges.import->source->can_reopen &&
		    worker->next - start > MOST_PENDING_BYTES &&
		    worker_holds(worker, worker->pending.len - 1, pending.binary))
			return CHECK_DECLINED;
	}
	return result;
}

enum check_result
check_all_profiles(struct raw_worker *worker, bool may_refuse)
{
	const uint64_t start = worker->next;
	enum check_result result;

	while ((result = check_to_end(worker, may_refuse)) == CHECK_DONE &&
	       distrust_samples(worker)) {
		worker_clear(worker);
		worker->next = start;
	}
	return result;
}
