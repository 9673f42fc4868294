#include "presum/fingerprint.h"

#include "base/hash.h"

enum { TEXT_UNIT = 4096 };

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

size_t
raw_chunk_unit(const struct raw_header *header, enum raw_section section)
{
	return section == RAW_FUNCTIONS ? header->form.size : TEXT_UNIT;
}

void
raw_hash_chunk(struct raw_hasher *hasher, const struct raw_header *h, enum raw_section section,
	       struct span chunk)
{
	if (section == RAW_FUNCTIONS && h->form.pointer_size == 8 && !h->big_endian)
		*hasher = hash_records(*hasher, h, chunk, 8, false);
	else if (section == RAW_FUNCTIONS)
		*hasher = hash_records(*hasher, h, chunk, h->form.pointer_size, h->big_endian);
	else if (section == RAW_BINARY_IDS || section == RAW_NAMES || section == RAW_VTABLE_NAMES)
		for (size_t at = 0; at < chunk.len; at += TEXT_UNIT)
			hasher->text =
			    hash_span(hasher->text, (struct span){chunk.ptr + at,
								  MIN(chunk.len - at, TEXT_UNIT)});
}

struct fingerprint
raw_hasher_finish(const struct raw_hasher *h, const struct raw_header *header)
{
	const uint64_t header_hash = raw_header_hash(header);
	const uint64_t records = hash_pair(hash_pair(h->names, h->places), h->sizes);

	return (struct fingerprint){header_hash,
				    hash_pair(hash_pair(header_hash, h->text), records),
				    h->addresses, h->base};
}

struct fingerprint
raw_fingerprint(const struct raw_profile *profile)
{
	struct raw_hasher hasher = {0};

	for (enum raw_section section = 0; section < RAW_SECTIONS; section++)
		raw_hash_chunk(&hasher, &profile->header, section, raw_bytes(profile, section));
	return raw_hasher_finish(&hasher, &profile->header);
}
