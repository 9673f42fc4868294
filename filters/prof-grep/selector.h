/* A selection of lines: sources.c decides it, lines.c applies it, and facts.c describes it. */
#ifndef PROF_GREP_SELECTOR_H
#define PROF_GREP_SELECTOR_H

#include "line-options.h"
#include "markers.h"
#include "patch-match.h"
#include "path-patterns.h"
#include "program/filter.h"
#include "tests.h"

struct source_file {
	struct span name;     /* as the stream spells it */
	struct span new_name; /* the same in the output */
	struct span path;     /* by which it is opened; followed by a NUL */
	bool is_named;	      /* the patterns let it pass */
	bool is_wanted;	      /* besides, it may be in the patch */
	const struct patched_file *patched;
	line_ranges chosen; /* by --line */

	bool was_read;	/* markers has been filled */
	bool must_wait; /* its records are held until the input ends */
	struct markers markers;
	bool is_settled; /* excluded and hash have been filled */
	struct cov_exclusions excluded;
	struct span hash; /* of what is excluded, if anything, as a selected field spells it */

	bool had_records, has_records; /* in the input, and in the output */
	bool was_dropped;	       /* by an earlier stage, though functions still name it */
	bool has_functions;	       /* in the output, so that the exclusions must follow them */
};

/* What one --line asks for. */
struct place {
	struct path_patterns file;
	struct line_range lines;
};

struct selector {
	struct filter *filter;
	const struct line_selection *selection;
	struct output *out; /* for records; with --tests it is never opened */
	struct test_list tests;
	struct project_root root;
	ARRAY(struct place) places;
	regex_list line_patterns, branch_patterns;
	struct path_patterns patterns;
	struct patch patch;
	struct patch_match match;

	struct map by_name;
	ARRAY(struct source_file *) files;
	struct source_file *latest;
	ARRAY(struct record *) held; /* until the patch is paired, and the markers are resolved */
	bool had_branches, had_functions, had_conditions, has_own_source;

	/* What earlier stages selected. */
	bool was_patch, obeyed_markers;
	struct project_root earlier_root;
	struct path_patterns earlier_patterns;
	ARRAY(struct record *) patch_facts; /* held until it is known which files are left */

	range_fields fields; /* of the record that is being written */
	struct recurring bad_markers, unbuilt;
	struct buf spelling;
	struct arena arena;
};

/* Finds the file that has this name in the stream, or adds it. */
struct source_file *find_file(struct selector *selector, struct span name);

/* Returns the path by which a source of the input is opened. */
const char *locate_source(struct selector *selector, struct span path);

/* Returns a source's path from --root, or an empty span, and says whether --root keeps it. */
struct span name_in_output(struct selector *selector, struct span path, bool *is_own);

/* Adds what the text of a source excludes. Returns false, with the cause, if it is unreadable. */
bool read_markers(struct selector *selector, const char *path, bool obeys_comments,
		  struct markers *markers, struct error *cause);

/* Whether a file's records must be held until resolve_markers has seen them all. */
bool must_wait_for_whole_file(struct selector *selector, struct source_file *file);
void resolve_markers(struct selector *selector);

/* Returns all that is left out of a file. */
const struct cov_exclusions *exclusions_of(struct selector *selector, struct source_file *file);

/* Starts the output with the root, which later stages need before the first record. */
void write_root_fact(struct selector *selector);

/* Passes a fact of the input on, or holds it. */
void take_fact(struct selector *selector, const struct record *fact);

/* Ends the output with the facts of coverage/selection.h. */
void write_facts(struct selector *selector);

#endif
