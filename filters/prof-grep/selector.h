/* The state of a selection of lines, which lines.c applies and facts.c describes. */
#ifndef PROF_GREP_SELECTOR_H
#define PROF_GREP_SELECTOR_H

#include "line-options.h"
#include "patch-match.h"
#include "path-patterns.h"
#include "program/filter.h"

struct source_file {
	struct span name; /* as the stream spells it */
	struct span path; /* followed by a NUL */
	bool is_named;	  /* the patterns let it pass */
	bool is_wanted;	  /* besides, it may be in the patch */
	const struct patched_file *patched;

	bool is_settled; /* excluded and hash have been filled */
	struct cov_exclusions excluded;
	struct span hash; /* of what is excluded, if anything, as a selected field spells it */

	bool had_records, has_records; /* in the input, and in the output */
	bool was_dropped;	       /* by an earlier stage, though functions still name it */
	bool has_functions;	       /* in the output, so that the exclusions must follow them */
};

struct selector {
	struct filter *filter;
	const struct line_selection *selection;
	struct path_patterns patterns;
	struct patch patch;
	struct patch_match match;

	struct map by_name;
	ARRAY(struct source_file *) files;
	struct source_file *latest;
	ARRAY(struct record *) held; /* until the patch's paths are paired with the coverage's */
	bool had_branches, had_functions;

	/* What earlier stages selected. */
	bool was_patch, obeyed_markers;
	struct path_patterns earlier_patterns;
	ARRAY(struct record *) patch_facts; /* held until it is known which files are left */

	range_fields fields; /* of the record that is being written */
	struct recurring bad_markers, unbuilt;
	struct buf spelling;
	struct arena arena;
};

/* Finds the file that has this name in the stream, or adds it. */
struct source_file *find_file(struct selector *selector, struct span name);

/* Adds what the markers in a source exclude. Returns false, with the cause, if it is unreadable. */
bool read_markers(struct selector *selector, const char *path, struct cov_exclusions *excluded,
		  struct error *cause);

/* Passes a fact of the input on, or holds it. */
void take_fact(struct selector *selector, const struct record *fact);

/* Ends the output with the facts of coverage/selection.h. */
void write_facts(struct selector *selector);

#endif
