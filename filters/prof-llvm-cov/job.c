#include "job.h"

#include "base/diag.h"
#include "coverage/function-record.h"
#include "json-values.h"
#include "program/convert.h"
#include "stream/reader.h"

static bool
take_record(struct job *job, const struct record *record)
{
	cov_selection_add(&job->selection, record);
	if (record->type.kind == KIND_FUNCTION)
		return cov_set_add_record(&job->set, record, &job->error);
	if (record->type.kind == KIND_FORMAT)
		job->release = MAX(job->release, record_value(record, TAG_LLVM));
	return record->type.kind == KIND_COMMENT || record_is_fact(record) ||
	       fail(&job->error, "expected the records of prof-cov --functions, found a %s record",
		    type_name(record->type).text);
}

/*
 * A profile tells only the oldest release that can have made it. So unless an older release is
 * asked for, the JSON has the members for MC/DC, which readers of version 2 pass over.
 */
static uint64_t
choose_release(uint64_t requested, uint64_t of_profile)
{
	if (requested)
		return requested;
	return of_profile ? MAX(of_profile, LLVM_WITH_MCDC) : LLVM_WITH_TEST_VECTORS;
}

static bool
read_functions(struct job *job)
{
	const struct request *request = job->request;
	char *path = arena_string(&job->arena, span_of(request->input.records));
	struct reader reader;

	reader_init(&reader, &path, 1,
		    (struct reader_rules){&through_prof_parse, .strict = request->strict},
		    &job->error);
	for (const struct record *record; (record = reader_next(&reader));)
		if (!take_record(job, record))
			reader_blame(&reader);
	reader_free(&reader);
	job->release = choose_release(request->release, job->release);
	return !failed(&job->error);
}

static void
write_export(struct job *job)
{
	if (job->request->format == FORMAT_LCOV)
		export_lcov(job);
	else
		export_json(job);
}

static void
write_report(struct job *job)
{
	if (!job->request->report.by_function)
		report_files(job, &job->out);
	else if (name_functions(job))
		report_functions(job);
}

static void
write_show(struct job *job)
{
	if (!choose_functions(job))
		return;
	if (job->request->format == FORMAT_HTML)
		show_html(job);
	else if (name_functions(job))
		show_text(job);
}

int
job_run(const struct request *request)
{
	static void (*const writers[COMMAND_COUNT])(struct job *) = {write_export, write_report,
								     write_show};
	struct job job = {.request = request, .segments = {.sums_wrap = true}};

	if (read_functions(&job) && obey_selection(&job) &&
	    output_open(&job.out, NULL, &job.error)) {
		choose_files(&job);
		if (!failed(&job.error))
			writers[request->command](&job);
	}
	if (failed(&job.error) || !output_commit(&job.out, &job.error))
		complain("%s", job.error.text);
	output_discard(&job.out);
	free(job.chosen.items);
	function_names_free(&job.names);
	cov_segments_free(&job.segments);
	cov_files_free(&job.files);
	cov_selection_free(&job.selection);
	cov_set_free(&job.set);
	arena_free(&job.arena);
	return failed(&job.error) ? EXIT_FAILURE : EXIT_SUCCESS;
}
