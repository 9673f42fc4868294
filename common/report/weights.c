/* Gives each record a weight of its own, so that adding up records counts nothing twice. */
#include "report/weights.h"

#include "profile/scale.h"
#include "stream/address.h"

struct frame_id {
	struct span name, key, checksums;
	unsigned suffixes; /* records with different type suffixes belong to different trees */
};

static struct frame_id
id_of(const struct record *record)
{
	struct span key = record->key;

	/* An address is known by its module, its offset and its event. */
	if (record_is_address(record))
		return (struct frame_id){record->name, span_cut(&key, ','),
					 record_text(record, TAG_EVENT), 0};
	return (struct frame_id){record->name, key, record_text(record, TAG_CFG),
				 record->type.suffixes};
}

static uint64_t
hash_of(struct frame_id id)
{
	return hash_span(hash_span(hash_span(id.suffixes, id.name), id.key), id.checksums);
}

static struct weighed *
find_frame(const struct map *frames, struct frame_id id)
{
	struct map_probe probe = map_probe(frames, hash_of(id));

	for (struct weighed *frame; (frame = map_next(frames, &probe));) {
		struct frame_id other = id_of(frame->record);

		if (span_equal(other.name, id.name) && span_equal(other.key, id.key) &&
		    span_equal(other.checksums, id.checksums) && other.suffixes == id.suffixes)
			return frame;
	}
	return NULL;
}

static struct weighed *
find_inliner(const struct map *frames, struct frame_id id)
{
	struct weighed *found = NULL;

	for (struct step step; !found && path_pop(&id.key, &step) && !step.mark;) {
		size_t comma = span_find_last(id.checksums, ',');

		id.checksums.len = comma == SPAN_ABSENT ? 0 : comma;
		found = find_frame(frames, id);
	}
	return found;
}

static void
deduct_inlinees(weighed_list list)
{
	struct map frames = {0};

	map_reserve(&frames, list.len);
	for (size_t i = 0; i < list.len; i++) {
		struct weighed *frame = &list.items[i];
		struct frame_id id = id_of(frame->record);

		frame->inliner = find_inliner(&frames, id);
		if (frame->inliner)
			frame->inliner->own = saturating_sub(frame->inliner->own, frame->own);
		map_insert(&frames, hash_of(id), frame);
	}
	map_free(&frames);
}

/*
 * Each sample is in an ip record, and may be in a stack record too, which says more. Ranges are
 * weighed only if there are no samples, as in counted ranges.
 */
static void
count_samples_once(weighed_list list)
{
	struct map leaves = {0};
	bool has_samples = false;

	for (struct weighed *ip = list.items; ip < list.items + list.len; ip++) {
		if (ip->record->type.kind != KIND_IP)
			continue;

		const struct frame_id id = id_of(ip->record);
		struct weighed *of_other_build = find_frame(&leaves, id);

		has_samples = true;
		if (!of_other_build) {
			map_insert(&leaves, hash_of(id), ip);
			continue;
		}
		of_other_build->own = saturating_add(of_other_build->own, ip->own);
		ip->own = 0;
	}
	for (struct weighed *other = list.items; other < list.items + list.len; other++) {
		const enum kind kind = other->record->type.kind;
		struct weighed *ip =
		    kind == KIND_STACK ? find_frame(&leaves, id_of(other->record)) : NULL;

		if (ip)
			ip->own = saturating_sub(ip->own, other->own);
		if (kind == KIND_BRANCH || (kind == KIND_RANGE && has_samples))
			other->own = 0;
	}
	map_free(&leaves);
}

/*
 * Whether a heap record repeats another. A file lists an allocation once more under each function
 * that the allocating code was inlined into.
 */
static bool
is_repeated(const struct record *record)
{
	const struct field *owner = record_field(record, TAG_OWNER);
	struct span key = record->key;

	if (!owner || span_equal(owner->text, record->name))
		return false;
	for (struct step step, inner = {.mark = '~'}; inner.mark == '~' && path_next(&key, &step);
	     inner = step)
		if (span_equal(step.name, owner->text))
			return true;
	return false;
}

static uint64_t
weight_of(const struct record *record)
{
	if (record_has_counters(record))
		return record_weight(record);
	return is_repeated(record) ? 0 : record->heat;
}

weighed_list
weigh_some(struct record *const *records, size_t count, enum family family)
{
	weighed_list list = {0};

	for (size_t i = 0; i < count; i++) {
		struct record *record = records[i];

		if (schema_of(record->type)->family == family && !record_is_fact(record))
			*ARRAY_PUSH(list) =
			    (struct weighed){.record = record, .own = weight_of(record)};
	}
	if (family == FAMILY_SAMPLE)
		deduct_inlinees(list);
	if (family == FAMILY_ADDRESS && list.len)
		count_samples_once(list);
	return list;
}

weighed_list
weigh_records(const struct profile *profile, enum family family)
{
	return weigh_some(profile->records.items, profile->records.len, family);
}

static enum round
round_of(const struct record *record)
{
	return record->type.kind == KIND_CS ? ROUND_CS : ROUND_FIRST;
}

bool
profile_has_round(const struct profile *profile, enum round round)
{
	for (size_t i = 0; i < profile->records.len; i++)
		if (record_has_counters(profile->records.items[i]) &&
		    round_of(profile->records.items[i]) == round)
			return true;
	return false;
}

weighed_list
weigh_round(const struct profile *profile, enum family family, enum round round)
{
	weighed_list list = weigh_records(profile, family);
	size_t kept = 0;

	if (family != FAMILY_INSTR)
		return list;
	for (size_t i = 0; i < list.len; i++)
		if (round_of(list.items[i].record) == round)
			list.items[kept++] = list.items[i];
	list.len = kept;
	return list;
}

static struct span
path_of(const struct record *record)
{
	return schema_of(record->type)->key == TEXT_PATH ? record->key : SPAN(".");
}

void
record_stack(step_list *steps, const struct record *record)
{
	struct span key = path_of(record);

	/*
	 * A heap record's stack already starts with its function. Other keys leave the function
	 * out.
	 */
	steps->len = 0;
	if (record->type.kind != KIND_HEAP || span_is(key, "."))
		*ARRAY_PUSH(*steps) = (struct step){.name = record->name};

	/* Without the binaries, a call stack shows only how it went from module to module. */
	if (record->type.kind == KIND_STACK)
		for (struct stack_frame frame = stack_start(record); stack_next(&frame);)
			if (!span_equal(frame.module, steps->items[steps->len - 1].name))
				*ARRAY_PUSH(*steps) = (struct step){.name = frame.module};

	size_t outward = steps->len;

	for (struct step step; path_next(&key, &step); outward += step.mark != 0)
		*ARRAY_PUSH(*steps) = step;
	for (size_t i = 0; i < outward / 2; i++) {
		struct step inner = steps->items[i];

		steps->items[i] = steps->items[outward - 1 - i];
		steps->items[outward - 1 - i] = inner;
	}
}

struct span
record_function(const struct record *record)
{
	struct span key = path_of(record);
	struct step last;

	return path_pop(&key, &last) && !last.mark ? last.name : record->name;
}
