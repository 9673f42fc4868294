/* The names of the functions that a report shows, demangled in one run of a demangler. */
#ifndef REPORT_COVERAGE_FUNCTION_NAMES_H
#define REPORT_COVERAGE_FUNCTION_NAMES_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"

/* Starts zeroed. Add the names, demangle them, and then look them up, from any thread. */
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
