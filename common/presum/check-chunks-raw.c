#include "presum/check-chunks.h"

#include "base/bounds.h"
#include "presum/targets.h"
#include "presum/values.h"

struct chunk_reader {
	struct presum_worker *worker;
	const struct import *import;
	struct pending_profile pending;
	struct raw_hasher hasher;
};

/*
 * Consumes and returns as many whole units as the window holds, up to the offset end in the
 * profile. The chunk is empty when there are no more.
 */
static struct span
next_chunk(const struct chunk_reader *s, uint64_t end, size_t unit)
{
	struct source *source = s->import->source;
	const uint64_t left = end - (source->offset - s->pending.profile.origin);

	source_fill(source, MIN(left, unit), s->import->error);

	const size_t len =
	    left <= source->bytes.len ? (size_t)left : source->bytes.len - source->bytes.len % unit;
	const struct span chunk = {source->bytes.ptr, len};

	source_consume(source, len);
	return chunk;
}

static bool
has_reached(const struct chunk_reader *s, uint64_t offset)
{
	return s->import->source->offset - s->pending.profile.origin == offset;
}

static bool
skip_to(const struct chunk_reader *s, uint64_t offset)
{
	while (next_chunk(s, offset, 1).len)
		continue;
	return has_reached(s, offset);
}

static bool
check_section(struct chunk_reader *s, enum raw_section section)
{
	const struct raw_header *h = &s->pending.profile.header;
	const uint64_t end = saturating_add(h->sections[section].start, h->sections[section].size);
	const size_t unit = raw_chunk_unit(h, section);
	size_t done = 0;

	if (!skip_to(s, h->sections[section].start))
		return false;
	for (struct span chunk; (chunk = next_chunk(s, end, unit)).len; done += chunk.len) {
		if (section == RAW_COUNTERS)
			s->pending.counter_bits |=
			    counter_blocks_add(&s->worker->counter_blocks, chunk, done / 8);
		else if (section == RAW_BITMAPS)
			buf_put(&s->worker->bitmaps, chunk);
		else
			raw_hash_chunk(&s->hasher, h, section, chunk);
	}
	return has_reached(s, end);
}

/*
 * Reads the rest of the profile, its vtables and values, into the window. The header is adjusted as
 * if the profile started there, so that the code for whole profiles can check it.
 */
static bool
take_rest(struct chunk_reader *s)
{
	struct raw_profile *profile = &s->pending.profile;
	struct raw_header *h = &profile->header;
	const uint64_t start = h->sections[RAW_VTABLES].start;

	if (!skip_to(s, start))
		return false;
	profile->origin += start;
	profile->bytes = s->import->source->bytes;
	h->values_start -= start;
	memset(h->sections, 0, RAW_VTABLES * sizeof *h->sections);
	for (enum raw_section section = RAW_VTABLES; section < RAW_SECTIONS; section++)
		h->sections[section].start -= start;
	if (!pending_extend(&s->pending, h->values_start, s->import) ||
	    profile->bytes.len < h->values_start)
		return false;
	raw_hash_chunk(&s->hasher, h, RAW_VTABLE_NAMES, raw_bytes(profile, RAW_VTABLE_NAMES));
	return true;
}

static bool
can_check_in_chunks(const struct raw_header *h, const struct binary_sum *like)
{
	return !h->big_endian && !(h->flags & (FLAG_BYTE_COVERAGE | FLAG_TEMPORAL)) &&
	       !like->has_moving_targets && !like->layout.counter_lead;
}

static bool
check_sections(struct chunk_reader *s)
{
	struct pending_profile *pending = &s->pending;

	for (enum raw_section section = 0; section < RAW_VTABLES; section++)
		if (!check_section(s, section))
			return false;

	const struct raw_header whole = pending->profile.header;

	if (pending->counter_bits >= LIMIT_RAW_COUNTER || !take_rest(s))
		return false;

	pending->fingerprint = raw_hasher_finish(&s->hasher, &whole);
	pending->binary = binary_set_find(s->worker->binaries, pending->fingerprint, true,
					  (struct binary_maker){0});
	return pending->binary && !pending->binary->layout.counter_lead &&
	       !targets_have_moved(pending->binary, pending->fingerprint) &&
	       check_values(s->worker, pending, s->import);
}

enum check_result
check_raw_chunks(struct presum_worker *worker, const struct import *import)
{
	while (worker_find_next(worker, import)) {
		source_consume(import->source, worker->end);

		struct chunk_reader s = {worker, import,
					 .pending.profile.origin = import->source->offset};

		if (!pending_extend(&s.pending, RAW_LONGEST_HEADER, import) ||
		    !raw_read_header(&s.pending.profile, import->error))
			return CHECK_FAILED;

		const struct raw_header *h = &s.pending.profile.header;
		const struct binary_sum *like =
		    binary_set_guess(worker->binaries, raw_header_hash(h));

		if (!like) {
			worker->refused = (struct fingerprint){.header_hash = raw_header_hash(h)};
			return CHECK_NEW_BINARY;
		}
		if (!can_check_in_chunks(h, like) || !check_sections(&s))
			return CHECK_DECLINED;
		worker_push_sparse(worker, s.pending);
		if (worker_holds_many_runs(worker, import))
			return CHECK_DECLINED;
	}
	return failed(import->error) ? CHECK_FAILED : CHECK_DONE;
}
