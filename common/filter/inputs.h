/* The files that a command line names: operands, directories, weights and lists. */
#ifndef FILTER_INPUTS_H
#define FILTER_INPUTS_H

#include "base/arena.h"
#include "base/error.h"
#include "base/options.h"
#include "io/source.h"

struct input {
	const char *path;
	uint64_t weight;
	bool is_file; /* so it can be read twice, and out of turn */
};

/* Starts zeroed. */
struct inputs {
	string_list weights; /* each "WEIGHT", for the operands, or "WEIGHT,PATH" */
	string_list lists;   /* files of "[WEIGHT,]PATH" lines */
	string_list
	    includes; /* shell patterns; if there are any, they pick the files of a directory */
	bool keeps_missing; /* a path that is not there is no error, and fails when it is opened */
	const char *output; /* where the result goes; a directory that holds it draws a warning */
	struct list_pause on_pause; /* for a caller that reads the files as their names arrive */

	ARRAY(struct input) files;
	struct arena arena;
};

#define OPTION_LISTS(inputs)                             \
	OPT_LIST('f', "files", "LIST", &(inputs)->lists, \
		 "read the [WEIGHT,]PATH on each line of LIST")

/*
 * Fills files from the operands, then the weights, then the lists; with none of them, from
 * standard input. A directory stands for all the files under it, in the order of their names.
 */
bool inputs_gather(struct inputs *inputs, struct operands operands, struct error *error);

/* Appends the files under one directory, which may have none. */
bool inputs_add_directory(struct inputs *inputs, const char *root, uint64_t weight,
			  struct error *error);

/* A whole number above 0. */
bool parse_weight(struct span text, uint64_t *weight, struct error *error);

void inputs_free(struct inputs *inputs);

#endif
