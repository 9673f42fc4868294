#include "presum/skim.h"

#include "base/bounds.h"
#include "presum/targets.h"
#include "presum/values.h"

struct skim {
	struct folder *folder;
	const struct import *import;
	struct part part;
	struct raw_hasher hasher;
};

/* Consumes as many units as the window has, up to an offset in the profile. Empty at the end. */
static struct span
next_piece(const struct skim *s, uint64_t end, size_t unit)
{
	struct source *source = s->import->source;
	const uint64_t left = end - (source->offset - s->part.profile.origin);

	source_fill(source, MIN(left, unit), s->import->error);

	const size_t len =
	    left <= source->bytes.len ? (size_t)left : source->bytes.len - source->bytes.len % unit;
	const struct span piece = {source->bytes.ptr, len};

	source_consume(source, len);
	return piece;
}

static bool
has_reached(const struct skim *s, uint64_t offset)
{
	return s->import->source->offset - s->part.profile.origin == offset;
}

static bool
skip_to(const struct skim *s, uint64_t offset)
{
	while (next_piece(s, offset, 1).len)
		continue;
	return has_reached(s, offset);
}

static bool
skim_section(struct skim *s, enum raw_section section)
{
	const struct raw_header *h = &s->part.profile.header;
	const uint64_t end = saturating_add(h->sections[section].start, h->sections[section].size);
	const size_t unit = raw_piece_unit(h, section);
	size_t done = 0;

	if (!skip_to(s, h->sections[section].start))
		return false;
	for (struct span piece; (piece = next_piece(s, end, unit)).len; done += piece.len) {
		if (section == RAW_COUNTERS)
			s->part.counter_bits |= patches_add(&s->folder->patches, piece, done / 8);
		else if (section == RAW_BITMAPS)
			buf_put(&s->folder->bitmaps, piece);
		else
			raw_hash_piece(&s->hasher, h, section, piece);
	}
	return has_reached(s, end);
}

/* From here on the part is what is left of the profile: its vtables and values, held whole. */
static bool
take_rest(struct skim *s)
{
	struct raw_profile *profile = &s->part.profile;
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
	if (!part_extend(&s->part, h->values_start, s->import) ||
	    profile->bytes.len < h->values_start)
		return false;
	raw_hash_piece(&s->hasher, h, RAW_VTABLE_NAMES, raw_bytes(profile, RAW_VTABLE_NAMES));
	return true;
}

static bool
can_skim(const struct raw_header *h, const struct group *like)
{
	return !h->big_endian && !(h->flags & (FLAG_BYTE_COVERAGE | FLAG_TEMPORAL)) &&
	       !like->has_moving_targets && !like->layout.counter_lead;
}

static bool
skim_sections(struct skim *s)
{
	struct part *part = &s->part;

	for (enum raw_section section = 0; section < RAW_VTABLES; section++)
		if (!skim_section(s, section))
			return false;

	const struct raw_header whole = part->profile.header;

	if (part->counter_bits >= LIMIT_RAW_COUNTER || !take_rest(s))
		return false;

	part->print = raw_hasher_finish(&s->hasher, &whole);
	part->group = groups_find(s->folder->groups, part->print, true, (struct group_maker){0});
	return part->group && !part->group->layout.counter_lead &&
	       !targets_have_moved(part->group, part->print) &&
	       fold_check_values(s->folder, part, s->import);
}

enum fold_step
skim_raw(struct folder *folder, const struct import *import)
{
	while (fold_find_next(folder, import)) {
		source_consume(import->source, folder->end);

		struct skim s = {folder, import, .part.profile.origin = import->source->offset};

		if (!part_extend(&s.part, RAW_LONGEST_HEADER, import) ||
		    !raw_read_header(&s.part.profile, import->error))
			return FOLD_FAILED;

		const struct raw_header *h = &s.part.profile.header;
		const struct group *like = groups_guess(folder->groups, raw_outline(h));

		if (!like) {
			folder->refused = (struct fingerprint){.outline = raw_outline(h)};
			return FOLD_UNEXPECTED;
		}
		if (!can_skim(h, like) || !skim_sections(&s))
			return FOLD_DECLINED;
		fold_push_skimmed(folder, s.part);
		if (fold_repeats_itself(folder, import))
			return FOLD_DECLINED;
	}
	return failed(import->error) ? FOLD_FAILED : FOLD_END;
}
