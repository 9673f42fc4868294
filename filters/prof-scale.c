/* prof-scale - multiply every count, or bring them to a total */
#include "base/diag.h"
#include "gcov/fraction.h"
#include "gcov/parts.h"
#include "profile/scale.h"
#include "program/filter.h"
#include "samples/merge.h"

struct scaler {
	struct filter *filter;
	struct ratio factor, dither;
	bool rounds_down;
	bool has_flagged; /* the output has a format record that says how it was scaled */
	struct recurring overflows;
	struct gcov_scaler gcov;
	struct arena arena;
};

static bool
is_whole(struct ratio factor)
{
	return factor.denominator && factor.numerator % factor.denominator == 0;
}

/*
 * Whether scaling has left a trace, a heap record or an address with 0 occurrences. A record may
 * have several "times" fields, and all must be 0.
 */
static bool
has_no_occurrences(const struct record *record)
{
	if (record_is_address(record))
		return record->heat == 0;
	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag == TAG_TIMES && record->fields[i].value)
			return false;
	return record_field(record, TAG_TIMES) != NULL;
}

static void
write_scaled(struct scaler *scaler, struct record *record)
{
	const struct ratio factor = scaler->factor;
	bool fits = true;

	if (factor.numerator != factor.denominator) {
		fits = scaler->rounds_down ? record_scale_down(record, factor, scaler->dither)
					   : record_scale(record, factor);
		fits &= record_order_as_sum(record);
	}
	if (!fits)
		warn_recurring(&scaler->overflows, "%.*s: counter overflow",
			       SPAN_BRIEF(record->name));
	if (!scaler->rounds_down || !has_no_occurrences(record))
		write_record(&scaler->filter->out, record);
}

static void
write_part(void *out, struct record *part, bool has_faded)
{
	if (has_faded)
		record_scale(part, (struct ratio){0, 1});
	write_record(out, part);
}

/* Returns the flag that later stages need to see on a profile of this type, or NULL. */
static const char *
flag_for(const struct scaler *scaler, struct type type)
{
	if (schema_of(type)->family == FAMILY_GCOV)
		return scaler->rounds_down ? FLAG_DECAYED : NULL;
	return type.kind == KIND_FE && !(type.suffixes & SUFFIX_BYTE) ? FLAG_ROUNDED : NULL;
}

/* Takes the records of a sum, in their order. */
static void
take_summed(void *context, struct record *record)
{
	struct scaler *scaler = context;
	const bool is_format = record->type.kind == KIND_FORMAT;
	const struct type type = is_format ? record->described : record->type;
	const char *flag = flag_for(scaler, type);

	if (is_whole(scaler->factor)) {
		write_scaled(scaler, record);
		return;
	}
	if (flag && !scaler->has_flagged) {
		scaler->has_flagged = true;
		write_record(
		    &scaler->filter->out,
		    format_with_flag(&scaler->arena, is_format ? record : NULL, type, flag));
		if (is_format)
			return;
	}
	if (record_is_gcov(record))
		gcov_scaler_add(&scaler->gcov, record, scaler->factor, &scaler->filter->error);
	else
		write_scaled(scaler, record);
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
scale_to_total(struct scaler *scaler, uint64_t wanted)
{
	struct error *error = &scaler->filter->error;
	struct profile profile;

	if (profile_read(&profile, SHAPES_ALL, &scaler->filter->in))
		scaler->factor = (struct ratio){wanted, total_of(&profile)};
	if (scaler->factor.denominator == UINT64_MAX)
		error_set(error, "the sum of the counts overflows; scale them down with -w first");
	if (scaler->factor.denominator == 0)
		error_set(error, "every count is 0, so no factor gives that total");
	for (size_t i = 0; !failed(error) && i < profile.records.len; i++)
		take_summed(scaler, profile.records.items[i]);
	profile_free(&profile);
}

/* Rounding many small parts would lose their sum, so the input is summed first. */
static void
scale_by_fraction(struct scaler *scaler)
{
	struct merge merge;

	merge_init(&merge, (struct merge_rules){.memory = UINT64_C(1) << 30});
	merge_streams(&merge, &scaler->filter->in, (struct sink){take_summed, scaler}, NULL);
	merge_free(&merge);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct scaler scaler = {
	    .filter = &filter, .dither = {0, 1}, .overflows = OVERFLOW_WARNINGS};
	uint64_t total = 0;
	const struct option options[] = {
	    OPT_RATIO('w', "weight", "FACTOR", &scaler.factor,
		      "multiply by FACTOR, such as 3, 0.5 or 2/3"),
	    OPT_NUMBER(0, "total", "N", &total, 1, UINT64_MAX, "make the counts add up to N"),
	    OPT_FLAG('d', "round-down", &scaler.rounds_down,
		     "round down, so that repeated decay reaches 0"),
	    OPT_RATIO(0, "dither", "FRACTION", &scaler.dither,
		      "with -d, add FRACTION, below 1, before rounding down"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-scale", "-w factor | --total n [options] [stream ...]",
	    "Multiply every count, or bring them to a total.", options, DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);

	if (!scaler.factor.denominator == !total)
		misuse("give one of -w and --total");
	if (scaler.dither.numerator >= scaler.dither.denominator)
		misuse("expected a --dither from 0 to less than 1");
	if (scaler.dither.numerator && !scaler.rounds_down)
		misuse("--dither needs -d");
	scaler.gcov = (struct gcov_scaler){
	    .decays = scaler.rounds_down, .emit = write_part, .context = &filter.out};
	filter_start(&filter, inputs);
	if (total)
		scale_to_total(&scaler, total);
	else if (!is_whole(scaler.factor))
		scale_by_fraction(&scaler);
	else
		for (struct record *record; (record = filter_next(&filter));)
			write_scaled(&scaler, record);
	gcov_scaler_finish(&scaler.gcov);
	arena_free(&scaler.arena);
	recurring_finish(&scaler.overflows);
	return filter_finish(&filter);
}
