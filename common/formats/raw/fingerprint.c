#include "formats/raw/fingerprint.h"

#include "base/hash.h"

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
 * Hashes function records. This loop sees every record of every file, so it is inlined to give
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
	     enum raw_section section)
{
	const struct raw_header *h = &profile->header;
	const uint64_t start = raw_section_offset(profile, section);
	const uint64_t unit = section == RAW_FUNCTIONS ? h->form.size : 1;
	const uint64_t units = h->sections[section].size / unit;
	const uint64_t piece = CHUNK_BYTES / unit;

	for (uint64_t at = 0; at < units; at += piece) {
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
raw_fingerprint(struct ranges *ranges, const struct raw_profile *profile)
{
	struct raw_hasher h = {0};

	hash_section(&h, ranges, profile, RAW_BINARY_IDS);
	hash_section(&h, ranges, profile, RAW_FUNCTIONS);
	hash_section(&h, ranges, profile, RAW_VTABLE_NAMES);

	const uint64_t header_hash = raw_header_hash(&profile->header);
	const uint64_t records = hash_pair(hash_pair(h.names, h.places), h.sizes);

	return (struct fingerprint){.header_hash = header_hash,
				    .records = hash_pair(hash_pair(header_hash, h.text), records),
				    .addresses = h.addresses,
				    .base = h.base};
}

uint64_t
raw_hash_names(struct ranges *ranges, const struct raw_profile *profile, uint64_t records)
{
	struct raw_hasher h = {.text = records};

	hash_section(&h, ranges, profile, RAW_NAMES);
	return h.text;
}
