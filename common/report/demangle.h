/* Passes names through a demangler: a program that answers each line with a line. */
#ifndef REPORT_DEMANGLE_H
#define REPORT_DEMANGLE_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"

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

/* The names that a report shows. Start zeroed, add them, demangle, and look up from any thread. */
struct function_names {
	ARRAY(struct span) shown;
	struct map by_symbol;
	struct arena arena;
};

/* The caller keeps the symbol's memory alive. */
void function_names_add(struct function_names *names, struct span symbol);

/* The command is a program and its arguments, followed by NULL. With no names, it is not run. */
bool function_names_demangle(struct function_names *names, const char *const command[],
			     struct error *error);

/* A symbol that was never added is its own name. */
struct span function_name_of(const struct function_names *names, struct span symbol);

void function_names_free(struct function_names *names);

#endif
