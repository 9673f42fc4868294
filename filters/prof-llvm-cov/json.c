/*
 * llvm-cov export -format=text. The document is written as it is produced, so memory does not
 * grow with its size. The output is drained only before a value, which json_close relies on.
 */
#include "coverage/expansions.h"
#include "job.h"
#include "json-values.h"

struct exporter {
	struct job *job;
	struct buf *out;
	struct span *paths; /* of the set's sources, as JSON */
	cov_branch_list branches;

	/* Every expansion repeats these two members of its function, so they are formatted once. */
	struct buf filenames, regions;
};

static void
put_filenames(const struct exporter *exporter, struct buf *out, const struct cov_function *function)
{
	buf_puts(out, "\"filenames\":[");
	for (uint32_t i = 0; i < function->nfiles; i++)
		buf_put(out, exporter->paths[function->files[i]->index]);
	json_close(out, ']');
}

static void
put_regions(struct buf *out, const struct cov_function *function)
{
	buf_putc(out, '[');
	for (uint32_t i = 0; i < function->nregions; i++)
		json_region(out, &function->regions[i]);
	json_close(out, ']');
}

static void
put_expansion(struct exporter *exporter, const struct cov_function *function,
	      const struct cov_region *use)
{
	struct buf *out = exporter->out;

	output_drain(&exporter->job->out);
	exporter->branches.len = 0;
	cov_branches_within(&exporter->branches, function, use->expanded_file);
	buf_puts(out, "{\"branches\":[");
	for (size_t i = 0; i < exporter->branches.len; i++)
		if (!cov_branch_is_folded(exporter->branches.items[i]))
			json_branch(out, exporter->branches.items[i]);
	json_close(out, ']');
	buf_put(out, buf_view(&exporter->filenames));
	buf_puts(out, "\"source_region\":");
	json_region(out, use);
	buf_puts(out, "\"target_regions\":");
	buf_put(out, buf_view(&exporter->regions));
	json_close(out, '}');
}

static void
put_expansions(struct exporter *exporter, const struct cov_function *function)
{
	struct cov_slice own = cov_regions_in(function, COV_MAIN_FILE);

	exporter->filenames.len = exporter->regions.len = 0;
	for (uint32_t i = own.first; i < own.end; i++) {
		if (function->regions[i].kind != COV_EXPANSION)
			continue;
		if (!exporter->regions.len) {
			put_filenames(exporter, &exporter->filenames, function);
			put_regions(&exporter->regions, function);
		}
		put_expansion(exporter, function, &function->regions[i]);
	}
}

/* These two list what a function has in one source, or in all if that is NULL. */
static void
put_branches(struct exporter *exporter, const struct cov_function *function,
	     const struct cov_source *source)
{
	for (uint32_t i = 0; i < function->nbranches; i++) {
		const struct cov_branch *branch = &function->branches[i];

		/* A file lists its constant branches too, and a function does not. */
		if (source ? function->files[branch->file] != source : cov_branch_is_folded(branch))
			continue;
		output_drain(&exporter->job->out);
		json_branch(exporter->out, branch);
	}
}

static void
put_decisions(struct exporter *exporter, const struct cov_function *function,
	      const struct cov_source *source)
{
	for (uint32_t i = 0; i < function->ndecisions; i++) {
		if (source && function->files[function->decisions[i].file] != source)
			continue;
		output_drain(&exporter->job->out);
		json_decision(exporter->out, &function->decisions[i], exporter->job->release);
	}
}

