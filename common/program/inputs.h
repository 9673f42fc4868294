/* The files that a command line names: operands, directories, weights and lists. */
#ifndef PROGRAM_INPUTS_H
#define PROGRAM_INPUTS_H

#include "base/arena.h"
#include "base/error.h"
#include "base/options.h"
#include "io/source.h"

struct input {
	const char *path;
	uint64_t weight;
	bool is_file;	   /* a regular file, which can be read twice and in any order */
	const char *below; /* the part of path below the directory that was named, or NULL */
	uint64_t size;	   /* of a regular file */
};

/* The path of a file below the directory that was named, or the last part of its own name. */
const char *input_path_below(const struct input *input);

/* Whether it is a .gcno file found in a directory, where GCC leaves them beside its profiles. */
bool input_is_passed_over(const struct input *input);

/*
 * The inputs of a command. Start with a zeroed struct, and let the options fill the first members.
 */
struct inputs {
	string_list weights; /* each "WEIGHT", for the operands, or "WEIGHT,PATH" */
	string_list lists;   /* files of "[WEIGHT,]PATH" lines */
	string_list
	    includes; /* shell patterns; if there are any, they pick the files of a directory */
	bool are_programs; /* and not profiles, so none is an earlier output; see program/sweep.h */
	bool keeps_missing;	    /* keep missing paths, so that they fail only when opened */
	struct list_pause on_pause; /* for a caller that reads the files as their names arrive */

	ARRAY(struct input) files;
	struct arena arena;
};

#define OPTION_INCLUDE(inputs)                              \
	OPT_LIST(0, "include", "GLOB", &(inputs)->includes, \
		 "in a directory, read only the files that match GLOB")
#define OPTION_LISTS(inputs)                             \
	OPT_LIST('f', "files", "LIST", &(inputs)->lists, \
		 "read the inputs named in LIST, one [WEIGHT,]PATH to a line")

/*
 * Fills files from the operands, then the weights, then the lists; with none of them, from
 * standard input. A directory stands for all the files under it, in the order of their names.
 */
bool inputs_gather(struct inputs *inputs, struct operands operands, struct error *error);

/* Appends the files under one directory, which may have none. */
bool inputs_add_directory(struct inputs *inputs, const char *root, uint64_t weight,
			  struct error *error);

/* Parses the weight of an input, which must be a whole number above 0. */
bool parse_weight(struct span text, uint64_t *weight, struct error *error);

void inputs_free(struct inputs *inputs);

#endif
