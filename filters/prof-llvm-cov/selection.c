/*
 * Obeys the excluded facts of a stream. llvm-cov's formats have no notion of them, so what they
 * leave out is turned into what those formats do not count: lines into skipped text, regions into
 * gaps, and branches into ones that the compiler has folded.
 */
#include "coverage/expansions.h"
#include "job.h"

/* A branch in a macro belongs to the line of the function where the macro is used. */
static bool
is_left_out(const struct cov_function *function, const struct cov_file_link *links,
	    uint32_t file_id, uint32_t line)
{
	for (; links[file_id].parent != COV_NO_FILE; file_id = links[file_id].parent)
		line = function->regions[links[file_id].expansion].range.line;

	const struct cov_exclusions *excluded = function->files[file_id]->excluded;

	return excluded && cov_excludes_branches(excluded, line);
}

static void
cut_function(struct job *job, struct cov_function *function)
{
	struct cov_file_link *links = arena_array(&job->arena, function->nfiles, sizeof *links);
	uint32_t kept = 0;

	if (!cov_link_expansions(function, links, &job->error))
		return;
	for (uint32_t i = 0; i < function->nregions; i++) {
		struct cov_region *region = &function->regions[i];
		const struct cov_exclusions *excluded = function->files[region->file]->excluded;

		if (region->kind == COV_CODE && excluded &&
		    cov_ranges_has(&excluded->lines, region->range.line))
			region->kind = COV_GAP;
	}
	for (uint32_t i = 0; i < function->nbranches; i++) {
		struct cov_branch *branch = &function->branches[i];

		if (is_left_out(function, links, branch->file, branch->range.line)) {
			branch->true_is_folded = branch->false_is_folded = true;
			branch->true_count = branch->false_count = 0;
		}
	}
	for (uint32_t i = 0; i < function->ndecisions; i++)
		if (!is_left_out(function, links, function->decisions[i].file,
				 function->decisions[i].range.line))
			function->decisions[kept++] = function->decisions[i];
	function->ndecisions = kept;
	arena_take_back(&job->arena, links);
}

bool
obey_selection(struct job *job)
{
	size_t kept = 0;

	cov_files_group(&job->files, &job->set);
	for (size_t i = 0; i < job->files.len; i++) {
		const struct cov_file *file = &job->files.items[i];
		const struct selected_file *selected =
		    cov_selection_of(&job->selection, file->source->path, file, &job->set);

		if (selected->parts.len > 1)
			return fail(&job->error,
				    "%s: the stream sums different selections of this file, which "
				    "llvm-cov's formats cannot show; select after merging, or use "
				    "prof-fmt",
				    file->source->path.ptr);
		if (selected->parts.len)
			job->set.sources.items[file->source->index]->excluded = &selected->excluded;
		if (!cov_ranges_have_all(&selected->excluded.lines, 1, COV_LAST_LINE))
			job->files.items[kept++] = *file;
	}
	job->files.len = kept;
	for (size_t i = 0; job->selection.files.len && i < job->set.functions.len; i++)
		cut_function(job, &job->set.functions.items[i]);
	return !failed(&job->error);
}
