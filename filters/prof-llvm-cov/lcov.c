/* llvm-cov export -format=lcov */
#include "coverage/expansions.h"
#include "job.h"

/*
 * llvm-cov places a branch by the macros that lead to it: the position where the outermost is
 * used, then where that one uses the next, and so on. A branch outside any macro has its own
 * position alone. The branches of one macro therefore share a place, and are summed together.
 */
struct placed_branch {
	const struct cov_branch *branch;
	const uint64_t *place;
	uint32_t depth; /* the number of positions in place */
	uint32_t order; /* among those that are in macros, or among those that are not */
};

struct branch_finder {
	ARRAY(struct placed_branch) found;
	ARRAY(uint64_t) uses; /* of the macros that the search is inside */
	uint32_t next_order;
	struct arena places;
};

static void
put_field(struct buf *out, const char *before, uint64_t value)
{
	buf_puts(out, before);
	buf_decimal(out, value);
}

static void
put_tally(struct buf *out, const char *found, const char *hit, struct cov_tally tally)
{
	put_field(out, found, tally.total);
	buf_putc(out, '\n');
	put_field(out, hit, tally.covered);
	buf_putc(out, '\n');
}

/* Writes a line for each function of a file: with its first line, or else with its count. */
static void
put_functions(struct output *out, const struct cov_file *file, bool with_counts)
{
	for (size_t i = 0; i < file->nfunctions; i++) {
		const struct cov_function *function = file->functions[i];

		if (!cov_file_defines(file, function))
			continue;
		if (with_counts)
			put_field(&out->buf, "FNDA:", function->count);
		else
			put_field(&out->buf, "FN:", function->regions[0].range.line);
		buf_putc(&out->buf, ',');
		buf_put(&out->buf, function->name);
		buf_putc(&out->buf, '\n');
		output_drain(out);
	}
}

static void
put_lines(struct job *job, const struct cov_file *file)
{
	cov_segments_of_file(&job->segments, file);
	for (struct cov_line_walk walk = cov_walk_start(&job->segments);
	     cov_walk_next_code(&walk);) {
		put_field(&job->out.buf, "DA:", walk.line.number);
		put_field(&job->out.buf, ",", walk.line.count);
		buf_putc(&job->out.buf, '\n');
		output_drain(&job->out);
	}
}

static void
add_branch(struct branch_finder *finder, const struct cov_branch *branch, const uint64_t *place,
	   size_t depth)
{
	if (!cov_branch_is_folded(branch))
		*ARRAY_PUSH(finder->found) = (struct placed_branch){
		    branch, arena_copy(&finder->places, place, depth * sizeof *place),
		    (uint32_t)depth, finder->next_order};
}

/* NOLINTBEGIN(misc-no-recursion): the readers limit how deep expansions nest */
static void
find_in_macros(struct branch_finder *finder, const struct cov_function *function, uint32_t file_id)
{
	struct cov_slice regions = cov_regions_in(function, file_id);

	for (uint32_t r = regions.first; r < regions.end; r++) {
		const struct cov_region *use = &function->regions[r];

		if (use->kind != COV_EXPANSION)
			continue;

		struct cov_slice branches = cov_branches_in(function, use->expanded_file);

		*ARRAY_PUSH(finder->uses) = cov_start(&use->range);
		find_in_macros(finder, function, use->expanded_file);
		for (uint32_t b = branches.first; b < branches.end; b++, finder->next_order++)
			add_branch(finder, &function->branches[b], finder->uses.items,
				   finder->uses.len);
		finder->uses.len--;
	}
}
/* NOLINTEND(misc-no-recursion) */

