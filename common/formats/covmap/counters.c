/* Sums the records of a profile by the names of an index; see counters.h. */
#include "formats/covmap/counters.h"

void
covmap_counters_init(struct covmap_counters *counters, struct covmap_index *index)
{
	*counters = (struct covmap_counters){
	    .index = index, .by_name = xcalloc(index->nnames, sizeof(struct profiled *))};
}

static struct profiled *
find_sum(struct covmap_counters *counters, const struct mapped_name *name,
	 const struct record *record)
{
	struct profiled **link = &counters->by_name[name->number];

	for (; *link; link = &(*link)->next)
		if ((*link)->hash == record->hash && (*link)->ncounts == record->ncounts)
			return *link;
	*link = arena_alloc(&counters->arena, sizeof **link);
	**link = (struct profiled){.hash = record->hash, .ncounts = record->ncounts};
	for (const struct function_map *map = name->maps; map; map = map->next)
		(*link)->has_map |= map->hash == record->hash;
	return *link;
}

static void
add_bitmap(struct profiled *sum, struct span digits, struct arena *arena)
{
	const size_t size = digits.len / 2;

	if (size > sum->bitmap_size) {
		char *longer = arena_array(arena, size, 1);

		if (sum->bitmap_size)
			memcpy(longer, sum->bitmap, sum->bitmap_size);
		sum->bitmap = longer;
		sum->bitmap_size = size;
	}
	for (size_t i = 0; i < size; i++)
		sum->bitmap[i] =
		    (char)((unsigned char)sum->bitmap[i] | hex_digit(digits.ptr[2 * i]) << 4 |
			   hex_digit(digits.ptr[2 * i + 1]));
}

void
covmap_counters_add(struct covmap_counters *counters, const struct record *record)
{
	const struct mapped_name *name = covmap_index_find(counters->index, record->name);

	counters->nrecords++;
	if (record->type.suffixes & SUFFIX_BYTE)
		counters->is_single_byte = true;
	if (!name)
		return;

	struct profiled *sum = find_sum(counters, name, record);
	const struct field *bitmap = record_field(record, TAG_BITMAP);

	if (bitmap)
		add_bitmap(sum, bitmap->text, &counters->arena);
	/* The counters of a pseudo record are not real ones. */
	if (record_field(record, TAG_PSEUDO) || record_heat(record) == 0)
		return;
	if (!sum->counts)
		sum->counts = arena_array(&counters->arena, sum->ncounts, sizeof *sum->counts);
	for (size_t i = 0; i < sum->ncounts; i++)
		sum->counts[i] =
		    MIN(saturating_add(sum->counts[i], record->counts[i]), COUNTER_MAX);
}

void
covmap_counters_free(struct covmap_counters *counters)
{
	free(counters->by_name);
	arena_free(&counters->arena);
}
