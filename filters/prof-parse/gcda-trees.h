/*
 * Sums the .gcda files of many trees. The files that have one path below their operands are added
 * function by function, by their position, and only the sum becomes text. Threads take a path each.
 */
#ifndef PROF_PARSE_GCDA_TREES_H
#define PROF_PARSE_GCDA_TREES_H

#include "job.h"

typedef ARRAY(struct input) input_list;

/*
 * Moves the .gcda files among the job's inputs, from the first one given on, to the list. It drops
 * the .gcno files of directories, which lie beside them in a build tree and have no counts.
 */
void gcda_trees_set_aside(struct job *job, size_t first, input_list *list);

/* Reads the listed files, and makes them inputs of the job again. */
void gcda_trees_read(struct job *job, const input_list *list);

#endif
