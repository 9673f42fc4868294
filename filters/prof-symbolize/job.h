/* What the parts of prof-symbolize share. */
#ifndef PROF_SYMBOLIZE_JOB_H
#define PROF_SYMBOLIZE_JOB_H

#include "account.h"
#include "contexts/contexts.h"
#include "io/deferred.h"
#include "profile/profile.h"
#include "program/filter.h"
#include "samples/tree.h"

struct job {
	struct filter filter;
	string_list events;
	bool ignores_branches, ignores_probes, fills_zero, lists_symbols;
	bool is_quiet, is_verbose;
	struct contexts contexts;

	struct deferred deferred; /* large trees, until all else has been freed */
	struct catalog catalog;
	struct account account;
	struct profile input; /* the summed address records */
	ARRAY(struct span) chosen_events;
	bool uses_ranges; /* the counts come from branch stacks, and are not estimated */
};

/* addresses.c. Gives each module its part of the input, and fills in the account. */
bool job_take_addresses(struct job *job);

/* Whether a record is of that kind, and of a chosen event. */
bool job_uses(const struct job *job, const struct record *record, enum kind kind);

/* Whether an event of the recording is the one that the user typed. */
bool is_event(struct span name, const char *typed);

/* Like catalog_find, for a name as the stream spells it. */
struct recorded_module *job_find_module(struct job *job, struct span name, struct span build_id);

/* ranges.c. Sets the counts of instructions from the module's ranges. */
void count_ranges(struct module *module, struct account *account);

/* Fails if a binary is damaged, or if the addresses do not fit it, as in another build. */
bool check_modules(const struct catalog *catalog);

/* profile.c */
void job_write_profile(struct job *job);

/* hot-lines.c. These take address records and a sample profile. */
void job_write_lines(struct job *job);
void job_write_lines_of_trees(struct job *job, const struct trees *trees);

/* stacks.c */
void job_write_stacks(struct job *job);

#endif
