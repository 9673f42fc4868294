/*
 * What was selected? prof-grep leaves facts in the coverage that it narrows, so that reports can
 * say what they cover, and gates can tell a patch without code from a selection that went wrong:
 *
 *	- selection patch flag:branches flag:functions
 *	- changed PATH file:PATH-IN-THE-DIFF lines:FIRST.LAST ...
 *	- unbuilt PATH file:PATH-IN-THE-DIFF lines:FIRST.LAST ...
 *	- excluded PATH lines:FIRST.LAST ... selected:HASH
 *
 * A merge gives its sum the facts of all its inputs, so none is taken on trust. An excluded fact
 * applies only to the functions that list its hash, and a sum is a patch only if the patch has all
 * of its lines. prof-stream(5) has the details.
 */
#ifndef COVERAGE_SELECTION_H
#define COVERAGE_SELECTION_H

#include "base/error.h"
#include "coverage/exclusions.h"
#include "coverage/files.h"
#include "coverage/lines.h"
#include "coverage/source-path.h"

/* The keys of selection facts. Those with a colon are followed by a pattern or a directory. */
#define SELECTION_PATCH "patch"
#define SELECTION_MARKERS "markers"
#define SELECTION_NAMES "names"
#define SELECTION_LINES "lines"
#define SELECTION_ROOT "root:"
#define SELECTION_PATH "path:"
#define SELECTION_EXCLUDE_PATH "exclude-path:"

/* Flags of a patch: the coverage that it was taken from had such things. */
#define FLAG_BRANCHES "branches"
#define FLAG_FUNCTIONS "functions"
#define FLAG_CONDITIONS "conditions"

/* Those functions of a file that were selected alike, and what is left out of them. */
struct selected_part {
	struct cov_file functions;
	struct cov_exclusions excluded;
};

/* What the facts say of one source file. */
struct selected_file {
	struct span path;
	line_ranges changed; /* the lines that the patch adds or changes, with code or without */
	ARRAY(struct selected_part) parts; /* none if nothing is left out of its functions */
	struct cov_exclusions excluded;	   /* what all of the parts leave out */

	ARRAY(struct exclusion_fact) facts;
	bool has_records;
};

/* A file of which the facts say nothing. */
extern const struct selected_file whole_file;

/* Starts zeroed. */
struct cov_selection {
	bool is_patch;	 /* the coverage is that of a patch, and of nothing else */
	bool is_partial; /* files or functions were left out by their names */
	bool has_obeyed_markers;
	bool cuts_functions; /* lines may have been kept without the start of their function */
	const char *root;    /* where relative paths start, or NULL for the current directory */

	/* These are set only for a patch. */
	ARRAY(struct span *) unbuilt; /* changed sources that no build has, in byte order */
	bool had_branches, had_functions, had_conditions;
	bool has_lost_code; /* it changed a source whose records are no longer in the stream */

	ARRAY(struct selected_file *) files;
	ARRAY(struct span) hashes; /* each function's selected field, in the set's order */
	struct map by_path, built, unbuilt_paths;
	struct source_paths paths;
	struct arena arena;
};

/* Takes every fact and every function record of a stream, and passes over the rest. */
void cov_selection_add(struct cov_selection *selection, const struct record *record);

/*
 * Once all records are added, returns what they say of a file, which is never NULL. functions is
 * NULL if it has none, and otherwise points into the set. The first call for a file makes its
 * parts.
 */
const struct selected_file *cov_selection_of(struct cov_selection *selection, struct span path,
					     const struct cov_file *functions,
					     const struct cov_set *set);

/* The last step. Clear is_patch first if any line of the coverage is outside the patch. */
void cov_selection_finish(struct cov_selection *selection);

/* "patch", "selection", or NULL if the coverage is whole. */
const char *cov_selection_name(const struct cov_selection *selection);

/* Returns the path by which a source can be opened from here. The caller frees it. */
char *cov_selection_locate(const struct cov_selection *selection, const char *path);

/* Fails, naming the path and a line, if a marker in a source excludes what still counts. */
bool cov_selection_check_markers(const struct cov_selection *selection, const char *path,
				 struct span text, const struct cov_lines *lines,
				 struct error *error);

void cov_selection_free(struct cov_selection *selection);

#endif
