/* Weighs each function in two profiles, and finds those whose hash or checksum has changed. */
#include "changes.h"

/* What a compiler compares to decide whether a function's code is the code that was profiled. */
struct version {
	uint64_t function, kind, hash, counters;
};

size_t
changes_index(struct changes *changes, struct span name)
{
	const struct label *label = label_of(&changes->labels, name);

	if (label->index == changes->functions.len)
		*ARRAY_PUSH(changes->functions) = (struct change){.label = label};
	return label->index;
}

/*
 * Gets a record's version, or returns false if it has no hash or checksum. A frame lists a checksum
 * for each step of its path, and its own is the last.
 */
static bool
version_of(const struct record *record, const struct change *change, struct version *version)
{
	const struct field *cfg = record_field(record, TAG_CFG);

	*version = (struct version){change->label->index, record->type.kind, record->hash, 0};
	if (record_has_counters(record)) {
		version->counters = record->ncounts;
		return true;
	}
	return cfg &&
	       parse_hex(span_after(cfg->text, span_find_last(cfg->text, 'h') + 1),
			 &version->hash) &&
	       version->hash;
}

static uint64_t
version_hash(const struct version *version)
{
	return hash_span(0, (struct span){(const char *)version, sizeof *version});
}

static bool
has_version(const struct map *versions, const struct version *wanted)
{
	struct map_probe probe = map_probe(versions, version_hash(wanted));

	for (const struct version *version; (version = map_next(versions, &probe));)
		if (memcmp(version, wanted, sizeof *version) == 0)
			return true;
	return false;
}

static struct change *
add_weight(struct changes *changes, enum side side, const struct weighed *weighed)
{
	const size_t index = changes_index(changes, record_function(weighed->record));
	struct change *change = &changes->functions.items[index];
	struct version version;

	if (version_of(weighed->record, change, &version))
		change->code[side] = hash_pair(version.hash, version.counters);
	change->is_in[side] = true;
	change->weights[side] = saturating_add(change->weights[side], weighed->own);
	changes->totals[side] = saturating_add(changes->totals[side], weighed->own);
	return change;
}

static void
add_after(struct changes *changes, weighed_list list, struct map *versions, struct arena *arena)
{
	for (size_t i = 0; i < list.len; i++) {
		struct change *change = add_weight(changes, AFTER, &list.items[i]);
		struct version version;

		if (!version_of(list.items[i].record, change, &version) ||
		    has_version(versions, &version))
			continue;
		change->versioned_kinds |= 1U << version.kind;
		map_insert(versions, version_hash(&version),
			   arena_copy(arena, &version, sizeof version));
	}
}

static void
add_before(struct changes *changes, weighed_list list, const struct map *versions)
{
	for (size_t i = 0; i < list.len; i++) {
		struct change *change = add_weight(changes, BEFORE, &list.items[i]);
		struct version version;

		if (!version_of(list.items[i].record, change, &version) ||
		    !(change->versioned_kinds & 1U << version.kind))
			continue;
		changes->has_versions = true;
		if (!has_version(versions, &version)) {
			change->is_stale = changes->is_stale_record[i] = true;
			changes->stale_weight =
			    saturating_add(changes->stale_weight, list.items[i].own);
		}
	}
}

void
changes_find(struct changes *changes, const struct profile pair[SIDES], enum family family,
	     enum round round)
{
	struct map versions = {0};
	struct arena arena = {0};

	for (enum side side = BEFORE; side < SIDES; side++)
		changes->records[side] = weigh_round(&pair[side], family, round);
	changes->is_stale_record = xcalloc(changes->records[BEFORE].len, sizeof(bool));
	add_after(changes, changes->records[AFTER], &versions, &arena);
	add_before(changes, changes->records[BEFORE], &versions);
	map_free(&versions);
	arena_free(&arena);
}

void
changes_free(struct changes *changes)
{
	free(changes->functions.items);
	free(changes->is_stale_record);
	for (enum side side = BEFORE; side < SIDES; side++)
		free(changes->records[side].items);
	labels_free(&changes->labels);
}
