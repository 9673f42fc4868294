/* What one run of prof-cov was asked for, and what it has read so far. */
#ifndef PROF_COV_JOB_H
#define PROF_COV_JOB_H

#include "base/diag.h"
#include "base/policy.h"
#include "by-input.h"
#include "coverage/line-record.h"
#include "formats/covmap/plan.h"
#include "gcov-objects.h"
#include "io/ordered.h"
#include "program/failure-mode.h"
#include "program/filter.h"

#define ADVICE_ON_RACES \
	"threads that race on counters cause that, and -fprofile-update=atomic prevents it"

struct job {
	struct filter filter;
	const char *profile;	       /* or NULL for standard input */
	const char *separate_profiles; /* of --by-input, or NULL */
	string_list architectures;
	int failure_mode;
	bool takes_any_build, has_empty_profile, writes_functions, allows_empty, verbose;

	bool searches_tree; /* the profile is a build tree, of which only the counters are read */
	struct converter_with_options parser;

	struct covmap_index index;
	struct gcov_objects gcov;
	struct input_counters by_input;
	struct recurring bad_inputs;
	struct error
	    without_maps; /* for --as-llvm: why the first object that has no maps has none */
	uint64_t llvm;	  /* the release that made the profile, or 0 */
};

/*
 * For an object or a function that cannot be used. Under --failure-mode any that is the job's
 * error, and otherwise a warning.
 */
void job_reject(struct job *job, const char *object, const char *reason);

/* Warns of every case with -v, and without it only of the first few of a kind. */
void job_warn(const struct job *job, struct recurring *kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

bool is_directory(const char *path);

/* Whether the first is a directory, and the second is that directory or lies below it. */
bool directory_holds(const char *directory, const char *path);

/* Whether there is a .gcda or .profraw file below a directory. */
bool has_counters(const char *directory);

/* Tells the filter how to read the counters. It exits on misuse. */
void job_choose_counters(struct job *job, struct operands objects);

/*
 * Fails if a build tree has no counters. Warns if tests may have replaced each other's, and says
 * what to type if standard input stays idle.
 */
bool job_await_counters(struct job *job, struct operands objects);

/* Adds to the error of an empty standard input that a build tree has counters, if one has. */
void job_advise_on_empty_input(struct job *job, struct operands objects);

/* Reads the maps of the operands, and of the objects in those that are directories. */
bool job_read_objects(struct job *job, struct operands operands);

/* Tells that no counters belong to the objects, since a report of 0% would hide that. */
void job_report_no_match(struct job *job, bool has_counters);

/* Tells of the counters that fit no map, or several, and of a profile that fits none. */
bool job_report_mismatches(struct job *job, const struct covmap_plan *plan);

/* Decodes the plan's functions, and writes line records or function records. */
void job_write(struct job *job, const struct covmap_plan *plan);

/* Tells of the functions that decoding found to be damaged, or corrected. */
void job_report_decoding(struct job *job, const struct covmap_plan *plan);

/* Gives each .gcno file its counters, and rejects those that are stale. */
bool job_match_gcov_objects(struct job *job, bool has_llvm_counters);

/* Adds lines to those of the same source. Call cov_lines_finish afterwards. */
void append_lines(struct cov_lines *lines, const struct cov_lines *more);

/* Finishes the lines of a source, and prints them. The path is as the stream spells it. */
void print_lines(struct ordered_part *part, struct line_record_maker *maker, struct span path,
		 struct cov_lines *lines);

/* Writes the line records of all the .gcno files, summed and in the order of their paths. */
void job_write_gcov_lines(struct job *job);

#endif
