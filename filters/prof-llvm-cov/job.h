/* One run of a command: the functions that it read, and the files that it reports on. */
#ifndef PROF_LLVM_COV_JOB_H
#define PROF_LLVM_COV_JOB_H

#include "coverage/selection.h"
#include "coverage/summary.h"
#include "io/output.h"
#include "report/demangle.h"
#include "report/regex-list.h"
#include "request.h"

struct job {
	const struct request *request;
	struct cov_set set;
	uint64_t release;	/* of LLVM, whose JSON to write */
	struct cov_files files; /* less those that prof-grep left out */
	struct cov_selection selection;

	ARRAY(const struct cov_file *) chosen; /* in the order of the report */
	bool chosen_by_name;		       /* they are among the sources that were named */
	const char **local_paths;	       /* where each of the set's sources is to be read */
	bool selects_functions;		       /* so the chosen files may lack some of theirs */
	struct function_names names;

	struct cov_segments segments; /* working memory */
	struct arena arena;
	struct output out;
	struct error error;
};

/* Reads the stream of --records, and writes what the request asks for. Returns the exit status. */
int job_run(const struct request *request);

/* Groups the functions into files, and takes out of both what the stream's selection leaves out. */
bool obey_selection(struct job *job);

/* These fill in the job: chosen and local_paths, the functions of the chosen, and names. */
void choose_files(struct job *job);
bool choose_functions(struct job *job);
bool name_functions(struct job *job);

/* An expression that LLVM would not accept matches nothing there. Here it also draws a warning. */
regex_list patterns_compile(const string_list *texts, const char *option);

/* The words of -Xdemangler, followed by NULL; or NULL if there are none. */
const char *const *demangler_command(struct job *job);

/* Puts the chosen files in the order of their paths. */
void sort_chosen_files(struct job *job);

/* Each of these writes one kind of output. Failures go to job->error. */
void export_json(struct job *job);
void export_lcov(struct job *job);
void report_files(struct job *job, struct output *out);
void report_functions(struct job *job);
void show_text(struct job *job);
void show_html(struct job *job);

/* When the profile was written, for a page to show. NULL if that is unknown or unwanted. */
const char *time_of_profile(struct job *job);

#endif
