/* prof-llvm-cov - llvm-cov's command line and its reports, written from function records */
#include "base/diag.h"
#include "formats/covmap/load.h"
#include "job.h"

static bool
read_functions(struct job *job)
{
	const struct input_options *input = &job->request->input;
	struct covmap_object *objects =
	    arena_array(&job->arena, input->objects.len, sizeof *objects);
	struct covmap_request request = {
	    objects, input->objects.len, input->profile, input->compilation_dir, 0, true};
	struct covmap_result result = {0};

	for (size_t i = 0; i < input->objects.len; i++)
		objects[i].path = input->objects.items[i];
	covmap_load(&request, &result, &job->error);
	if (result.mismatches.len)
		warn("%zu functions have mismatched data", result.mismatches.len);
	job->set = result.set;
	job->release = 22;
	return !failed(&job->error);
}

static void
write_report(struct job *job)
{
	const struct request *request = job->request;

	if (request->command == COMMAND_EXPORT) {
		(request->format == FORMAT_LCOV ? export_lcov : export_json)(job);
	} else if (request->command == COMMAND_REPORT) {
		if (!request->report.by_function)
			report_files(job, &job->out);
		else if (name_functions(job))
			report_functions(job);
	} else if (request->format == FORMAT_HTML) {
		error_set(&job->error, "-format=html is not supported");
	} else if (choose_functions(job) && name_functions(job)) {
		show_text(job);
	}
}

static int
run_job(const struct request *request)
{
	struct job job = {.request = request, .segments = {.sums_wrap = true}};

	if (read_functions(&job) && output_open(&job.out, NULL, &job.error)) {
		cov_files_group(&job.files, &job.set);
		choose_files(&job);
		write_report(&job);
	}
	if (failed(&job.error) || !output_commit(&job.out, &job.error))
		complain("%s", job.error.text);
	output_discard(&job.out);
	free(job.chosen.items);
	cov_segments_free(&job.segments);
	cov_files_free(&job.files);
	cov_set_free(&job.set);
	arena_free(&job.arena);
	return failed(&job.error) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int
main(int argc, char *argv[])
{
	struct request request;
	enum command command = 0;

	while (strcmp(argv[1], command_names[command]) != 0)
		command++;
	request_parse(&request, command, argc - 1, argv + 1);

	int status = run_job(&request);

	request_free(&request);
	return status;
}
