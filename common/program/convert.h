/*
 * Lets a filter take a profile file, or a directory of them, in place of a stream. It is passed
 * through prof-parse, which knows how to read many files at once.
 */
#ifndef PROGRAM_CONVERT_H
#define PROGRAM_CONVERT_H

#include "stream/reader.h"

/* For the converter of struct reader_rules. */
extern const struct converter through_prof_parse;

#endif
