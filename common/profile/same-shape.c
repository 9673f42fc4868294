/* Whether records have one shape, so that they can be added. See sum.h. */
#include "profile/sum.h"

#include "base/hash.h"

/* The next field from *at on that is part of the shape, or NULL. */
static const struct field *
next_shaping(const struct record *record, uint32_t *at)
{
	while (*at < record->nfields) {
		const struct field *field = &record->fields[(*at)++];

		if (tag_schemas[field->tag].shape != SHAPE_NONE)
			return field;
		/* A site can have very many targets, so they are passed over in growing steps. */
		for (size_t step = 1;
		     step < record->nfields - *at && record->fields[*at + step].tag == field->tag;
		     step *= 2)
			*at += (uint32_t)step;
	}
	return NULL;
}

static struct span
version_in(struct span text)
{
	return span_cut(&text, ',');
}

static bool
same_shaping(const struct field *a, const struct field *b)
{
	enum shape_rule rule = tag_schemas[a->tag].shape;

	if (a->tag != b->tag || a->text.len != b->text.len)
		return false;
	if (rule == SHAPE_VERSION)
		return span_equal(version_in(a->text), version_in(b->text));
	return rule != SHAPE_WHOLE || (a->value == b->value && span_equal(a->text, b->text));
}

bool
same_shape(const struct record *a, const struct record *b)
{
	enum counts_form form = schema_of(a->type)->counts;

	if (form != COUNTS_SAMPLES && a->ncounts != b->ncounts)
		return false;
	if (form == COUNTS_BLOCK && a->ncounts &&
	    memcmp(a->counts, b->counts, a->ncounts * sizeof *a->counts) != 0)
		return false;
	if (a->nfields == 0 && b->nfields == 0)
		return true;
	for (uint32_t i = 0, j = 0;;) {
		const struct field *left = next_shaping(a, &i), *right = next_shaping(b, &j);

		if (!left || !right)
			return !left && !right;
		if (!same_shaping(left, right))
			return false;
	}
}

uint64_t
shape_hash(uint64_t hash, const struct record *record)
{
	enum counts_form form = schema_of(record->type)->counts;
	const struct field *field;

	if (form == COUNTS_COUNTERS)
		hash = hash_pair(hash, record->ncounts);
	for (uint32_t i = 0; form == COUNTS_BLOCK && i < record->ncounts; i++)
		hash = hash_pair(hash, record->counts[i]);
	for (uint32_t at = 0; (field = next_shaping(record, &at));) {
		hash = hash_pair(hash, field->text.len * TAG_COUNT + field->tag);
		if (tag_schemas[field->tag].shape == SHAPE_WHOLE)
			hash = hash_span(hash_pair(hash, field->value), field->text);
	}
	return hash;
}
