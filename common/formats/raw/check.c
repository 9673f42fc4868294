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

struct first_profile {
	struct raw_worker *worker;
	struct raw_profile *profile;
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
	return true;
}

/*
 * Finds a profile's binary, or decodes the profile to make one. A record has the MD5 of its name,
 * so equal records mean equal names. A build id alone proves nothing, as it may have been set by
 * hand.
 */
static void
identify(struct raw_worker *worker, struct pending_profile *pending, bool may_refuse)
{
	struct ranges *ranges = &worker->ranges;
	struct raw_profile *profile = &pending->profile;
	struct fingerprint *fingerprint = &pending->fingerprint;

	/* Do not read a large file only to learn that there is no room for it. */
	fingerprint->header_hash = raw_header_hash(&profile->header);
	if (may_refuse && ranges->may_seek &&
	    binary_set_would_refuse(worker->binaries, *fingerprint))
		return;
	*fingerprint = raw_fingerprint(ranges, profile);
	if (ranges->may_seek && profile->header.sections[RAW_BINARY_IDS].size)
		pending->binary = binary_set_find_records(worker->binaries, fingerprint->records);
	if (pending->binary)
		return;
	fingerprint->layout = raw_hash_names(ranges, profile, fingerprint->records);
	if (!failed(ranges->import->error))
		pending->binary =
		    binary_set_find(worker->binaries, *fingerprint, may_refuse,
				    (struct binary_maker){
					fill_binary_sum, &(struct first_profile){worker, profile}});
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
	identify(worker, pending, may_refuse);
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

enum check_result
check_all_profiles(struct raw_worker *worker, bool may_refuse)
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
