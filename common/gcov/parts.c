#include "gcov/parts.h"

#include "gcov/fraction.h"

/* Decay forgets a part of a function once it is so many times too small to matter. */
enum { NEGLIGIBLE = 256 };

static double
exact_heat(const struct record *part)
{
	uint64_t largest = record_value(part, TAG_RUNS);

	for (uint32_t i = 0; i < part->ncounts; i++)
		largest = MAX(largest, part->counts[i]);
	return (double)largest * (double)gcov_billionths(part) / BILLION;
}

/*
 * Under decay, a part fades when it is far below one count, or far older and far lighter than the
 * rest of its function. The newest part stays even so, without counts, to tell GCC that the
 * function is cold.
 */
static void
emit_parts(struct gcov_scaler *scaler)
{
	uint64_t newest = 0;
	double total = 0;

	for (size_t i = 0; i < scaler->parts.len; i++) {
		newest = MAX(newest, gcov_billionths(scaler->parts.items[i]));
		total += exact_heat(scaler->parts.items[i]);
	}
	for (size_t i = 0; i < scaler->parts.len; i++) {
		struct record *part = scaler->parts.items[i];
		const uint64_t billionths = gcov_billionths(part);
		const bool is_old = billionths < newest / NEGLIGIBLE;
		const bool fades = scaler->decays && exact_heat(part) * (double)NEGLIGIBLE <
							 (is_old ? MAX(total, 1) : 1);

		if (!fades || billionths == newest || (record_is_fact(part) && !is_old))
			scaler->emit(scaler->context, part, fades && !record_is_fact(part));
	}
	scaler->parts.len = 0;
	arena_reset(&scaler->arena);
}

void
gcov_scaler_add(struct gcov_scaler *scaler, const struct record *record, struct ratio factor,
		struct error *error)
{
	const struct record *last = scaler->parts.len ? scaler->parts.items[0] : record;
	const uint64_t billionths = scale_nearest(gcov_billionths(record), factor);

	if (!span_equal(last->name, record->name) || !span_equal(last->key, record->key))
		emit_parts(scaler);
	if (billionths == UINT64_MAX || scale_down(BILLION, factor) < LEAST_BILLIONTHS)
		error_set(error,
			  "expected a factor from 1e-8 to 1e10 for GCC's counters, or a whole one");
	*ARRAY_PUSH(scaler->parts) = gcov_with_fraction(&scaler->arena, record, MAX(billionths, 1));
}

void
gcov_scaler_finish(struct gcov_scaler *scaler)
{
	emit_parts(scaler);
	free(scaler->parts.items);
	arena_free(&scaler->arena);
}
