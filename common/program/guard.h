/*
 * What an output may replace. These checks keep a slip of the hand, or a night on which nothing
 * ran, from destroying a profile or counting it twice. --force turns them all off.
 */
#ifndef PROGRAM_GUARD_H
#define PROGRAM_GUARD_H

#include "base/error.h"
#include "base/options.h"
#include "stream/schema.h"

struct format;

/* Returns the format of the profile or tracefile that is at path now, or NULL. */
const struct format *format_of_old_output(const char *path);

/* Whether the output is one of the inputs. Standard input counts if there are none. */
bool is_among_inputs(const char *path, struct operands inputs);

/*
 * Returns NULL if a stream may be written at path. Otherwise the name, or the file that is there,
 * promises something else, and the result is the type by which prof-fmt writes that, or "".
 */
const char *type_promised_at(const char *path);

/*
 * Checks that a report may be written at path: it replaces neither an input nor a profile. Some
 * reports look like a profile themselves, and may replace a file of the format own.
 */
bool guard_report(const char *path, struct operands inputs, const struct format *own,
		  struct error *error);

/* Checks that the old output, a file or a tree of .gcda files, was not read with a directory. */
bool guard_against_doubling(const char *path, struct error *error);

/* Checks that the file at path is neither a program nor its raw profile, which we never write. */
bool guard_original(const char *path, struct error *error);

/* The family of the first function or patch in a file, or FAMILY_NONE if it has none. */
enum family first_family(const char *path);

/* Checks that a stream of coverage may be written at path: it replaces no counters. */
bool guard_against_coverage(const char *path, struct error *error);

/* Checks that a profile without functions may be written at path. */
bool guard_against_emptying(const char *path, struct error *error);

#endif
