/* prof-grep --fits: drops the records that a compiler could not use for the current build. */
#ifndef PROF_GREP_FITS_H
#define PROF_GREP_FITS_H

#include "program/filter.h"

/* The path names a profile of the current build. Failures go to filter->error. */
void select_fitting(struct filter *filter, const char *path);

#endif
