/*
 * The rules of summing that belong to a whole family, and that the stream's schema cannot state for
 * one kind or tag. The general code asks this table, and names no family.
 */
#ifndef PROFILE_RULES_H
#define PROFILE_RULES_H

#include "stream/record.h"

struct family_rules {
	/* Whether records of two types may be in one profile. NULL if any may. */
	bool (*can_unite)(struct type a, struct type b);

	/* Two shapes of one function are a mismatch, and a file has room for only one. */
	bool has_one_shape;

	/* Suffixes describe each record, and not the whole profile. */
	bool keeps_own_suffixes;

	/* A function that never ran says something, so a sparse profile keeps it. */
	bool keeps_unrun;

	/*
	 * For records that have lists whose order a sum cannot keep: whether one has any, and what
	 * gives it the form of a sum. Both are NULL for other families.
	 */
	bool (*has_lists)(const struct record *record);
	void (*dissolve_lists)(struct record *record);
};

extern const struct family_rules family_rules[FAMILY_COUNT];

static inline const struct family_rules *
rules_of(struct type type)
{
	return &family_rules[schema_of(type)->family];
}

/* Returns the type that stands for all those of this one's family. */
static inline struct type
family_type(struct type type)
{
	return (struct type){.kind =
				 (uint16_t)family_schemas[schema_of(type)->family].representative};
}

#endif
