#include "formats/raw/fingerprint.h"

#include "base/hash.h"
#include "formats/instr/sections.h"

/* A section's samples are spread evenly over it, and include its first and last bytes. */
enum { SAMPLES = 12, SAMPLE_BYTES = 2048, WORTH_SAMPLING = 512 << 10 };

/* A linker makes a build id with MD5, SHA-1 or a longer hash, or from 16 random bytes. */
enum { SHORTEST_TRUSTED_ID = 16 };

struct raw_hasher {
	uint64_t names, places, sizes, addresses, base, text;
};

uint64_t
raw_header_hash(const struct raw_header *h)
{
	uint64_t hash = hash_pair(h->flags, h->form.pointer_size + h->big_endian);

	for (size_t i = 0; i < RAW_SECTIONS; i++)
		hash = hash_pair(hash, h->sections[i].size);
	return hash_pair(hash, h->sections[RAW_BITMAPS].size ? h->bitmap_delta : 0);
}

/*
 * Hashes function records. This loop may see every record of every file, so it is inlined to give
 * 64-bit little-endian files a copy with constant sizes.
 */
static ALWAYS_INLINE struct raw_hasher
hash_records(struct raw_hasher h, const struct raw_header *header, struct span records,
	     unsigned pointer_size, bool big_endian)
{
	const struct raw_record_form form = header->form;
	const uint64_t delta = header->counters_delta;
	const unsigned bitmap = form.bitmap ? form.bitmap : 8;
	const unsigned last = form.bitmap_size ? form.bitmap_size : form.sites;

	for (const char *r = records.ptr; r < records.ptr + records.len; r += form.size) {
		uint64_t counters =
		    raw_pointer(r + form.counters, pointer_size, big_endian) - delta;
		uint64_t address = raw_pointer(r + form.address, pointer_size, big_endian);

		h.base = h.base ? h.base : address;
		h.names = hash_pair(h.names ^ load_le64(r), load_le64(r + 8));
		h.places = hash_pair(h.places ^ raw_wrap(counters, pointer_size),
				     raw_pointer(r + bitmap, pointer_size, big_endian));
		h.sizes =
		    hash_pair(h.sizes ^ load_le64(r + form.ncounters), load_le64(r + last - 4));
		h.addresses =
		    hash_pair(h.addresses, (address - h.base + 1) & (0 - (uint64_t)(address != 0)));
	}
	return h;
}

static void
hash_section(struct raw_hasher *hasher, struct ranges *ranges, const struct raw_profile *profile,
	     enum raw_section section, enum extent extent)
{
	const struct raw_header *h = &profile->header;
	const uint64_t start = raw_section_offset(profile, section);
	const uint64_t unit = section == RAW_FUNCTIONS ? h->form.size : 1;
	const uint64_t units = h->sections[section].size / unit;
	const uint64_t piece = (extent == EXTENT_WHOLE ? CHUNK_BYTES : SAMPLE_BYTES) / unit;
	const uint64_t spread = saturating_sub(units, piece) / (SAMPLES - 1) + 1;
	const uint64_t step = extent == EXTENT_WHOLE ? piece : MAX(piece, spread);

	for (uint64_t at = 0; at < units; at += step) {
		const struct span bytes =
		    ranges_read(ranges, start + at * unit, MIN(piece, units - at) * unit);

		if (section != RAW_FUNCTIONS)
			hasher->text = hash_span(hasher->text, bytes);
		else if (h->form.pointer_size == 8 && !h->big_endian)
			*hasher = hash_records(*hasher, h, bytes, 8, false);
		else
			*hasher =
			    hash_records(*hasher, h, bytes, h->form.pointer_size, h->big_endian);
	}
}

struct fingerprint
raw_fingerprint(struct ranges *ranges, const struct raw_profile *profile, enum extent extent)
{
	struct raw_hasher h = {0};

	hash_section(&h, ranges, profile, RAW_BINARY_IDS, EXTENT_WHOLE);
	hash_section(&h, ranges, profile, RAW_FUNCTIONS, extent);
	hash_section(&h, ranges, profile, RAW_NAMES, extent);
	hash_section(&h, ranges, profile, RAW_VTABLE_NAMES, extent);

	const uint64_t header_hash = raw_header_hash(&profile->header);
	const uint64_t records = hash_pair(hash_pair(h.names, h.places), h.sizes);

	return (struct fingerprint){header_hash, hash_pair(hash_pair(header_hash, h.text), records),
				    h.addresses, h.base};
}

/*
 * Whether an id looks like the result of a hash. One that a person typed is short, is text, or has
 * a pattern such as zeros, a count or a repeated word, in which the steps between bytes repeat.
 */
static bool
looks_hashed(struct span id)
{
	const uint8_t *bytes = span_bytes(id);
	bool has_step[256] = {false};
	size_t steps = 0, high_bytes = 0;

	for (size_t i = 1; i < id.len; i++) {
		const uint8_t step = (uint8_t)(bytes[i] - bytes[i - 1]);

		steps += !has_step[step];
		has_step[step] = true;
		high_bytes += bytes[i] >= 0x80;
	}
	return id.len >= SHORTEST_TRUSTED_ID && high_bytes > 0 && steps >= id.len * 3 / 4;
}

uint64_t
raw_trusted_build_id(struct ranges *ranges, const struct raw_profile *profile)
{
	const struct raw_header *h = &profile->header;
	struct error ignored = {0}; /* building the layout reports a bad id */

	if (h->sections[RAW_FUNCTIONS].size + h->sections[RAW_NAMES].size < WORTH_SAMPLING)
		return 0;

	struct cursor c = cur_over(ranges_read(ranges, raw_section_offset(profile, RAW_BINARY_IDS),
					       h->sections[RAW_BINARY_IDS].size),
				   "binary ids", &ignored);

	c.big_endian = h->big_endian;

	const struct span id = read_binary_id(&c, false);

	return cur_ok(&c) && looks_hashed(id) ? hash_span(0, id) | 1 : 0;
}
