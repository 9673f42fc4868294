/* The coverage of one object file: joins its .gcno file to its counters, by gcov's rules. */
#ifndef FORMATS_GCOV_UNIT_H
#define FORMATS_GCOV_UNIT_H

#include "coverage/lines.h"
#include "formats/gcov/counters.h"
#include "formats/gcov/placement.h"

typedef ARRAY(const struct counted_file *) counted_file_list;

/* A source file that the object has code of. */
struct unit_source {
	struct span path;
	uint32_t index;
	bool is_guessed; /* the path starts at a directory that nothing records */
	/* Only its lines and entries are in order. The names point into the .gcno file. */
	struct cov_lines lines;
};

/* Starts zeroed but for the options, and may be used for one object after another. */
struct gcov_unit {
	const char *compilation_dir; /* replaces the directory that the file names; or NULL */
	bool omits_throws;	     /* leave out the branches that only an exception takes */

	struct gcno notes; /* the caller reads the .gcno file into this */
	ARRAY(struct unit_source *) sources;
	bool has_negative_counts; /* they were taken as 0 */
	bool lacks_arcs; /* it was compiled without them, so its conditions are all that is known */

	/* The rest is working memory. */
	struct gcno_graph graph;
	struct flow flow;
	struct placement placement;
	struct map spellings, sources_by_path, starts;
	struct map decisions_by_block, terms_so_far; /* of the current function */
	ARRAY(struct unit_line) lines;
	ARRAY(struct cov_outcome) outcomes;
	ARRAY(uint64_t) counters;
	bool is_directory_guessed;
	struct buf directory, path;
	struct arena arena;
};

/* Fills unit->sources. The counters are the sum of the files, and none means that nothing ran. */
bool gcov_unit_count(struct gcov_unit *unit, const char *path, counted_file_list files,
		     struct error *error);

void gcov_unit_free(struct gcov_unit *unit);

#endif
