/* How the output of gcov differs between releases of GCC, and from that of llvm-cov gcov. */
#ifndef PROF_GCOV_STYLE_H
#define PROF_GCOV_STYLE_H

#include "gcov/build.h"

struct style {
	bool is_llvm;
	bool keeps_dots; /* a source is ./a.h, if the compiler wrote that */

	/* Summaries. */
	bool has_total;			/* a last line sums up all the files */
	bool counts_instances;		/* the lines of each instance of a template count again */
	bool function_says_no_branches; /* under -b, a function's summary says "No branches" */
	bool function_has_branches;	/* a function's summary counts branches, even without -b */
	bool rounds_away_from_ends;	/* only none is 0%, and only all is 100% */

	/* Listings. */
	bool counts_programs;	   /* the header has a line "Programs:" */
	bool has_whole_units;	   /* -H gives 12k, not 12.0k */
	bool marks_partial_lines;  /* with a star, if a block did not run; the .gcno file decides */
	bool marks_unrun_branches; /* "never executed" is followed by "(throw)" and the like */
	bool numbers_blocks_by_id; /* instead of from 0 on each line */
	bool lists_last_instances; /* even those that end after the last line of code */

	/* -i and -j. */
	bool has_json;
	bool names_json_by_stem, announces_json;
	bool nests_functions; /* the lines after a lambda belong to the function around it */
	bool has_json_2, has_paths;

	bool fails_on_wrong_files; /* a missing .gcno or a stale .gcda file sets the exit status */
};

static inline struct style
style_of_gcc(unsigned release)
{
	return (struct style){
	    .function_says_no_branches = release < 9,
	    .rounds_away_from_ends = release < 9,
	    .counts_programs = release < 9,
	    .has_whole_units = release < 9,
	    .has_json = release >= 9,
	    .has_total = release >= 11,
	    .names_json_by_stem = release >= 11,
	    .announces_json = release >= 11,
	    .nests_functions = release >= 11,
	    .fails_on_wrong_files = release >= 12,
	    .counts_instances = release >= 13,
	    .marks_unrun_branches = release >= 13,
	    .numbers_blocks_by_id = release >= 14,
	    .has_json_2 = release >= 14,
	    .function_has_branches = release >= 15,
	    .lists_last_instances = release >= 15,
	    .has_paths = release >= 15,
	};
}

/* The release is that of the GCC whose format clang wrote. */
static inline struct style
style_of_clang(unsigned release)
{
	return (struct style){
	    .is_llvm = true,
	    .keeps_dots = release < 9,
	    .function_says_no_branches = true,
	    .counts_programs = release < 9,
	    .names_json_by_stem = true,
	    .announces_json = true,
	    .nests_functions = true,
	};
}

#endif
