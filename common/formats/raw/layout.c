/* Maps, measures and frees the layout of a raw profile. layout-build.c builds it. */
#include "formats/raw/layout.h"

bool
raw_layout_read_ids(struct raw_layout *layout, struct cursor *c, bool padded)
{
	while (cur_more(c)) {
		struct span id = read_binary_id(c, padded);

		if (cur_ok(c))
			*ARRAY_PUSH(layout->binary_ids) = arena_span(&layout->arena, id);
	}
	return cur_ok(c);
}

static uint64_t
address_of(const struct raw_profile *profile, size_t function)
{
	const struct raw_header *h = &profile->header;

	return raw_pointer(raw_bytes(profile, RAW_FUNCTIONS).ptr + function * h->form.size +
			       h->form.address,
			   h->form.pointer_size, h->big_endian);
}

struct address_range
raw_map_addresses(struct map *map, const struct raw_layout *layout,
		  const struct raw_profile *profile, uint64_t base)
{
	const size_t count = raw_bytes(profile, RAW_FUNCTIONS).len / profile->header.form.size;
	struct address_range code = {UINT64_MAX, 0};

	map_reserve(map, count);
	for (size_t i = 0; i < count; i++) {
		struct raw_function *f = &layout->functions.items[i];
		const uint64_t address = address_of(profile, i);
		const struct raw_function *other = address ? map_get_id(map, address - base) : NULL;

		if (i + LOOK_AHEAD < count)
			map_prefetch_id(map, address_of(profile, i + LOOK_AHEAD) - base);
		/* If the linker merged identical functions, LLVM credits the lowest MD5. */
		if (address && (!other || f->id < other->id))
			map_set_id(map, address - base, f);
		if (address)
			code = (struct address_range){MIN(code.first, address),
						      MAX(code.last, address)};
	}
	return code;
}

void
raw_map_ids(struct map *map, const struct raw_layout *layout)
{
	struct raw_function *functions = layout->functions.items;

	map_reserve(map, layout->functions.len);
	for (size_t i = 0; i < layout->functions.len; i++) {
		if (i + LOOK_AHEAD < layout->functions.len)
			map_prefetch_id(map, functions[i + LOOK_AHEAD].id);
		if (!map_get_id(map, functions[i].id))
			map_put_id(map, functions[i].id, &functions[i]);
	}
}

size_t
raw_layout_size(const struct raw_layout *layout)
{
	return layout->functions.cap * sizeof(struct raw_function) +
	       name_list_size(&layout->vtable_names) + layout->arena.size;
}

void
raw_layout_free(struct raw_layout *layout)
{
	free(layout->functions.items);
	name_list_free(&layout->vtable_names);
	arena_free(&layout->arena);
	free(layout->with_values.items);
	free(layout->binary_ids.items);
}
