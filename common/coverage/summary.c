#include "coverage/summary.h"

bool
cov_condition_is_folded(const struct cov_function *function, const struct cov_decision *decision,
			uint32_t condition)
{
	const struct cov_branch *branch = &function->branches[decision->conditions[condition]];

	return branch->true_is_folded || branch->false_is_folded;
}

struct cov_tally
cov_decision_tally(const struct cov_function *function, const struct cov_decision *decision)
{
	struct cov_tally tally = {0};
	uint32_t pair[2];

	for (uint32_t i = 0; i < decision->nconditions; i++)
		if (!cov_condition_is_folded(function, decision, i))
			cov_tally_count(&tally, cov_decision_find_pair(decision, i, pair));
	return tally;
}

struct cov_tally
cov_branch_tally(const struct cov_function *function)
{
	struct cov_tally tally = {0};

	for (uint32_t i = 0; i < function->nbranches; i++) {
		const struct cov_branch *branch = &function->branches[i];

		if (!branch->true_is_folded)
			cov_tally_count(&tally, branch->true_count != 0);
		if (!branch->false_is_folded)
			cov_tally_count(&tally, branch->false_count != 0);
	}
	return tally;
}

struct cov_summary
cov_summarize_function(const struct cov_function *function, struct cov_segments *segments)
{
	struct cov_summary summary = {0};

	cov_tally_count(&summary.of[COV_FUNCTIONS], function->count != 0);
	cov_tally_count(&summary.of[COV_INSTANTIATIONS], function->count != 0);
	for (uint32_t i = 0; i < function->nregions; i++)
		if (function->regions[i].kind == COV_CODE)
			cov_tally_count(&summary.of[COV_REGIONS], function->regions[i].count != 0);
	cov_segments_of_function(segments, function, COV_MAIN_FILE);
	for (struct cov_line_walk walk = cov_walk_start(segments); cov_walk_next_code(&walk);)
		cov_tally_count(&summary.of[COV_LINES], walk.line.count != 0);
	summary.of[COV_BRANCHES] = cov_branch_tally(function);
	for (uint32_t i = 0; i < function->ndecisions; i++)
		if (function->decisions[i].file == COV_MAIN_FILE)
			cov_tally_add(&summary.of[COV_CONDITIONS],
				      cov_decision_tally(function, &function->decisions[i]));
	return summary;
}

struct keyed *
cov_file_definitions(const struct cov_file *file, size_t *count)
{
	struct keyed *list = xmalloc_array(file->nfunctions, sizeof *list);

	*count = 0;
	for (size_t i = 0; i < file->nfunctions; i++) {
		const struct cov_function *function = file->functions[i];

		if (cov_file_defines(file, function))
			list[(*count)++] = (struct keyed){cov_start(&function->regions[0].range),
							  (void *)function};
	}
	sort_keyed(list, *count);
	return list;
}

/* A function has the greatest figures among its instantiations, which are themselves counted. */
static void
add_instantiation(struct cov_summary *function, const struct cov_summary *instantiation)
{
	for (enum cov_measure measure = 0; measure < COV_MEASURE_COUNT; measure++) {
		struct cov_tally *best = &function->of[measure], more = instantiation->of[measure];

		if (measure == COV_INSTANTIATIONS)
			cov_tally_add(best, more);
		else
			*best = (struct cov_tally){MAX(best->covered, more.covered),
						   MAX(best->total, more.total)};
	}
}

struct cov_summary
cov_summarize_file(const struct cov_file *file, struct cov_segments *segments)
{
	size_t count;
	struct keyed *definitions = cov_file_definitions(file, &count);
	struct cov_summary total = {0}, function = {0};

	for (size_t i = 0; i < count; i++) {
		struct cov_summary instantiation =
		    cov_summarize_function(definitions[i].item, segments);

		add_instantiation(&function, &instantiation);
		if (i + 1 == count || definitions[i + 1].key != definitions[i].key) {
			cov_summary_add(&total, &function);
			function = (struct cov_summary){0};
		}
	}
	free(definitions);
	return total;
}

void
cov_summary_add(struct cov_summary *sum, const struct cov_summary *more)
{
	for (enum cov_measure measure = 0; measure < COV_MEASURE_COUNT; measure++)
		cov_tally_add(&sum->of[measure], more->of[measure]);
}
