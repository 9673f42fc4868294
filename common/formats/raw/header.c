/* Reads the header of a raw profile of any version, and locates its sections. */
#include "formats/raw/header.h"

#include <inttypes.h>

#define MAGIC_64 UINT64_C(0xff6c70726f667281)
#define MAGIC_32 UINT64_C(0xff6c70726f665281)

static const char *const section_names[] = {
    "binary ids", "function records", "counters",     "bitmaps", "uniform counters",
    "names",	  "vtable records",   "vtable names",
};
_Static_assert(COUNT_OF(section_names) == RAW_SECTIONS, "every section needs a name");

static bool
is_magic(uint64_t word)
{
	return word == MAGIC_64 || word == MAGIC_32;
}

bool
raw_sniff(struct span head)
{
	return head.len >= 8 &&
	       (is_magic(load64(head.ptr, false)) || is_magic(load64(head.ptr, true)));
}

static struct raw_record_form
record_form(unsigned version, unsigned pointer_size)
{
	struct raw_record_form form = {.pointer_size = pointer_size, .counters = 16};
	unsigned at = form.counters + pointer_size;

	if (version >= 11) /* skip the pointer to the uniform counters */
		at += pointer_size;
	if (version >= 9) {
		form.bitmap = at;
		at += pointer_size;
	}
	form.address = at;
	form.ncounters = at + 2 * pointer_size; /* past the pointer to its values */
	form.sites = form.ncounters + 4;
	form.value_kinds = version >= 10 ? 3 : 2;
	/* the last two of these bytes are padding, or a GPU's wave size */
	at = form.sites + (version >= 10 ? 8 : 4);
	if (version >= 9) {
		form.bitmap_size = at;
		at += 4;
	}
	form.size = at + padding8(at);
	return form;
}

/* The sizes and paddings that a header states. Those that its version lacks are 0. */
struct sizes {
	uint64_t binary_ids, functions, before_counters, counters, after_counters;
	uint64_t bitmaps, after_bitmaps, uniform, after_uniform, names, vtables, vtable_names;
};

static struct sizes
read_sizes(struct cursor *c, struct raw_header *h)
{
	struct sizes s = {0};

	if (h->version >= 7)
		s.binary_ids = cur_u64(c);
	s.functions = cur_u64(c);
	if (h->version >= 5)
		s.before_counters = cur_u64(c);
	s.counters = cur_u64(c);
	if (h->version >= 5)
		s.after_counters = cur_u64(c);
	if (h->version >= 9) {
		s.bitmaps = cur_u64(c);
		s.after_bitmaps = cur_u64(c);
	}
	if (h->version >= 11) {
		s.uniform = cur_u64(c);
		s.after_uniform = cur_u64(c);
		cur_take(c, 8); /* the delta of the uniform counters */
	}
	s.names = cur_u64(c);
	h->counters_delta = cur_u64(c);
	if (h->version >= 9)
		h->bitmap_delta = cur_u64(c);
	cur_take(c, 8); /* the address of the names */
	if (h->version >= 10) {
		s.vtables = cur_u64(c);
		s.vtable_names = cur_u64(c);
	}
	cur_take(c, 8); /* the last kind of value, which the version implies */
	if (h->version == 6)
		s.binary_ids = cur_u64(c);
	return s;
}

/*
 * Works out where each section starts. The sums saturate, so an absurd size cannot wrap around; it
 * only makes the file look cut short.
 */
