/* Tests the stale weight and the lost weight of a profile against the user's limits. */
#include "gates.h"

#include "base/diag.h"
#include "losses.h"
#include "report/text-table.h"

/* fault is "stale" or "lost", and weight says which weight part and whole are of. */
static bool
is_within(struct ratio percent, uint64_t part, uint64_t whole, const char *fault,
	  const char *weight)
{
	const struct ratio limit = {percent.numerator, saturating_mul(percent.denominator, 100)};
	struct buf share = {0};

	if (!percent.denominator || part <= scale_down(whole, limit))
		return true;
	buf_percent(&share, part, whole);
	complain("%s%% of the %s is %s, more than --fail-%s allows", buf_string(&share), weight,
		 fault, fault);
	buf_free(&share);
	return false;
}

static bool
round_passes(const struct gates *gates, const struct changes *changes, const char *weight)
{
	const uint64_t total = changes->totals[BEFORE];

	return is_within(gates->max_stale, changes->stale_weight, total, "stale", weight) &&
	       is_within(gates->max_lost, changes->lost_weight, total, "lost", weight);
}

/*
 * Both rounds of context-sensitive PGO are tested, because the compiler uses both. But if B has
 * only one round, it shows nothing about the other, so none of that round counts as lost.
 */
bool
gates_pass(const struct gates *gates, const struct profile pair[SIDES],
	   const struct changes *reported, enum family family, enum round round)
{
	const enum round other_round = round == ROUND_CS ? ROUND_FIRST : ROUND_CS;
	struct changes other = {0};

	if (!gates->max_stale.denominator && !gates->max_lost.denominator)
		return true;

	const bool tests_other =
	    family == FAMILY_INSTR && profile_has_round(&pair[AFTER], other_round);
	const bool tests_reported = !tests_other || profile_has_round(&pair[AFTER], round);

	if (tests_other)
		changes_find(&other, pair, family, other_round);
	if (gates->max_lost.denominator)
		losses_find(&other);

	const bool has_weight =
	    (tests_reported && reported->totals[BEFORE]) || other.totals[BEFORE];
	bool passed = false;

	if (!has_weight)
		complain("nothing to judge: the first profile has no weight of the kind that the "
			 "second has");
	else if (gates->max_stale.denominator && !reported->has_versions && !other.has_versions)
		complain("--fail-stale has nothing to judge: no function has a hash or checksum in "
			 "both profiles; use --fail-lost");
	else
		passed = (!tests_reported || round_passes(gates, reported, "weight")) &&
			 round_passes(gates, &other, "other round's weight");
	changes_free(&other);
	return passed;
}
