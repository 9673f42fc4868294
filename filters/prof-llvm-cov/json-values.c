#include "json-values.h"

#include <inttypes.h>

#include "codec/escape.h"

/* Room for a list of nine numbers, which is the longest that is written in one piece. */
enum { LIST_ROOM = 9 * (DECIMAL_MAX + 1) + 4 };

void
json_string(struct buf *out, struct span text)
{
	buf_json_string(out, text);
	buf_putc(out, ',');
}

/* LLVM's JSON has only signed numbers. */
static char *
print_number(char *to, uint64_t value)
{
	to = print_decimal(to, MIN(value, (uint64_t)INT64_MAX));
	*to = ',';
	return to + 1;
}

void
json_count(struct buf *out, uint64_t count)
{
	buf_commit(out, print_number(buf_reserve(out, DECIMAL_MAX + 1), count));
}

static void
put_boolean(struct buf *out, bool value)
{
	if (value)
		buf_put(out, SPAN("true,"));
	else
		buf_put(out, SPAN("false,"));
}

/* Opens a list with the four numbers of a range. Returns where the next number goes. */
static char *
start_list(struct buf *out, const struct cov_range *range)
{
	char *to = buf_reserve(out, LIST_ROOM);

	*to++ = '[';
	to = print_number(print_number(to, range->line), range->column);
	return print_number(print_number(to, range->end_line), range->end_column);
}

/* Regions and branches end alike: with their file ID, the one that they expand, and their kind. */
static void
finish_list(struct buf *out, char *to, uint32_t file, uint32_t expanded_file, unsigned kind)
{
	to = print_decimal(print_number(print_number(to, file), expanded_file), kind);
	*to++ = ']';
	*to++ = ',';
	buf_commit(out, to);
}

void
json_segment(struct buf *out, const struct cov_segment *segment)
{
	char *to = buf_reserve(out, LIST_ROOM);

	*to++ = '[';
	to = print_number(print_number(to, segment->line), segment->column);
	buf_commit(out, print_number(to, segment->count));
	put_boolean(out, segment->has_count);
	put_boolean(out, segment->is_entry);
	put_boolean(out, segment->is_gap);
	json_close(out, ']');
}

void
json_region(struct buf *out, const struct cov_region *region)
{
	char *to = print_number(start_list(out, &region->range), region->count);

	finish_list(out, to, region->file, region->expanded_file, region->kind);
}

void
json_branch(struct buf *out, const struct cov_branch *branch)
{
	char *to = print_number(start_list(out, &branch->range), branch->true_count);

	finish_list(out, print_number(to, branch->false_count), branch->file, 0, branch->kind);
}

static void
put_vectors(struct buf *out, const struct cov_decision *decision)
{
	buf_putc(out, '[');
	for (uint32_t v = 0; v < decision->nvectors; v++) {
		const struct cov_vector *vector = &decision->vectors[v];

		buf_puts(out, "{\"conditions\":[");
		for (uint32_t i = 0; i < decision->nconditions; i++)
			if (vector->values[i] == COV_NOT_EVALUATED)
				buf_puts(out, "null,");
			else
				put_boolean(out, vector->values[i] == COV_TRUE);
		json_close(out, ']');
		buf_puts(out, "\"executed\":true,\"result\":");
		put_boolean(out, vector->result);
		json_close(out, '}');
	}
	json_close(out, ']');
}

void
json_decision(struct buf *out, const struct cov_decision *decision, uint64_t release)
{
	uint32_t true_vectors = 0, pair[2];

	for (uint32_t v = 0; v < decision->nvectors; v++)
		true_vectors += decision->vectors[v].result;
	buf_commit(out, start_list(out, &decision->range));
	if (release >= LLVM_WITH_DECISION_COUNTS) {
		json_count(out, true_vectors);
		json_count(out, decision->nvectors - true_vectors);
		json_count(out, decision->file);
	}
	buf_printf(out, "0,%d,[", COV_DECISION);
	for (uint32_t i = 0; i < decision->nconditions; i++)
		put_boolean(out, cov_decision_find_pair(decision, i, pair));
	json_close(out, ']');
	if (release >= LLVM_WITH_TEST_VECTORS)
		put_vectors(out, decision);
	json_close(out, ']');
}

void
json_summary(struct buf *out, const struct cov_summary *summary, uint64_t release)
{
	static const struct {
		const char *name;
		enum cov_measure measure;
		bool states_missed;
	} members[] = {
	    {"branches", COV_BRANCHES, true},
	    {"functions", COV_FUNCTIONS, false},
	    {"instantiations", COV_INSTANTIATIONS, false},
	    {"lines", COV_LINES, false},
	    {"mcdc", COV_CONDITIONS, true},
	    {"regions", COV_REGIONS, true},
	};

	buf_putc(out, '{');
	for (size_t i = 0; i < COUNT_OF(members); i++) {
		struct cov_tally tally = summary->of[members[i].measure];

		if (members[i].measure == COV_CONDITIONS && release < LLVM_WITH_MCDC)
			continue;
		buf_printf(out, "\"%s\":{\"count\":%" PRIu64 ",\"covered\":%" PRIu64 ",",
			   members[i].name, tally.total, tally.covered);
		if (members[i].states_missed)
			buf_printf(out, "\"notcovered\":%" PRIu64 ",", tally.total - tally.covered);
		buf_printf(out, "\"percent\":%.17g},", cov_percent(tally));
	}
	json_close(out, '}');
}
