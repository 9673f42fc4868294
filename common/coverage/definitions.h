/*
 * What is one function? A function of the source is compiled many times: as the instantiations of
 * a template, as several kinds of constructor or destructor, in each file that includes it, and by
 * each build and compiler. Its symbols differ, and so may the line on which it is said to start.
 */
#ifndef COVERAGE_DEFINITIONS_H
#define COVERAGE_DEFINITIONS_H

#include "coverage/lines.h"

/*
 * Finds which entries of finished lines are one function of the source, and sets their function
 * and is_further. They are moved together, to the first line on which any of them starts.
 */
void cov_lines_group_functions(struct cov_lines *lines);

#endif