static void
put_file_details(struct exporter *exporter, const struct cov_file *file)
{
	struct job *job = exporter->job;
	struct buf *out = exporter->out;

	buf_puts(out, "\"branches\":[");
	for (size_t i = 0; i < file->nfunctions; i++)
		put_branches(exporter, file->functions[i], file->source);
	json_close(out, ']');
	if (!job->request->export.skip_expansions) {
		buf_puts(out, "\"expansions\":[");
		for (size_t i = 0; i < file->nfunctions; i++)
			if (cov_file_defines(file, file->functions[i]))
				put_expansions(exporter, file->functions[i]);
		json_close(out, ']');
	}
	buf_puts(out, "\"filename\":");
	buf_put(out, exporter->paths[file->source->index]);
	if (job->release >= LLVM_WITH_MCDC) {
		buf_puts(out, "\"mcdc_records\":[");
		for (size_t i = 0; i < file->nfunctions; i++)
			put_decisions(exporter, file->functions[i], file->source);
		json_close(out, ']');
	}
	buf_puts(out, "\"segments\":[");
	cov_segments_of_file(&job->segments, file);
	for (size_t i = 0; i < job->segments.list.len; i++) {
		output_drain(&job->out);
		json_segment(out, &job->segments.list.items[i]);
	}
	json_close(out, ']');
}

static void
put_file(struct exporter *exporter, const struct cov_file *file, struct cov_summary *total)
{
	struct job *job = exporter->job;
	struct cov_summary summary = cov_summarize_file(file, &job->segments);

	output_drain(&job->out);
	buf_putc(exporter->out, '{');
	if (job->request->export.summary_only) {
		buf_puts(exporter->out, "\"filename\":");
		buf_put(exporter->out, exporter->paths[file->source->index]);
	} else {
		put_file_details(exporter, file);
	}
	buf_puts(exporter->out, "\"summary\":");
	json_summary(exporter->out, &summary, job->release);
	json_close(exporter->out, '}');
	cov_summary_add(total, &summary);
}

static void
put_function(struct exporter *exporter, const struct cov_function *function)
{
	struct buf *out = exporter->out;

	output_drain(&exporter->job->out);
	buf_puts(out, "{\"branches\":[");
	put_branches(exporter, function, NULL);
	json_close(out, ']');
	buf_puts(out, "\"count\":");
	json_count(out, function->count);
	put_filenames(exporter, out, function);
	if (exporter->job->release >= LLVM_WITH_MCDC) {
		buf_puts(out, "\"mcdc_records\":[");
		put_decisions(exporter, function, NULL);
		json_close(out, ']');
	}
	buf_puts(out, "\"name\":");
	json_string(out, function->name);
	buf_puts(out, "\"regions\":");
	put_regions(out, function);
	json_close(out, '}');
}

static struct span *
quote_paths(struct job *job)
{
	struct span *paths = arena_array(&job->arena, job->set.sources.len, sizeof *paths);
	struct buf quoted = {0};

	for (size_t i = 0; i < job->set.sources.len; i++) {
		quoted.len = 0;
		json_string(&quoted, job->set.sources.items[i]->path);
		paths[i] = arena_span(&job->arena, buf_view(&quoted));
	}
	buf_free(&quoted);
	return paths;
}

static const char *
version_of(uint64_t release)
{
	return release >= LLVM_WITH_TEST_VECTORS      ? "3.1.0"
	       : release >= LLVM_WITH_DECISION_COUNTS ? "3.0.1"
						      : "2.0.1";
}

/* The list of functions is always complete, whichever files were chosen. */
void
export_json(struct job *job)
{
	const struct export_options *options = &job->request->export;
	struct buf *out = &job->out.buf;
	struct exporter exporter = {.job = job, .out = out, .paths = quote_paths(job)};
	struct cov_summary total = {0};

	sort_chosen_files(job);
	buf_puts(out, "{\"data\":[{\"files\":[");
	for (size_t i = 0; i < job->chosen.len && !output_failed(&job->out); i++)
		put_file(&exporter, job->chosen.items[i], &total);
	json_close(out, ']');
	if (!options->summary_only && !options->skip_functions) {
		buf_puts(out, "\"functions\":[");
		for (size_t i = 0; i < job->set.functions.len && !output_failed(&job->out); i++)
			put_function(&exporter, &job->set.functions.items[i]);
		json_close(out, ']');
	}
	buf_puts(out, "\"totals\":");
	json_summary(out, &total, job->release);
	json_close(out, '}');
	json_close(out, ']');
	buf_printf(out, "\"type\":\"llvm.coverage.json.export\",\"version\":\"%s\"}",
		   version_of(job->release));
	free(exporter.branches.items);
	buf_free(&exporter.filenames);
	buf_free(&exporter.regions);
}
