#include "formats/raw/sums.h"

static uint64_t
add_counter(uint64_t sum, uint64_t count)
{
	return MIN(saturating_add(sum, count), COUNTER_MAX);
}

static void
or_bytes(uint8_t *restrict to, const uint8_t *restrict from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] |= from[i];
}

void
raw_sums_add(struct raw_sums *sums, const struct raw_layout *layout, struct raw_counts counts,
	     uint64_t weight)
{
	if (!sums->counters) {
		/* There are spare counters at the end, so that a last block can be added whole. */
		sums->counters =
		    xcalloc(raw_counter_count(layout) + BLOCK_COUNTERS, sizeof *sums->counters);
		sums->bitmaps = xcalloc(layout->bitmap_bytes, 1);
	}
	sums->profiles = saturating_add(sums->profiles, weight);
	sums->bound = saturating_add(sums->bound, saturating_mul(counts.counter_bits, weight));
	or_bytes(sums->bitmaps, (const uint8_t *)counts.bitmaps, layout->bitmap_bytes);

	const bool is_plain = weight == 1 && sums->bound <= COUNTER_MAX;
	uint64_t *counters = sums->counters;

	for (size_t i = 0; i < counts.nblocks; i++) {
		const char *restrict from = counts.blocks[i].bytes;
		uint64_t *restrict to = counters + counts.blocks[i].at;

		PREFETCH(counters + counts.blocks[MIN(i + FAR_AHEAD, counts.nblocks - 1)].at);
		if (is_plain)
			for (size_t n = 0; n < BLOCK_COUNTERS; n++)
				to[n] += load_le64(from + n * 8);
		else
			for (size_t n = 0; n < BLOCK_COUNTERS; n++)
				to[n] = add_counter(
				    to[n], saturating_mul(load_le64(from + n * 8), weight));
	}
}

static struct map_probe
probe_for(const struct raw_sums *sums, const struct raw_value *value)
{
	const struct value *v = &value->value;
	const uint64_t where =
	    (uint64_t)value->function << 32 ^ v->site << 16 ^ v->repeat << 2 ^ v->kind;

	return map_probe(&sums->value_index, hash_pair(where, v->id));
}

static void
add_value(struct raw_sums *sums, const struct raw_value *value, uint64_t weight)
{
	struct map_probe probe = probe_for(sums, value);
	struct raw_value *sum;

	while ((sum = map_next(&sums->value_index, &probe)) && raw_value_compare(sum, value) != 0)
		continue;
	if (!sum) {
		sum = *ARRAY_PUSH(sums->values) = arena_copy(&sums->arena, value, sizeof *value);
		sum->value.count = 0;
		map_insert(&sums->value_index, probe.hash, sum);
	}
	sum->value.count =
	    saturating_add(sum->value.count, saturating_mul(value->value.count, weight));
}

/* Reading a file evicts the index from the cache, so this prefetches slots and then their sums. */
void
raw_sums_add_values(struct raw_sums *sums, const struct raw_value *values, size_t count,
		    uint64_t weight)
{
	for (size_t i = 0; i < count; i++) {
		const struct map_slot *slots = sums->value_index.slots;

		if (sums->value_index.len && i + FAR_AHEAD < count) {
			const struct raw_value *sum =
			    slots[probe_for(sums, &values[i + LOOK_AHEAD]).at].item;

			PREFETCH(&slots[probe_for(sums, &values[i + FAR_AHEAD]).at]);
			if (sum) {
				PREFETCH(sum);
				PREFETCH(&sum->function);
			}
		}
		add_value(sums, &values[i], weight);
	}
}

void
raw_sums_absorb(struct raw_sums *sums, struct raw_sums *other, const struct raw_layout *layout)
{
	if (!sums->counters) {
		*sums = *other;
		*other = (struct raw_sums){0};
		return;
	}
	if (!other->counters)
		return;
	sums->profiles = saturating_add(sums->profiles, other->profiles);
	sums->bound = saturating_add(sums->bound, other->bound);

	const size_t count = raw_counter_count(layout);
	uint64_t *restrict to = sums->counters;
	const uint64_t *restrict from = other->counters;

	if (sums->bound <= COUNTER_MAX)
		for (size_t i = 0; i < count; i++)
			to[i] += from[i];
	else
		for (size_t i = 0; i < count; i++)
			to[i] = add_counter(to[i], from[i]);
	or_bytes(sums->bitmaps, other->bitmaps, layout->bitmap_bytes);

	struct raw_value *values = xmalloc_array(other->values.len, sizeof *values);

	for (size_t i = 0; i < other->values.len; i++)
		values[i] = *other->values.items[i];
	raw_sums_add_values(sums, values, other->values.len, 1);
	free(values);
	raw_sums_free(other);
}

void
raw_sums_free(struct raw_sums *sums)
{
	free(sums->counters);
	free(sums->bitmaps);
	free(sums->values.items);
	map_free(&sums->value_index);
	arena_free(&sums->arena);
	*sums = (struct raw_sums){0};
}
