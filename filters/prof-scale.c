/* prof-scale - multiply every count, or bring them to a total */
#include "base/diag.h"
#include "filter/filter.h"
#include "profile/profile.h"
#include "profile/scale.h"

struct scaler {
	struct ratio factor;
	bool rounds_down;
	struct recurring overflows;
};

/*
 * Whether scaling has left a trace or a heap record with 0 occurrences. A record may have several
 * "times" fields, and all must be 0.
 */
static bool
has_no_occurrences(const struct record *record)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag == TAG_TIMES && record->fields[i].value)
			return false;
	return record_field(record, TAG_TIMES) != NULL;
}

static void
emit_scaled(struct output *out, struct record *record, struct scaler *scaler)
{
	const struct ratio factor = scaler->factor;
	bool fits =
	    scaler->rounds_down ? record_scale_down(record, factor) : record_scale(record, factor);

	if (factor.numerator != factor.denominator)
		fits &= record_order_as_sum(record);
	if (!fits)
		warn_recurring(&scaler->overflows, "%.*s: counter overflow",
			       SPAN_BRIEF(record->name));
	if (!scaler->rounds_down || !has_no_occurrences(record))
		write_record(out, record);
}

/*
 * Returns the total that --total scales. Heap records are in bytes, so they count only in a profile
 * that has nothing else.
 */
static uint64_t
total_of(const struct profile *profile)
{
	uint64_t totals[FAMILY_COUNT] = {0};

	for (size_t i = 0; i < profile->records.len; i++) {
		const struct record *record = profile->records.items[i];
		uint64_t *total = &totals[schema_of(record->type)->family];

		*total = saturating_add(*total, record_weight(record));
	}
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (totals[family])
			return totals[family];
	return 0;
}

static void
normalize(struct filter *filter, uint64_t wanted, struct scaler *scaler)
{
	struct profile profile;

	if (profile_read(&profile, SHAPES_ALL, &filter->in)) {
		const struct ratio factor = {wanted, total_of(&profile)};

		scaler->factor = factor;
		if (factor.denominator == UINT64_MAX)
			warn("the sum of the counts overflows, so the result may add up to more "
			     "than "
			     "--total; scale them down with -w first");
		if (factor.denominator == 0)
			error_set(&filter->error,
				  "every count is 0, so no factor gives that total");
		for (size_t i = 0; factor.denominator && i < profile.records.len; i++)
			emit_scaled(&filter->out, profile.records.items[i], scaler);
	}
	profile_free(&profile);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct scaler scaler = {.overflows = OVERFLOW_WARNINGS};
	uint64_t total = 0;
	const struct option options[] = {
	    OPT_RATIO('w', "weight", "FACTOR", &scaler.factor,
		      "multiply by FACTOR, such as 3, 0.5 or 2/3"),
	    OPT_NUMBER(0, "total", "N", &total, 1, UINT64_MAX, "make the counts add up to N"),
	    OPT_FLAG('d', "round-down", &scaler.rounds_down,
		     "round down, so that repeated decay reaches 0"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-scale", "-w factor | --total n [options] [stream ...]",
	    "Multiply every count, or bring them to a total.", options, DIALECT_POSIX};
	struct operands inputs = options_parse(&program, argc, argv);

	if (!scaler.factor.denominator == !total)
		misuse("give one of -w and --total");
	filter_start(&filter, inputs);
	if (total)
		normalize(&filter, total, &scaler);
	for (struct record *record; !total && (record = filter_next(&filter));)
		emit_scaled(&filter.out, record, &scaler);
	recurring_finish(&scaler.overflows);
	return filter_finish(&filter);
}
