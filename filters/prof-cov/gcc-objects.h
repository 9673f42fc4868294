/* The .gcno files that prof-cov was given. */
#ifndef PROF_COV_GCC_OBJECTS_H
#define PROF_COV_GCC_OBJECTS_H

#include "formats/gcov/unit.h"

/* One .gcno file. */
struct gcc_object {
	char *path;
	struct gcov_build build;
	counted_file_list counted; /* the .gcda files that it was compiled for */
	char *problem;		   /* why it is left out, or NULL */
	bool has_negative_counts;
	struct gcc_object *namesake; /* the next one that has the same last part in its path */
};

/* Starts zeroed. */
struct gcc_objects {
	ARRAY(struct gcc_object) list;
	struct gcov_counters counters;
	bool omits_throws;
};

/* Lists a .gcno file, of which only the header is read now. */
bool gcc_objects_add(struct gcc_objects *objects, const char *path, struct span bytes,
		     struct error *error);

void gcc_objects_free(struct gcc_objects *objects);

#endif
