/*
 * Lets a filter take a profile file, or a directory of them, in place of a stream. It is passed
 * through prof-parse, which knows how to read many files at once.
 */
#ifndef PROGRAM_CONVERT_H
#define PROGRAM_CONVERT_H

#include "base/options.h"
#include "stream/reader.h"

/* For the converter of struct reader_rules. */
extern const struct converter through_prof_parse;

/* To give prof-parse options, the rules point to the converter in one of these. */
struct converter_with_options {
	struct converter converter; /* a copy of through_prof_parse_with_options */
	string_list options;
};

extern const struct converter through_prof_parse_with_options;

#endif
