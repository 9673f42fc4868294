/* Passes names through a demangler: a program that answers each line with a line. */
#ifndef REPORT_DEMANGLE_H
#define REPORT_DEMANGLE_H

#include "base/arena.h"
#include "base/error.h"

/*
 * Runs the command once, and replaces each name by its answer, which is kept in the arena. A name
 * stays as it is if the answer is empty, or if it holds a newline and so cannot be asked about.
 */
bool demangle_names(const char *const command[], struct span *names, size_t count,
		    struct arena *arena, struct error *error);

/*
 * Makes a command of the line that --demangler gives, or returns NULL if the line is NULL. The line
 * is split into words by a shell's rules for quotes and backslashes, but no shell runs, and nothing
 * in it is expanded.
 */
const char *const *demangler_words(const char *line, struct arena *arena);

#endif
