#include "presum/check-whole.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "presum/values.h"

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
check_counters(const struct pending_profile *pending, const struct import *import)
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

struct first_profile {
	const struct raw_profile *profile;
	const struct import *import;
};

static bool
fill_binary_sum(struct binary_sum *binary, void *context)
{
	const struct first_profile *first = context;

	if (!raw_layout_build(&binary->layout, first->profile, first->import))
		return false;
	if (binary->fingerprint.base)
		binary->code = raw_map_addresses(&binary->targets, &binary->layout, first->profile,
						 binary->fingerprint.base);
	return true;
}

enum check_result
identify_next_profile(struct presum_worker *worker, const struct import *import, bool may_refuse,
		      struct pending_profile *pending)
{
	struct raw_profile *profile = &pending->profile;

	if (!worker_find_next(worker, import))
		return failed(import->error) ? CHECK_FAILED : CHECK_DONE;
	*pending = (struct pending_profile){.start = worker->end,
					    .profile.origin = import->source->offset + worker->end};
	if (!pending_extend(pending, RAW_LONGEST_HEADER, import) ||
	    !raw_read_header(profile, import->error) ||
	    !pending_extend(pending, profile->header.values_start, import) ||
	    !(raw_check_whole(profile, import->error) || salvage_cut(profile, import)))
		return CHECK_FAILED;
	pending->fingerprint = raw_fingerprint(profile);
	pending->binary = binary_set_find(
	    worker->binaries, pending->fingerprint, may_refuse,
	    (struct binary_maker){fill_binary_sum, &(struct first_profile){profile, import}});
	if (pending->binary)
		return CHECK_MORE;
	worker->refused = pending->fingerprint;
	return failed(import->error) ? CHECK_FAILED : CHECK_NO_ROOM;
}

bool
check_profile(struct presum_worker *worker, const struct import *import,
	      struct pending_profile *pending)
{
	pending->counter_bits = raw_counter_bits(&pending->binary->layout, &pending->profile);
	if ((pending->counter_bits >= LIMIT_RAW_COUNTER && !check_counters(pending, import)) ||
	    !check_values(worker, pending, import))
		return false;
	*ARRAY_PUSH(worker->pending) = *pending;
	return true;
}

enum check_result
check_next_profile(struct presum_worker *worker, const struct import *import, bool may_refuse)
{
	struct pending_profile pending;
	const enum check_result result =
	    identify_next_profile(worker, import, may_refuse, &pending);

	return result != CHECK_MORE || check_profile(worker, import, &pending) ? result
									       : CHECK_FAILED;
}
