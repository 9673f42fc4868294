/* The .gcno files that prof-cov was given, and the .gcda files that its stream has. */
#ifndef PROF_COV_GCOV_OBJECTS_H
#define PROF_COV_GCOV_OBJECTS_H

#include "formats/covmap/origins.h"
#include "formats/gcov/unit.h"

/* One .gcno file. */
struct gcov_object {
	const char *path;
	bool is_lost; /* the file is empty, or is missing from beside a .gcda file */
	struct gcov_build build;
	counted_file_list counted; /* the .gcda files that it was compiled for */
	char *problem;		   /* why it is left out, or NULL */
	bool has_negative_counts, lacks_arcs;
};

struct gcda_file {
	const struct counted_file *counted;
	struct span origin; /* where the stream says that it was */
	bool is_sum;	    /* the files of other trees were added to it */
	struct span tree;   /* for --by-input: the name of its test, if any of its code ran */
};

/* Starts zeroed. The arena of the counters has the rest too. */
struct gcov_objects {
	ARRAY(struct gcov_object) list;
	size_t nsound; /* those that are not lost */
	struct gcov_counters counters;
	ARRAY(struct gcda_file *) files;
	struct map files_by_counted;
	struct map unended; /* the sizes of the .gcda files that have no mark at their end */
	bool omits_throws;
	bool keeps_trees_apart; /* for --by-input */
	const struct origin *last_origin;
};

/*
 * Lists a .gcno file, of which only the header is read now. One without bytes is lost. That is an
 * error only if there are counters for it: GCC 11 leaves empty ones for precompiled headers and
 * LTO.
 */
bool gcov_objects_add(struct gcov_objects *objects, const char *path, struct span bytes,
		      struct error *error);

/* Takes a gcov or gcov-file record. The origin must last. */
bool gcov_objects_take(struct gcov_objects *objects, const struct record *record,
		       const struct origin *origin, struct error *error);

/* One thread's memory for reading objects. Starts zeroed but for the unit's options. */
struct gcov_reader {
	struct source file;
	struct gcov_unit unit;
};

/*
 * Reads an object, and fills reader->unit with the lines that these files give it. If the trees are
 * kept apart, each line also gets those that ran it as its inputs.
 */
bool gcov_object_count(struct gcov_reader *reader, const struct gcov_objects *objects,
		       const struct gcov_object *object, counted_file_list files,
		       struct error *error);

/* Returns the path of the .gcno file beside a .gcda file, or NULL for any other. */
const char *gcno_path_beside(struct arena *arena, struct span path);

void gcov_objects_free(struct gcov_objects *objects);

#endif
