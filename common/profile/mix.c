/* Decides whether records of different types may be summed into one profile. */
#include "profile/mix.h"

#include "profile/rules.h"
#include "profile/sum.h"

static enum problem
classify_clash(struct type a, struct type b)
{
	if (schema_of(a)->family != FAMILY_SAMPLE)
		return PROBLEM_MIXED_INSTRUMENTATION;
	if ((a.suffixes ^ b.suffixes) & SUFFIX_PROBE)
		return PROBLEM_MIXED_PROBES;
	return a.kind != b.kind ? PROBLEM_MIXED_CONTEXTS : PROBLEM_NONE;
}

static bool
add_family(struct mix *mix, enum family family, struct error *error)
{
	for (enum family other = FAMILY_NONE + 1; other < FAMILY_COUNT; other++)
		if (mix_has(mix, other) && !families_mix(family, other))
			return fail_as(error, PROBLEM_UNRECOGNIZED,
				       "%s and %s profiles cannot be mixed", family_name(other),
				       family_name(family));
	mix->families |= 1U << family;
	return true;
}

bool
mix_add_type(struct mix *mix, struct type type, struct error *error)
{
	const struct kind_schema *schema = schema_of(type);
	const struct family_rules *rules = rules_of(type);
	struct type *united = &mix->types[schema->family];

	if (schema->family == FAMILY_NONE)
		return true;
	if (!add_family(mix, schema->family, error))
		return false;
	if (schema->counts == COUNTS_NONE)
		return true;
	if (united->kind != KIND_COMMENT && rules->can_unite && !rules->can_unite(*united, type))
		return fail_as(error, classify_clash(*united, type),
			       "types %s and %s cannot be mixed: they come from different "
			       "ways of profiling",
			       type_name(*united).text, type_name(type).text);
	united->kind = MAX(united->kind, type.kind);
	united->suffixes |= type.suffixes;
	mix->last = type;
	return true;
}

struct record *
format_with_flag(struct arena *arena, const struct record *format, struct type type,
		 const char *flag)
{
	struct record flagged = format ? *format : fact_record(KIND_FORMAT, SPAN(""));
	struct field *fields = arena_array(arena, flagged.nfields + (size_t)1, sizeof *fields);

	for (uint32_t i = 0; i < flagged.nfields; i++)
		fields[i] = flagged.fields[i];
	fields[flagged.nfields++] = (struct field){.tag = TAG_FLAG, .text = span_of(flag)};
	flagged.fields = fields;
	flagged.described = schema_of(type)->counts == COUNTS_NONE ? family_type(type) : type;
	record_normalize(&flagged);
	return record_copy(arena, &flagged);
}

bool
check_fit_for_compiler(const struct record *format, struct error *error)
{
	if (record_has_flag(format, FLAG_TIME))
		return fail(error, "these samples measure time, and suit reports such as -t svg; "
				   "for a compiler, run prof-symbolize without --stacks");
	return !record_has_flag(format, FLAG_COMPARED) ||
	       fail(error, "these counters come from a set operation of prof-diff, so a compiler "
			   "would derive wrong counts from them; they suit reports such as -t top");
}

bool
check_fit_for_coverage(const struct record *format, struct error *error)
{
	if (record_has_flag(format, FLAG_COMPARED))
		return fail(error,
			    "these counters come from a set operation, so lines would get "
			    "wrong counts; run prof-cov on each profile, and then prof-diff");
	return !record_has_flag(format, FLAG_ROUNDED) ||
	       fail(error, "these counters were rounded, so lines would get wrong counts; run "
			   "prof-cov first, and then prof-scale");
}
