/* Turns the source locations of an instruction into line offsets and discriminators. */
#include "places.h"

#include "stream/name.h"
#include "stream/record.h"

/*
 * Clang packs three numbers into a discriminator, low bits first: the base, a duplication factor
 * and the number of a copy. This takes the next. A set low bit is a 0 by itself. Otherwise five
 * bits of value follow, and then a bit that announces seven higher ones.
 */
static uint32_t
take_component(uint32_t *packed)
{
	const uint32_t bits = *packed, low = bits >> 1 & 0x1f;

	if (bits & 1) {
		*packed >>= 1;
		return 0;
	}
	*packed >>= bits & 0x40 ? 14 : 7;
	return bits & 0x40 ? (bits >> 7 & 0x7f) << 5 | low : low;
}

/* Returns the discriminator that the compiler looks for in a profile, and sets *copies. */
static uint32_t
unpack_discriminator(uint32_t packed, uint32_t *copies)
{
	/* Three set bits mark a pseudo-probe. Bit 28 says that a base follows a shorter index. */
	if ((packed & 7) == 7 && packed > 7)
		return packed >> 28 & 1 ? packed >> 16 & 7 : packed >> 3 & 0xffff;

	const uint32_t base = take_component(&packed), factor = take_component(&packed);

	*copies = MAX(factor, 1);
	return base;
}

/* From release 16, GCC packs 8 bits of base, 7 of a duplication factor, and a copy's number. */
static uint32_t
unpack_gcc_discriminator(uint32_t packed, struct places *places)
{
	places->copies = MAX(packed >> 8 & 0x7f, 1);
	places->copy_number = packed >> 15;
	return packed & 0xff;
}

/*
 * GCC may split the body from a function and inline it again, as if called from the function's
 * first line. It reads the profile before any split, and so would not find that frame.
 */
static bool
is_rejoined(const struct source_frame *outer, const struct source_frame *inner)
{
	return outer->line == outer->start_line && span_equal(outer->function, inner->function);
}

void
places_look_up(struct places *places, struct module *module, struct site site)
{
	const bool is_packed = !module->has_fs_discriminators && !site.function->is_from_gcc;
	const size_t old_depth = places->frames.len;
	bool is_shared = true;

	places->frames.len = places->shared_frames = 0;
	if (!site.function->has_debug_info)
		return;
	symbolize(module->debug->dwarf, site_instruction(site)->address, &places->source);
	ARRAY_RESERVE(places->frames, places->source.frames.len);
	for (size_t i = places->source.frames.len; i--;) {
		const struct source_frame *source = &places->source.frames.items[i];
		struct inlined_place *frame = &places->frames.items[places->frames.len];
		const bool was_there = places->frames.len < old_depth;

		if (!source->function.len)
			break;
		if (site.function->is_from_gcc && i && is_rejoined(source, &source[-1]))
			continue;

		/* The function may have a better name than GCC's debug information gives it. */
		const bool is_named = site.function->is_from_gcc && !places->frames.len;
		const char *raw_name = is_named ? site.function->name.ptr : source->function.ptr;

		if (!was_there || frame->raw_name != raw_name) {
			frame->name =
			    is_named ? site.function->name
				     : name_pool_add(module->names,
						     name_spell(&module->arena, source->function));
			frame->raw_name = raw_name;
			is_shared = false;
		}
		places->shared_frames += is_shared;
		places->copies = 1;

		uint32_t base = source->discriminator;

		if (is_packed)
			base = unpack_discriminator(base, &places->copies);
		else if (site.function->numbers_copies)
			base = unpack_gcc_discriminator(base, places);

		const uint64_t place = place_of((source->line - source->start_line) & 0xffff, base);

		is_shared = is_shared && place == frame->place;
		frame->place = place;
		frame->discriminator = source->discriminator;
		places->frames.len++;
	}
}

void
places_free(struct places *places)
{
	free(places->frames.items);
	free(places->source.frames.items);
}