/* A macro that is defined in the file that uses it has its branches listed in both places. */
static void
find_branches(struct branch_finder *finder, const struct cov_file *file)
{
	for (size_t i = 0; i < file->nfunctions; i++) {
		const struct cov_function *function = file->functions[i];

		for (uint32_t b = 0; b < function->nbranches; b++) {
			const struct cov_branch *branch = &function->branches[b];
			uint64_t place = cov_start(&branch->range);

			finder->next_order = (uint32_t)finder->found.len;
			if (function->files[branch->file] == file->source &&
			    !(file->source->excluded &&
			      cov_excludes_branches(file->source->excluded, branch->range.line)))
				add_branch(finder, branch, &place, 1);
		}
	}
	finder->next_order = 0;
	for (size_t i = 0; i < file->nfunctions; i++)
		if (file->functions[i]->nbranches && cov_file_defines(file, file->functions[i]))
			find_in_macros(finder, file->functions[i], COV_MAIN_FILE);
}

static int
compare_places(const struct placed_branch *a, const struct placed_branch *b)
{
	for (uint32_t i = 0; i < a->depth && i < b->depth; i++)
		if (a->place[i] != b->place[i])
			return COMPARE(a->place[i], b->place[i]);
	return COMPARE(a->depth, b->depth);
}

static int
compare_branches(const void *a, const void *b)
{
	const struct placed_branch *left = a, *right = b;
	int order = compare_places(left, right);

	return order ? order : COMPARE(left->order, right->order);
}

/* llvm-cov keeps only 32 bits of these counts, so it can show a taken branch as never taken. */
static void
put_branch(struct buf *out, uint32_t line, uint32_t pair, const uint64_t counts[2])
{
	for (uint32_t side = 0; side < 2; side++) {
		put_field(out, "BRDA:", line);
		put_field(out, ",", pair);
		put_field(out, ",", 2 * (uint64_t)pair + side);
		if (counts[0] || counts[1])
			put_field(out, ",", counts[side]);
		else
			buf_puts(out, ",-");
		buf_putc(out, '\n');
	}
}

static void
put_branches(struct job *job, const struct cov_file *file)
{
	struct branch_finder finder = {0};
	uint32_t last_line = 0, pair = 0;

	find_branches(&finder, file);
	sort_stable(finder.found.items, finder.found.len, sizeof *finder.found.items,
		    compare_branches);
	for (size_t at = 0; at < finder.found.len;) {
		const struct placed_branch *first = &finder.found.items[at];
		const uint32_t line = (uint32_t)(first->place[0] >> 32);
		uint64_t counts[2] = {0};

		do {
			const struct cov_branch *branch = finder.found.items[at].branch;

			counts[0] = saturating_add(counts[0], branch->true_count);
			counts[1] = saturating_add(counts[1], branch->false_count);
		} while (++at < finder.found.len && job->request->export.unify_instantiations &&
			 compare_places(first, &finder.found.items[at]) == 0);
		pair = line == last_line ? pair + 1 : 0;
		last_line = line;
		put_branch(&job->out.buf, line, pair, counts);
		output_drain(&job->out);
	}
	free(finder.found.items);
	free(finder.uses.items);
	arena_free(&finder.places);
}

static void
put_file(struct job *job, const struct cov_file *file)
{
	const struct export_options *options = &job->request->export;
	struct cov_summary summary = cov_summarize_file(file, &job->segments);
	struct buf *out = &job->out.buf;

	buf_printf(out, "SF:%s\n", file->source->path.ptr);
	if (!options->summary_only && !options->skip_functions) {
		put_functions(&job->out, file, false);
		put_functions(&job->out, file, true);
	}
	put_tally(out, "FNF:", "FNH:", summary.of[COV_FUNCTIONS]);
	if (!options->summary_only)
		put_lines(job, file);
	if (!options->summary_only && !options->skip_branches)
		put_branches(job, file);
	if (!options->skip_branches)
		put_tally(out, "BRF:", "BRH:", summary.of[COV_BRANCHES]);
	put_tally(out, "LF:", "LH:", summary.of[COV_LINES]);
	buf_puts(out, "end_of_record\n");
	output_drain(&job->out);
}

void
export_lcov(struct job *job)
{
	for (size_t i = 0; i < job->chosen.len && !output_failed(&job->out); i++)
		put_file(job, job->chosen.items[i]);
}
