#include "formats/instr/repeats.h"

#include "base/bounds.h"
#include "formats/instr/flags.h"
#include "stream/name.h"

/* Sums stay below this bit, so adding needs no other check. It rules out pseudo counts too. */
enum { SUM_BITS = 62 };

struct repeat {
	uint64_t id, hash;
	struct span raw_name;
	size_t first_sum;
	uint32_t ncounts;
	bool was_added;
};

bool
repeats_begin(struct repeats *repeats, uint64_t flags)
{
	if (repeats->state == REPEATS_IDLE && (uint32_t)flags >= INDEXED_VALUES) {
		repeats->state = REPEATS_LEARNING;
		repeats->flags = flags;
	} else if (repeats->state == REPEATS_LEARNING) {
		repeats->state = REPEATS_ADDING;
	}
	repeats->expected = 0;
	return repeats->state != REPEATS_IDLE && repeats->flags == flags;
}

/* The number of counters, if the item is one function with no bitmap and no values; else 0. */
static uint32_t
plain_counters(const struct repeats *repeats, const struct cursor *data)
{
	const uint64_t no_values = 8; /* a block of 8 bytes, and of no kinds */
	const size_t tail = (uint32_t)repeats->flags >= INDEXED_BITMAPS ? 16 : 8;

	if (data->len < 24 + tail || data->len % 8)
		return 0;

	const size_t count = (data->len - 16 - tail) / 8;
	const uint8_t *end = data->base + data->len;

	return count <= LIMIT_COUNTERS && load_le64(data->base + 8) == count &&
		       load_le64(end - 8) == no_values && (tail == 8 || load_le64(end - 16) == 0)
		   ? (uint32_t)count
		   : 0;
}

static void
learn(struct repeats *repeats, const struct disk_item *item, uint32_t ncounts)
{
	if (item->key.len > LIMIT_NAME_BYTES)
		return;
	*ARRAY_PUSH(repeats->functions) =
	    (struct repeat){.id = item->hash,
			    .hash = load_le64(item->data.base),
			    .raw_name = arena_span(&repeats->names, item->key),
			    .first_sum = repeats->sums.len,
			    .ncounts = ncounts};
	ARRAY_RESERVE(repeats->sums, repeats->sums.len + ncounts);
	memset(repeats->sums.items + repeats->sums.len, 0, ncounts * sizeof(uint64_t));
	repeats->sums.len += ncounts;
}

static struct repeat *
find(struct repeats *repeats, uint64_t id)
{
	struct repeat *functions = repeats->functions.items;

	if (repeats->expected < repeats->functions.len && functions[repeats->expected].id == id)
		return &functions[repeats->expected++];
	if (repeats->by_id.len == 0)
		for (size_t i = 0; i < repeats->functions.len; i++)
			map_set_id(&repeats->by_id, functions[i].id, &functions[i]);

	struct repeat *found = map_get_id(&repeats->by_id, id);

	if (found)
		repeats->expected = (size_t)(found - functions) + 1;
	return found;
}

static bool
add(uint64_t *sums, const uint8_t *counts, size_t count)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < count; i++) {
		const uint64_t value = load_le64(counts + i * 8);

		bits |= value | (sums[i] += value);
	}
	for (size_t i = 0; UNLIKELY(bits >> SUM_BITS) && i < count; i++)
		sums[i] -= load_le64(counts + i * 8);
	return bits >> SUM_BITS == 0;
}

bool
repeats_take(struct repeats *repeats, const struct disk_item *item)
{
	const uint32_t ncounts = plain_counters(repeats, &item->data);

	if (ncounts && repeats->state == REPEATS_LEARNING)
		learn(repeats, item, ncounts);
	if (!ncounts || repeats->state == REPEATS_LEARNING)
		return false;

	struct repeat *f = find(repeats, item->hash);

	if (!f || f->hash != load_le64(item->data.base) || f->ncounts != ncounts ||
	    !span_equal(f->raw_name, item->key) ||
	    !add(repeats->sums.items + f->first_sum, item->data.base + 16, ncounts))
		return false;
	f->was_added = true;
	return true;
}

void
repeats_finish(struct repeats *repeats, struct sink sink)
{
	const struct type type = type_of_flags(repeats->flags);

	for (size_t i = 0; i < repeats->functions.len; i++) {
		const struct repeat *f = &repeats->functions.items[i];

		if (f->was_added)
			sink_put(sink,
				 &(struct record){.name = name_spell(&repeats->names, f->raw_name),
						  .hash = f->hash,
						  .counts = repeats->sums.items + f->first_sum,
						  .ncounts = f->ncounts,
						  .type = type_for_hash(type, f->hash)});
	}
	free(repeats->functions.items);
	free(repeats->sums.items);
	map_free(&repeats->by_id);
	arena_free(&repeats->names);
	*repeats = (struct repeats){0};
}