static void
place_sections(struct raw_header *h, const struct sizes *s, uint64_t at)
{
	const uint64_t vtable_bytes = saturating_mul(s->vtables, h->vtable_size);
	const struct {
		uint64_t size, padding;
	} parts[RAW_SECTIONS] = {
	    [RAW_BINARY_IDS] = {s->binary_ids, 0},
	    [RAW_FUNCTIONS] = {saturating_mul(s->functions, h->form.size), s->before_counters},
	    [RAW_COUNTERS] = {saturating_mul(s->counters, h->counter_size), s->after_counters},
	    [RAW_BITMAPS] = {s->bitmaps, s->after_bitmaps},
	    [RAW_UNIFORM_COUNTERS] = {saturating_mul(s->uniform, 8), s->after_uniform},
	    [RAW_NAMES] = {s->names, padding8(s->names)},
	    [RAW_VTABLES] = {vtable_bytes, padding8(vtable_bytes)},
	    [RAW_VTABLE_NAMES] = {s->vtable_names, padding8(s->vtable_names)},
	};

	for (size_t i = 0; i < RAW_SECTIONS; i++) {
		h->sections[i].start = at;
		h->sections[i].size = parts[i].size;
		at = saturating_add(at, saturating_add(parts[i].size, parts[i].padding));
	}
	h->values_start = at;
}

bool
raw_read_header(struct raw_profile *profile, struct error *error)
{
	struct raw_header *h = &profile->header;
	struct cursor c = cur_over(profile->bytes, "header", error);

	*h = (struct raw_header){0};
	c.origin = profile->origin;
	c.when_cut = c.origin ? PROBLEM_NEXT_HEADER_CUT : PROBLEM_BAD_HEADER;
	if (profile->bytes.len >= 8 && !raw_sniff(profile->bytes))
		return cur_fail_as(
		    &c, PROBLEM_BAD_MAGIC,
		    "expected the magic number of another raw profile, found 0x%016" PRIx64,
		    load_le64(profile->bytes.ptr));
	h->big_endian = c.big_endian = raw_is_big_endian(profile->bytes);

	unsigned pointer_size = cur_u64(&c) == MAGIC_64 ? 8 : 4;

	h->flags = cur_u64(&c);
	h->version = (uint32_t)h->flags;
	if (h->version < RAW_OLDEST || h->version > RAW_NEWEST) {
		error_expect_elsewhere(error);
		error_expect_details(error, PROBLEM_RAW_VERSION, "%u %d", h->version, RAW_NEWEST);
		return cur_fail(&c, "expected a raw version from %d to %d, found %u", RAW_OLDEST,
				RAW_NEWEST, h->version);
	}
	h->counter_size = h->flags & FLAG_BYTE_COVERAGE ? 1 : 8;
	h->vtable_size = pointer_size == 8 ? 24 : 16;
	h->form = record_form(h->version, pointer_size);

	struct sizes sizes = read_sizes(&c, h);

	if (h->version >= 8 && sizes.binary_ids % 8)
		return cur_fail_as(&c, PROBLEM_BAD_HEADER,
				   "expected a multiple of 8 bytes of binary ids, found %" PRIu64,
				   sizes.binary_ids);
	place_sections(h, &sizes, c.pos);
	return check_flags(&c, h->flags) && cur_ok(&c);
}

struct cursor
raw_section(const struct raw_profile *profile, enum raw_section section, struct error *error)
{
	const uint64_t start = profile->header.sections[section].start;
	const uint64_t size = profile->header.sections[section].size;
	struct span rest = span_after(profile->bytes, (size_t)MIN(start, profile->bytes.len));
	struct cursor c = cur_over((struct span){rest.ptr, (size_t)MIN(size, rest.len)},
				   section_names[section], error);

	c.origin = saturating_add(profile->origin, start);
	c.big_endian = profile->header.big_endian;
	if (size > rest.len)
		(void)cur_fail_as(&c, PROBLEM_BAD_HEADER,
				  "cut short: expected %" PRIu64 " bytes, found %zu (%" PRIu64
				  " or more missing)",
				  size, rest.len,
				  profile->header.values_start - profile->bytes.len);
	return c;
}

bool
raw_check_whole(const struct raw_profile *profile, struct error *error)
{
	if (profile->header.values_start <= profile->bytes.len)
		return true;
	for (enum raw_section section = 0; section < RAW_SECTIONS; section++)
		raw_section(profile, section, error);
	return fail_as(error, PROBLEM_BAD_HEADER,
		       "padding at offset %" PRIu64 ": cut short: %" PRIu64
		       " or more bytes missing",
		       profile->origin + profile->bytes.len,
		       profile->header.values_start - profile->bytes.len);
}
