#include "presum/sums.h"

#include "base/cpu.h"

/* The inner loops are plain C for the vectoriser. Each is compiled twice: see base/cpu.h. */

static ALWAYS_INLINE uint64_t
or_words(const char *words, size_t count)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < count; i++)
		bits |= load64(words + i * 8, host_is_big_endian());
	return bits;
}

static ALWAYS_INLINE void
add_words(uint64_t *restrict sums, const char *restrict words, size_t count, bool big_endian,
	  uint64_t weight)
{
	if (big_endian != host_is_big_endian() || weight != 1)
		for (size_t i = 0; i < count; i++)
			sums[i] += load64(words + i * 8, big_endian) * weight;
	else
		for (size_t i = 0; i < count; i++)
			sums[i] += load64(words + i * 8, host_is_big_endian());
}

static TARGET_WIDE uint64_t
or_words_wide(const char *words, size_t count)
{
	return or_words(words, count);
}

static TARGET_WIDE void
add_words_wide(uint64_t *restrict sums, const char *restrict words, size_t count, bool big_endian,
	       uint64_t weight)
{
	add_words(sums, words, count, big_endian, weight);
}

static struct span
counters_of(const struct raw_layout *layout, const struct raw_profile *profile)
{
	return span_after(raw_bytes(profile, RAW_COUNTERS), layout->counter_lead);
}

uint64_t
raw_counter_bits(const struct raw_layout *layout, const struct raw_profile *profile)
{
	const struct span counters = counters_of(layout, profile);

	if (profile->header.counter_size == 1)
		return 1;

	uint64_t bits = cpu_is_wide() ? or_words_wide(counters.ptr, counters.len / 8)
				      : or_words(counters.ptr, counters.len / 8);

	return profile->header.big_endian == host_is_big_endian() ? bits : swap64(bits);
}

static uint64_t
add_counter(uint64_t sum, uint64_t count)
{
	return MIN(saturating_add(sum, count), COUNTER_MAX);
}

static void
add_counters(struct raw_sums *sums, const struct raw_layout *layout,
	     const struct raw_profile *profile, uint64_t weight)
{
	const char *from = counters_of(layout, profile).ptr;
	const size_t count = raw_counter_count(layout);
	const bool big_endian = profile->header.big_endian, is_safe = sums->bound <= COUNTER_MAX;
	uint64_t *to = sums->counters;

	/* A coverage byte is cleared when its block runs. */
	if (profile->header.counter_size == 1)
		for (size_t i = 0; i < count; i++)
			to[i] = add_counter(to[i], from[i] ? 0 : weight);
	else if (is_safe && cpu_is_wide())
		add_words_wide(to, from, count, big_endian, weight);
	else if (is_safe)
		add_words(to, from, count, big_endian, weight);
	else
		for (size_t i = 0; i < count; i++)
			to[i] = add_counter(
			    to[i], saturating_mul(load64(from + i * 8, big_endian), weight));
}

static void
or_bytes(uint8_t *restrict to, const uint8_t *restrict from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] |= from[i];
}

/*
 * Allocates the sums if need be, and adds everything except the counters. The array has spare
 * counters at its end, so that a last block can be added whole.
 */
static void
begin_adding(struct raw_sums *sums, const struct raw_layout *layout, const char *bitmaps,
	     uint64_t counter_bits, uint64_t weight)
{
	if (!sums->counters) {
		sums->counters =
		    xcalloc(raw_counter_count(layout) + BLOCK_COUNTERS, sizeof *sums->counters);
		sums->bitmaps = xcalloc(layout->bitmap_bytes, 1);
	}
	sums->profiles = saturating_add(sums->profiles, weight);
	sums->bound = saturating_add(sums->bound, saturating_mul(counter_bits, weight));
	or_bytes(sums->bitmaps, (const uint8_t *)bitmaps, layout->bitmap_bytes);
}

void
raw_sums_add(struct raw_sums *sums, const struct raw_layout *layout,
	     const struct raw_profile *profile, uint64_t counter_bits, uint64_t weight)
{
	begin_adding(sums, layout, raw_bytes(profile, RAW_BITMAPS).ptr, counter_bits, weight);
	add_counters(sums, layout, profile, weight);
}

void
raw_sums_add_sparse(struct raw_sums *sums, const struct raw_layout *layout,
		    struct sparse_profile sparse, uint64_t counter_bits, uint64_t weight)
{
	begin_adding(sums, layout, sparse.bitmaps, counter_bits, weight);

	const bool is_plain = weight == 1 && sums->bound <= COUNTER_MAX;
	uint64_t *counters = sums->counters;

	for (size_t i = 0; i < sparse.nblocks; i++) {
		const uint64_t *restrict from = sparse.blocks[i].counts;
		uint64_t *restrict to = counters + sparse.blocks[i].at;

		PREFETCH(counters + sparse.blocks[MIN(i + FAR_AHEAD, sparse.nblocks - 1)].at);
		if (is_plain)
			for (size_t n = 0; n < BLOCK_COUNTERS; n++)
				to[n] += from[n];
		else
			for (size_t n = 0; n < BLOCK_COUNTERS; n++)
				to[n] = add_counter(to[n], saturating_mul(from[n], weight));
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

	if (sums->bound <= COUNTER_MAX)
		add_words(sums->counters, (const char *)other->counters, count,
			  host_is_big_endian(), 1);
	else
		for (size_t i = 0; i < count; i++)
			sums->counters[i] = add_counter(sums->counters[i], other->counters[i]);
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
