/* prof-gcov - the command lines of gcov and gcov-tool, for the files of any GCC or clang */
#include "base/diag.h"
#include "dropin/response-files.h"
#include "io/file-path.h"
#include "job.h"
#include "paths.h"

static int
run_gcov(int argc, char *argv[])
{
	struct request request = {0};

	request_parse(&request, argc, argv);

	const int status = job_run(&request);

	request_free(&request);
	return status;
}

int
main(int argc, char *argv[])
{
	static word_list words;
	static struct arena arena;
	struct error error = {0};

	diag_set_program("prof-gcov");
	if (argc < 1 || !expand_response_files(&words, argv, &arena, &error))
		die("%s", error.text);

	const bool is_tool =
	    span_find(path_last_part(span_of(argv[0])), SPAN("gcov-tool")) != SPAN_ABSENT;
	const int status = (is_tool ? tool_run : run_gcov)((int)words.len, words.items);

	free(words.items);
	arena_free(&arena);
	return status;
}
