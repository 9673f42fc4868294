/*
 * Compares each function's share of two profiles, finds the stale functions, and lists the changes.
 */
#include "changes.h"

#include "base/sort.h"
#include "report/listing.h"

/* A share is an integer from 0 to WHOLE, not a double, so that every machine sorts shares alike. */
#define WHOLE UINT64_C(1000000000000000000)

enum status { SAME, NEW, GONE, STALE, HOTTER, COLDER, STATUSES };

static const struct {
	const char *word;
	enum colour colour;
} statuses[STATUSES] = {
    [NEW] = {"new", COLOUR_GREEN},	[GONE] = {"gone", COLOUR_NONE},
    [STALE] = {"stale", COLOUR_YELLOW}, [HOTTER] = {"hotter", COLOUR_RED},
    [COLDER] = {"colder", COLOUR_CYAN},
};

struct change {
	const struct label *label;
	uint64_t weights[SIDES], shares[SIDES];
	bool is_in[SIDES];
	bool is_stale;
	/* A bit for each kind of record that gives this function a version in B. */
	unsigned versioned_kinds;
};

/* What a compiler compares to decide whether a function's code is the code that was profiled. */
struct version {
	uint64_t function, kind, hash, counters;
};

static struct change *
change_of(struct changes *changes, const struct record *record)
{
	const struct label *label = label_of(&changes->labels, record_function(record));

	if (label->index == changes->functions.len)
		*ARRAY_PUSH(changes->functions) = (struct change){.label = label};
	return &changes->functions.items[label->index];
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
	struct probe probe = map_probe(versions, version_hash(wanted));

	for (const struct version *version; (version = map_next(versions, &probe));)
		if (memcmp(version, wanted, sizeof *version) == 0)
			return true;
	return false;
}

static struct change *
add_weight(struct changes *changes, enum side side, const struct weighed *weighed)
{
	struct change *change = change_of(changes, weighed->record);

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
			change->is_stale = true;
			changes->stale_weight =
			    saturating_add(changes->stale_weight, list.items[i].own);
		}
	}
}

static enum status
status_of(const struct change *change)
{
	if (!change->is_in[BEFORE] || !change->is_in[AFTER])
		return change->is_in[AFTER] ? NEW : GONE;
	if (change->is_stale)
		return STALE;
	if (change->shares[AFTER] == change->shares[BEFORE])
		return SAME;
	return change->shares[AFTER] > change->shares[BEFORE] ? HOTTER : COLDER;
}

static uint64_t
size_of(const struct change *change)
{
	return MAX(change->shares[BEFORE], change->shares[AFTER]) -
	       MIN(change->shares[BEFORE], change->shares[AFTER]);
}

static int
larger_first(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return size_of(a) != size_of(b) ? COMPARE(size_of(b), size_of(a))
					: span_compare(a->label->name, b->label->name);
}

void
changes_find(struct changes *changes, const struct profile pair[SIDES], enum family family,
	     enum round round)
{
	weighed_list before = weigh_round(&pair[BEFORE], family, round);
	weighed_list after = weigh_round(&pair[AFTER], family, round);
	struct map versions = {0};
	struct arena arena = {0};

	add_after(changes, after, &versions, &arena);
	add_before(changes, before, &versions);
	for (size_t i = 0; i < changes->functions.len; i++)
		for (int side = 0; side < SIDES; side++)
			changes->functions.items[i].shares[side] =
			    scale_down(changes->functions.items[i].weights[side],
				       (struct ratio){WHOLE, MAX(changes->totals[side], 1)});
	sort_stable(changes->functions.items, changes->functions.len, sizeof(struct change),
		    larger_first);
	free(before.items);
	free(after.items);
	map_free(&versions);
	arena_free(&arena);
}

void
changes_list(const struct changes *changes, uint64_t top, struct output *out)
{
	struct listing listing;

	listing_start(&listing, out, "status\tchange%\tA%\tB%\tA\tB\tfunction", top);
	for (size_t i = 0; i < changes->functions.len && listing.room; i++) {
		const struct change *change = &changes->functions.items[i];
		const enum status status = status_of(change);

		if (status == SAME)
			continue;
		listing_word(&listing, statuses[status].word);
		listing_share(&listing, change->shares[AFTER] < change->shares[BEFORE] ? "-" : "+",
			      size_of(change), WHOLE);
		for (int side = 0; side < SIDES; side++)
			listing_share(&listing, "", change->weights[side], changes->totals[side]);
		for (int side = 0; side < SIDES; side++)
			listing_count(&listing, change->weights[side]);
		listing_end_row(&listing, change->label->text, statuses[status].colour);
	}
	listing_finish(&listing);
}

void
changes_summarize(const struct changes *changes)
{
	size_t counts[STATUSES] = {0};
	struct buf stale = {0};

	buf_percent(&stale, changes->stale_weight, changes->totals[BEFORE]);
	for (size_t i = 0; i < changes->functions.len; i++)
		counts[status_of(&changes->functions.items[i])]++;
	inform("%zu new, %zu gone, %zu stale (%s%% of A), %zu hotter, %zu colder, %zu same",
	       counts[NEW], counts[GONE], counts[STALE], buf_string(&stale), counts[HOTTER],
	       counts[COLDER], counts[SAME]);
	buf_free(&stale);
}

void
changes_free(struct changes *changes)
{
	free(changes->functions.items);
	labels_free(&changes->labels);
}
