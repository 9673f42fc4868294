/* Selects the lines of a coverage: by the paths of their files, by a patch and by markers. */
#ifndef PROF_GREP_LINES_H
#define PROF_GREP_LINES_H

#include "line-options.h"
#include "program/filter.h"

/* Exits with a usage error if an option's file and the stream would both be standard input. */
void refuse_shared_input(const char *path, const char *what, struct operands inputs);

/* Runs the whole filter, frees the selection, and returns the exit status. It exits on misuse. */
int select_lines(struct filter *filter, struct line_selection *selection, struct operands inputs);

#endif
